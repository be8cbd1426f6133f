#include <vtkDataArray.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkPointData.h>
#include <vtkSmartPointer.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkXMLImageDataReader.h>
#include <vtkXMLPImageDataReader.h>

#include "io/earlier_run/flow_image.hpp"
#include "io/input_file.hpp"
#include "io/vtk_errors.hpp"

namespace lbm {
namespace {

/// The reader may give more points than it was asked for.
template <class T>
void copy_held(vtkImageData* from, vtkDataArray* array, const Box& held, std::vector<T>& to) {
  if (array == nullptr) return to.clear();
  const int components = static_cast<int>(std::ssize(to) / held.count());
  if (array->GetNumberOfComponents() != components)
    throw InputError("an array has the wrong number of components");
  for (Index i = 0; i < held.count(); ++i) {
    const vtkIdType point = from->ComputePointId(held.cell(i).data());
    for (int c = 0; c < components; ++c)
      to[components * i + c] = static_cast<T>(array->GetComponent(point, c));
  }
}

/// VTK takes what there is of a file's last array, and reports nothing.
void check_is_whole(const std::filesystem::path& file) {
  std::string end(32, ' ');
  open_input(file).seekg(-std::ssize(end), std::ios::end).read(end.data(), std::ssize(end));
  if (end.find("</VTKFile>") == std::string::npos)
    throw InputError(file.filename().string() + " is cut short");
}

}  // namespace

std::optional<FlowImage> read_vtk_image(const std::filesystem::path& file, const Wanted& wanted) {
  vtkSmartPointer<vtkXMLReader> reader = vtkSmartPointer<vtkXMLImageDataReader>::New();
  if (file.extension() == ".pvti") reader = vtkSmartPointer<vtkXMLPImageDataReader>::New();
  check_is_whole(file);
  if (const auto pieces = file.parent_path() / file.stem();
      file.extension() == ".pvti" && is_directory(pieces)) {
    for (const auto& piece : std::filesystem::directory_iterator(pieces)) {
      if (piece.path().extension() == ".vti") check_is_whole(piece);
    }
  }
  const VtkErrors errors(reader);
  reader->SetFileName(file.c_str());
  reader->UpdateInformation();
  if (!errors.first().empty()) throw InputError(errors.first());

  vtkInformation* const information = reader->GetOutputInformation(0);
  FlowImage image{.domain = {.cell_size = *information->Get(vtkDataObject::SPACING())}};
  for (int axis = 0; axis < 3; ++axis) {
    image.domain.min[axis] = information->Get(vtkDataObject::ORIGIN(), axis) - image.domain.cell_size / 2;
    image.domain.cells[axis] =
        information->Get(vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT(), 2 * axis + 1) + 1;
  }
  if (const double* direction = information->Get(vtkDataObject::DIRECTION()))
    image.domain.frame = {image.domain.centre({}), direction[0], direction[3]};
  image.hold(wanted.region);
  const Box& held = image.held;
  const std::array extent{held.begin[0],   held.end[0] - 1, held.begin[1],
                          held.end[1] - 1, held.begin[2],   held.end[2] - 1};
  const bool is_read = reader->UpdateExtent(extent.data()) != 0;
  if (!is_read || !errors.first().empty()) throw InputError(errors.first());

  auto* const points = vtkImageData::SafeDownCast(reader->GetOutputAsDataSet());
  vtkPointData* const data = points->GetPointData();
  if (data->GetArray("velocity") == nullptr || data->GetArray("solid") == nullptr) return std::nullopt;
  copy_held(points, data->GetArray("velocity"), held, image.velocity);
  copy_held(points, data->GetArray("pressure"), held, image.pressure);
  copy_held(points, data->GetArray("solid"), held, image.solid);
  for (const std::string& name : wanted.scalars) {
    if (vtkDataArray* const array = data->GetArray(name.c_str()))
      copy_held(points, array, held, image.scalars[name] = std::vector<float>(held.count()));
  }
  return image;
}

}  // namespace lbm
