// Snapshots of refined grids in VTK's XML formats.
#include <fmt/format.h>
#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkDoubleArray.h>
#include <vtkFieldData.h>
#include <vtkIdTypeArray.h>
#include <vtkIntArray.h>
#include <vtkNew.h>
#include <vtkPoints.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>
#include <vtkXMLUnstructuredGridWriter.h>

#include "io/hdf5/cell_tables.hpp"
#include "io/results/cell_mesh.hpp"
#include "io/results/snapshot_files.hpp"
#include "io/results/vtk_writing.hpp"

namespace lbm {

namespace {

template <class Array, class T>
void add_numbers(vtkFieldData* data, const char* name, const std::vector<T>& numbers) {
  const vtkNew<Array> array;
  array->SetName(name);
  for (const T number : numbers) array->InsertNextValue(number);
  data->AddArray(array);
}

}  // namespace

void write_vtu(const std::filesystem::path& file, const Snapshot& snapshot, bool compress) {
  const vtkNew<vtkPoints> points;
  points->SetDataTypeToDouble();
  const vtkNew<vtkIdTypeArray> connectivity;
  std::vector<std::uint8_t> levels;
  for (int level = 0; level < std::ssize(snapshot.cells()); ++level) {
    const CellMesh mesh(snapshot.domain(), level, snapshot.cells()[level]);
    for (const vtkIdType id : mesh.connectivity<vtkIdType>(points->GetNumberOfPoints()))
      connectivity->InsertNextValue(id);
    const std::vector<double> corners = mesh.points<double>();
    for (std::size_t i = 0; i < corners.size(); i += 3) points->InsertNextPoint(&corners[i]);
    levels.insert(levels.end(), snapshot.cells()[level].count(), static_cast<std::uint8_t>(level));
  }
  const vtkNew<vtkCellArray> cells;
  cells->SetData(corners_per_cell, connectivity);
  const vtkNew<vtkUnstructuredGrid> data;
  data->SetPoints(points);
  data->SetCells(hexahedron_type, cells);
  add_arrays(data->GetCellData(), snapshot.arrays, snapshot.count());
  add_numbers<vtkUnsignedCharArray>(data->GetCellData(), level_array, levels);
  add_numbers<vtkDoubleArray>(data->GetFieldData(), "ambient_pressure",
                              std::vector{snapshot.units.ambient_pressure});
  add_numbers<vtkDoubleArray>(data->GetFieldData(), "lbm_grid",
                              numbers_of_grid(snapshot.domain(), snapshot.bounds()));
  add_numbers<vtkIntArray>(data->GetFieldData(), "lbm_runs", index_of(snapshot.cells()));
  write_data_set(vtkNew<vtkXMLUnstructuredGridWriter>(), file, data, snapshot.time, compress);
}

std::string pvtu_text(const Snapshot& snapshot, const std::vector<std::string>& names) {
  std::string text =
      "<?xml version=\"1.0\"?>\n<VTKFile type=\"PUnstructuredGrid\" version=\"1.0\">\n  <PUnstructuredGrid "
      "GhostLevel=\"0\">\n"
      "    <PPoints>\n" +
      declaration_of({"Points", 3, sizeof(double), {nullptr, nullptr}}) + "    </PPoints>\n    <PCellData>\n";
  for (const PointArray& array : snapshot.arrays) text += declaration_of(array);
  text += declaration_of({level_array, 1, 1, {nullptr, nullptr}}) + "    </PCellData>\n";
  for (const std::string& name : names) text += fmt::format("    <Piece Source=\"{}\"/>\n", name);
  return text + "  </PUnstructuredGrid>\n</VTKFile>\n";
}

}  // namespace lbm
