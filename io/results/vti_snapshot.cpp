#include <fmt/format.h>
#include <vtkAOSDataArrayTemplate.h>
#include <vtkFieldData.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkXMLImageDataWriter.h>

#include "io/disk.hpp"
#include "io/results/snapshot_files.hpp"
#include "io/vtk_errors.hpp"

namespace lbm {
namespace {

/// The array borrows the values.
template <class T>
void add_array(vtkFieldData* data, const std::string& name, int components, void* values, Index points) {
  const vtkNew<vtkAOSDataArrayTemplate<T>> array;
  array->SetName(name.c_str());
  array->SetNumberOfComponents(components);
  array->SetArray(static_cast<T*>(values), components * points, 1);
  data->AddArray(array);
}

std::array<int, 6> extent_of(const Box& box) {
  return {box.begin[0], box.end[0] - 1, box.begin[1], box.end[1] - 1, box.begin[2], box.end[2] - 1};
}

}  // namespace

void write_vti_snapshot(const std::filesystem::path& file, const Snapshot& snapshot, bool compress) {
  double time = snapshot.time;
  int version = snapshot_format_version;
  const vtkNew<vtkImageData> image;
  image->SetExtent(extent_of(snapshot.piece()).data());
  image->SetOrigin(snapshot.origin.data());
  image->SetSpacing(snapshot.spacing, snapshot.spacing, snapshot.spacing);
  add_array<double>(image->GetFieldData(), "TimeValue", 1, &time, 1);
  add_array<int>(image->GetFieldData(), "lbm_format_version", 1, &version, 1);
  for (const PointArray& array : snapshot.arrays) {
    const auto add = array.number_bytes == 1   ? add_array<std::uint8_t>
                     : array.number_bytes == 4 ? add_array<float>
                                               : add_array<double>;
    add(image->GetPointData(), array.name, array.components, array.values.get(), snapshot.piece().count());
  }

  const vtkNew<vtkXMLImageDataWriter> writer;
  const VtkErrors errors(writer);
  writer->SetFileName(file.c_str());
  writer->SetInputData(image);
  writer->SetHeaderTypeToUInt64();
  compress ? writer->SetCompressorTypeToZLib() : writer->SetCompressorTypeToNone();
  writer->SetCompressionLevel(1);
  writer->EncodeAppendedDataOff();
  if (writer->Write() != 1 || writer->GetErrorCode() != 0 || !errors.first().empty()) fail_to_write(file);
}

std::string pvti_text(const Snapshot& snapshot, const std::vector<std::string>& names) {
  std::string text = fmt::format(
      "<?xml version=\"1.0\"?>\n<VTKFile type=\"PImageData\" version=\"1.0\">\n"
      "  <PImageData WholeExtent=\"{0}\" GhostLevel=\"0\" Origin=\"{1}\" Spacing=\"{2} {2} {2}\">\n    "
      "<PPointData>\n",
      fmt::join(extent_of({{}, snapshot.points()}), " "), fmt::join(snapshot.origin, " "), snapshot.spacing);
  for (const PointArray& array : snapshot.arrays) {
    text += fmt::format("      <PDataArray type=\"{}{}\" Name=\"{}\" NumberOfComponents=\"{}\"/>\n",
                        array.number_bytes == 1 ? "UInt" : "Float", 8 * array.number_bytes, array.name,
                        array.components);
  }
  text += "    </PPointData>\n";
  for (int rank = 0; rank < std::ssize(names); ++rank) {
    if (snapshot.piece(rank).is_empty()) continue;
    text += fmt::format("    <Piece Extent=\"{}\" Source=\"{}\"/>\n",
                        fmt::join(extent_of(snapshot.piece(rank)), " "), names[rank]);
  }
  return text + "  </PImageData>\n</VTKFile>\n";
}

}  // namespace lbm
