#include <vtkDataArray.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkPointData.h>
#include <vtkSmartPointer.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkXMLDataElement.h>
#include <vtkXMLImageDataReader.h>
#include <vtkXMLPImageDataReader.h>
#include <vtkXMLUtilities.h>

#include "io/earlier_run/stored_flow.hpp"
#include "io/files/vtk_errors.hpp"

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

/// Row by row. VTK's reader passes over the direction in a .pvti file.
std::array<double, 9> direction_in(const std::filesystem::path& file, vtkInformation* information) {
  std::array<double, 9> direction = Frame{}.matrix();
  if (file.extension() == ".pvti") {
    const auto root =
        vtkSmartPointer<vtkXMLDataElement>::Take(vtkXMLUtilities::ReadElementFromFile(file.c_str()));
    if (vtkXMLDataElement* grid = root ? root->FindNestedElementWithName("PImageData") : nullptr)
      grid->GetVectorAttribute("Direction", direction.size(), direction.data());
  } else if (information->Has(vtkDataObject::DIRECTION()) != 0) {
    information->Get(vtkDataObject::DIRECTION(), direction.data());
  }
  return direction;
}

}  // namespace

std::optional<StoredFlow> read_vtk_flow(const std::filesystem::path& file, const Wanted& wanted) {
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
  StoredFlow earlier_flow{.domain = {.cell_size = *information->Get(vtkDataObject::SPACING())}};
  for (int axis = 0; axis < 3; ++axis) {
    earlier_flow.domain.min[axis] =
        information->Get(vtkDataObject::ORIGIN(), axis) - earlier_flow.domain.cell_size / 2;
    earlier_flow.domain.cells[axis] =
        information->Get(vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT(), 2 * axis + 1) + 1;
  }
  const std::array<double, 9> direction = direction_in(file, information);
  earlier_flow.domain.frame = {earlier_flow.domain.lattice().centre({}), direction[0], direction[3]};
  earlier_flow.hold(wanted.region);
  const Box& held = earlier_flow.held;
  const std::array extent{held.begin[0],   held.end[0] - 1, held.begin[1],
                          held.end[1] - 1, held.begin[2],   held.end[2] - 1};
  const bool is_read = reader->UpdateExtent(extent.data()) != 0;
  if (!is_read || !errors.first().empty()) throw InputError(errors.first());

  auto* const points = vtkImageData::SafeDownCast(reader->GetOutputAsDataSet());
  vtkPointData* const data = points->GetPointData();
  if (data->GetArray("velocity") == nullptr || data->GetArray("solid") == nullptr) return std::nullopt;
  copy_held(points, data->GetArray("velocity"), held, earlier_flow.velocity);
  copy_held(points, data->GetArray("pressure"), held, earlier_flow.pressure);
  copy_held(points, data->GetArray("solid"), held, earlier_flow.solid);
  if (vtkDataArray* const ambient = points->GetFieldData()->GetArray("ambient_pressure"))
    earlier_flow.count_pressure_from(ambient->GetComponent(0, 0));
  for (const std::string& name : wanted.scalars) {
    if (vtkDataArray* const array = data->GetArray(name.c_str()))
      copy_held(points, array, held, earlier_flow.scalars[name] = std::vector<float>(held.count()));
  }
  return earlier_flow;
}

}  // namespace lbm
