// A refined grid's snapshot in VTK's XML formats.
#include <vtkCellData.h>
#include <vtkDataArray.h>
#include <vtkFieldData.h>
#include <vtkNew.h>
#include <vtkUnstructuredGrid.h>
#include <vtkXMLDataElement.h>
#include <vtkXMLUnstructuredGridReader.h>
#include <vtkXMLUtilities.h>

#include "io/earlier_run/stored_flow.hpp"
#include "io/files/vtk_errors.hpp"
#include "io/results/cell_mesh.hpp"
#include "kernels/base/errors.hpp"

namespace lbm {

namespace {

std::vector<std::filesystem::path> pieces_of(const std::filesystem::path& file) {
  if (file.extension() == ".vtu") return {file};
  check_is_whole(file);
  const auto root =
      vtkSmartPointer<vtkXMLDataElement>::Take(vtkXMLUtilities::ReadElementFromFile(file.c_str()));
  vtkXMLDataElement* const grid = root ? root->FindNestedElementWithName("PUnstructuredGrid") : nullptr;
  std::vector<std::filesystem::path> pieces;
  for (int i = 0; grid != nullptr && i < grid->GetNumberOfNestedElements(); ++i) {
    if (const char* const source = grid->GetNestedElement(i)->GetAttribute("Source"))
      pieces.push_back(file.parent_path() / source);
  }
  if (pieces.empty()) throw InputError("it names no pieces");
  return pieces;
}

template <class T>
std::vector<T> field_numbers(vtkDataSet* data, const char* name) {
  vtkDataArray* const array = data->GetFieldData()->GetArray(name);
  if (array == nullptr) throw InputError("lbm did not write it");
  std::vector<T> numbers;
  for (vtkIdType i = 0; i < array->GetNumberOfTuples(); ++i)
    numbers.push_back(static_cast<T>(array->GetComponent(i, 0)));
  return numbers;
}

/// Puts the runs' values at the end of an array that has room for `count` cells in all. Without them it is
/// emptied.
void copy_runs(vtkDataArray* array, int components, const std::vector<ListedRun>& runs, Index first,
               Index count, std::vector<float>& to) {
  if (array == nullptr) return to.clear();
  to.resize(components * count);
  for (const ListedRun& each : runs) {
    if (array->GetNumberOfComponents() != components ||
        each.row + each.run.count() > array->GetNumberOfTuples())
      throw InputError("an array has the wrong size");
    for (Index i = 0; i < Index{components} * each.run.count(); ++i)
      to[components * first + i] = static_cast<float>(
          array->GetComponent(each.row + i / components, static_cast<int>(i % components)));
    first += each.run.count();
  }
}

}  // namespace

std::optional<StoredFlow> read_vtu_flow(const std::filesystem::path& file, const Wanted& wanted) {
  StoredFlow flow;
  double ambient = 0;
  for (const std::filesystem::path& piece : pieces_of(file)) {
    check_is_whole(piece);
    const vtkNew<vtkXMLUnstructuredGridReader> reader;
    const VtkErrors errors(reader);
    reader->SetFileName(piece.c_str());
    reader->Update();
    if (!errors.first().empty()) throw InputError(errors.first());
    vtkUnstructuredGrid* const grid = reader->GetOutput();
    std::tie(flow.domain, flow.part) = grid_of_numbers(field_numbers<double>(grid, "lbm_grid"));
    ambient = field_numbers<double>(grid, "ambient_pressure").at(0);
    if (grid->GetNumberOfCells() == 0) continue;
    vtkCellData* const data = grid->GetCellData();
    if (data->GetArray("velocity") == nullptr) return std::nullopt;

    const Index first = flow.count();
    const std::vector<ListedRun> runs =
        flow.hold(wanted.region, runs_of_index(field_numbers<int>(grid, "lbm_runs")));
    copy_runs(data->GetArray("velocity"), 3, runs, first, flow.count(), flow.velocity);
    copy_runs(data->GetArray("pressure"), 1, runs, first, flow.count(), flow.pressure);
    for (const std::string& name : wanted.scalars) {
      if (vtkDataArray* const array = data->GetArray(name.c_str()))
        copy_runs(array, 1, runs, first, flow.count(), flow.scalars[name]);
    }
  }
  flow.count_pressure_from(ambient);
  flow.sort_listed();
  return flow;
}

}  // namespace lbm
