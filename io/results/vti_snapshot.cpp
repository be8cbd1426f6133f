#include <vtkAOSDataArrayTemplate.h>
#include <vtkFieldData.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkXMLImageDataWriter.h>

#include "io/results/results_folder.hpp"
#include "io/results/snapshot_files.hpp"
#include "io/vtk_errors.hpp"

namespace lbm {
namespace {

/// The array borrows the values.
template <class T>
void add_array(vtkFieldData* data, const std::string& name, int components, const std::vector<T>& values) {
  const vtkNew<vtkAOSDataArrayTemplate<T>> array;
  array->SetName(name.c_str());
  array->SetNumberOfComponents(components);
  array->SetArray(const_cast<T*>(values.data()), std::ssize(values), 1);
  data->AddArray(array);
}

}  // namespace

void write_vti_snapshot(const std::filesystem::path& file, const Snapshot& snapshot) {
  const std::vector<double> time{snapshot.time};
  const std::vector<int> version{snapshot_format_version};
  const vtkNew<vtkImageData> image;
  image->SetDimensions(snapshot.points.data());
  image->SetOrigin(snapshot.origin.data());
  image->SetSpacing(snapshot.spacing, snapshot.spacing, snapshot.spacing);
  add_array(image->GetFieldData(), "TimeValue", 1, time);
  add_array(image->GetFieldData(), "lbm_format_version", 1, version);
  for (const PointArray& array : snapshot.arrays) {
    std::visit(
        [&](const auto& values) { add_array(image->GetPointData(), array.name, array.components, values); },
        array.values);
  }

  const vtkNew<vtkXMLImageDataWriter> writer;
  const VtkErrors errors(writer);
  writer->SetFileName(file.c_str());
  writer->SetInputData(image);
  writer->SetHeaderTypeToUInt64();
  writer->SetCompressorTypeToNone();
  writer->EncodeAppendedDataOff();
  if (writer->Write() != 1 || writer->GetErrorCode() != 0 || !errors.first().empty()) fail_to_write(file);
}

}  // namespace lbm
