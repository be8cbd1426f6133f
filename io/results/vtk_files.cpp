#include "io/results/vtk_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkFieldData.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkStructuredGrid.h>
#include <vtkXMLImageDataWriter.h>
#include <vtkXMLPolyDataWriter.h>
#include <vtkXMLStructuredGridWriter.h>

#include "io/files/vtk_errors.hpp"
#include "io/results/snapshot_files.hpp"
#include "io/results/vtk_writing.hpp"

namespace lbm {
namespace {

void add_field(vtkDataSet* data, const char* name, int type, double value) {
  const auto array = vtkSmartPointer<vtkDataArray>::Take(vtkDataArray::CreateDataArray(type));
  array->SetName(name);
  array->InsertNextTuple1(value);
  data->GetFieldData()->AddArray(array);
}

}  // namespace

std::array<int, 6> extent_of(const Box& box) {
  return {box.begin[0], box.end[0] - 1, box.begin[1], box.end[1] - 1, box.begin[2], box.end[2] - 1};
}

void describe_image(vtkImageData* data, const VtkImage& image) {
  data->SetExtent(extent_of(image.points).data());
  data->SetOrigin(image.origin.data());
  data->SetSpacing(image.spacing, image.spacing, image.spacing);
  data->SetDirectionMatrix(image.frame.matrix().data());
  if (image.ambient_pressure) add_field(data, "ambient_pressure", VTK_DOUBLE, *image.ambient_pressure);
}

void add_time_and_version(vtkDataSet* data, double time) {
  add_field(data, "TimeValue", VTK_DOUBLE, time);
  add_field(data, "lbm_format_version", VTK_INT, snapshot_format_version);
}

vtkSmartPointer<vtkDataArray> empty_array_like(const PointArray& array) {
  const int type = array.number_bytes == 1   ? VTK_UNSIGNED_CHAR
                   : array.number_bytes == 4 ? VTK_FLOAT
                                             : VTK_DOUBLE;
  auto values = vtkSmartPointer<vtkDataArray>::Take(vtkDataArray::CreateDataArray(type));
  values->SetName(array.name.c_str());
  values->SetNumberOfComponents(array.components);
  return values;
}

bool write_xml(vtkXMLWriter* writer, const std::filesystem::path& file, bool compress) {
  const VtkErrors errors(writer);
  writer->SetFileName(file.c_str());
  writer->SetHeaderTypeToUInt64();
  compress ? writer->SetCompressorTypeToZLib() : writer->SetCompressorTypeToNone();
  writer->SetCompressionLevel(1);
  writer->EncodeAppendedDataOff();
  return writer->Write() == 1 && writer->GetErrorCode() == 0 && errors.first().empty();
}

void add_arrays(vtkFieldData* data, const std::vector<PointArray>& arrays, Index count) {
  for (const PointArray& array : arrays) {
    const vtkSmartPointer<vtkDataArray> values = empty_array_like(array);
    values->SetVoidArray(array.values.get(), array.components * count, 1);
    data->AddArray(values);
  }
}

void write_data_set(vtkXMLWriter* writer, const std::filesystem::path& file, vtkDataSet* data, double time,
                    bool compress) {
  add_time_and_version(data, time);
  writer->SetInputData(data);
  if (!write_xml(writer, file, compress)) fail_to_write(file);
}

std::string declaration_of(const PointArray& array) {
  return fmt::format("      <PDataArray type=\"{}{}\" Name=\"{}\" NumberOfComponents=\"{}\"/>\n",
                     array.number_bytes == 1 ? "UInt" : "Float", 8 * array.number_bytes, array.name,
                     array.components);
}

PointArray byte_array(const std::string& name, std::size_t count,
                      const std::function<int(std::size_t)>& value) {
  PointArray array{name, 1, 1, host_memory(static_cast<Index>(count))};
  for (std::size_t i = 0; i < count; ++i)
    static_cast<std::uint8_t*>(array.values.get())[i] = static_cast<std::uint8_t>(value(i));
  return array;
}

void write_vti(const std::filesystem::path& file, const VtkImage& image,
               const std::vector<PointArray>& arrays, bool compress) {
  const vtkNew<vtkImageData> data;
  describe_image(data, image);
  add_arrays(data->GetPointData(), arrays, image.points.count());
  write_data_set(vtkNew<vtkXMLImageDataWriter>(), file, data, image.time, compress);
}

void write_vts(const std::filesystem::path& file, const VtkImage& image, const std::vector<double>& heights,
               const std::vector<PointArray>& arrays) {
  const vtkNew<vtkPoints> points;
  points->SetDataTypeToDouble();
  for (Index i = 0; i < image.points.count(); ++i)
    points->InsertNextPoint(
        (image.origin + image.spacing * to_vec3(image.points.cell(i)) + Vec3{0, 0, heights[i]}).data());
  const vtkNew<vtkStructuredGrid> data;
  data->SetExtent(extent_of(image.points).data());
  data->SetPoints(points);
  add_arrays(data->GetPointData(), arrays, image.points.count());
  write_data_set(vtkNew<vtkXMLStructuredGridWriter>(), file, data, image.time, false);
}

void write_vtp(const std::filesystem::path& file, double time, const std::vector<Triangle>& triangles,
               const std::vector<PointArray>& arrays) {
  const vtkNew<vtkPoints> points;
  // Map coordinates need doubles.
  points->SetDataTypeToDouble();
  const vtkNew<vtkCellArray> polygons;
  std::map<Vec3, vtkIdType> numbers;
  for (const Triangle& triangle : triangles) {
    polygons->InsertNextCell(3);
    for (const Vec3& corner : triangle) {
      const auto [entry, is_new] = numbers.emplace(corner, points->GetNumberOfPoints());
      if (is_new) points->InsertNextPoint(corner.data());
      polygons->InsertCellPoint(entry->second);
    }
  }
  const vtkNew<vtkPolyData> data;
  data->SetPoints(points);
  data->SetPolys(polygons);
  add_arrays(data->GetCellData(), arrays, std::ssize(triangles));
  write_data_set(vtkNew<vtkXMLPolyDataWriter>(), file, data, time, false);
}

std::string pvti_text(const Snapshot& snapshot, const std::vector<std::string>& names) {
  std::string text = fmt::format(
      "<?xml version=\"1.0\"?>\n<VTKFile type=\"PImageData\" version=\"1.0\">\n"
      "  <PImageData WholeExtent=\"{0}\" GhostLevel=\"0\" Origin=\"{1}\" Spacing=\"{2} {2} {2}\">\n"
      "    <PPointData>\n",
      fmt::join(extent_of({{}, snapshot.points()}), " "), fmt::join(snapshot.origin, " "), snapshot.spacing);
  for (const PointArray& array : snapshot.arrays) text += declaration_of(array);
  text += "    </PPointData>\n";
  for (int rank = 0; rank < std::ssize(names); ++rank) {
    if (snapshot.piece(rank).is_empty()) continue;
    text += fmt::format("    <Piece Extent=\"{}\" Source=\"{}\"/>\n",
                        fmt::join(extent_of(snapshot.piece(rank)), " "), names[rank]);
  }
  return text + "  </PImageData>\n</VTKFile>\n";
}

}  // namespace lbm
