#include "io/results/plane_file.hpp"

#include <fmt/format.h>
#include <vtkDataArray.h>
#include <vtkDataSet.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkXMLGenericDataObjectReader.h>

#include "io/files/vtk_errors.hpp"
#include "io/results/file_series.hpp"
#include "io/results/step_files.hpp"

namespace lbm {

PlaneField read_last_plane(const std::filesystem::path& results, const std::string& plane,
                           const char* array) {
  const std::filesystem::path folder = results / "planes" / plane;
  const std::vector<StepFile> files =
      find_step_files(results, FileSeries::prefix("planes/" + plane), {".vti", ".vts"});
  const auto refuse = [&] {
    throw InputError(fmt::format("{} has no plane with a `{}` that can be read. Remove {} and run it again.",
                                 folder.string(), array, results.string()));
  };
  if (files.empty()) refuse();

  const vtkNew<vtkXMLGenericDataObjectReader> reader;
  const VtkErrors errors(reader);
  reader->SetFileName((results / files.back().name).c_str());
  reader->Update();
  vtkDataSet* const data = vtkDataSet::SafeDownCast(reader->GetOutput());
  vtkDataArray* const values = data == nullptr ? nullptr : data->GetPointData()->GetArray(array);
  vtkDataArray* const solid = data == nullptr ? nullptr : data->GetPointData()->GetArray("solid");
  if (values == nullptr || solid == nullptr || data->GetNumberOfPoints() < 2) refuse();

  const auto point = [&](vtkIdType number) {
    Vec3 place{};
    data->GetPoint(number, place.data());
    return place;
  };
  const Vec3 first = point(0);
  const Vec3 extent = point(data->GetNumberOfPoints() - 1) - first;
  const double spacing = std::hypot(point(1)[0] - first[0], point(1)[1] - first[1]);
  const auto count = [&](int axis) { return static_cast<int>(std::lround(extent[axis] / spacing)) + 1; };
  PlaneField field{{0, {{}, {count(0), count(1), 1}}, first, spacing}};
  if (field.image.points.count() != data->GetNumberOfPoints()) refuse();
  for (vtkIdType i = 0; i < data->GetNumberOfPoints(); ++i) {
    field.heights.push_back(point(i)[2] - first[2]);
    field.values.push_back(solid->GetComponent(i, 0) > 0 ? NAN : values->GetComponent(i, 0));
  }
  return field;
}

}  // namespace lbm
