#include "io/stl_reader.hpp"

#include <cstring>

#include <fmt/core.h>
#include <vtkNew.h>
#include <vtkPolyData.h>
#include <vtkSTLReader.h>

#include "io/input_file.hpp"
#include "io/vtk_errors.hpp"

namespace lbm {
namespace {

[[noreturn]] void refuse(const std::filesystem::path& file, const std::string& cause) {
  throw InputError(fmt::format("{} {}. Export it again as STL.", file.string(), cause));
}

/// VTK reads what there is of a binary file that was cut short, and reports nothing.
void check_complete(const std::filesystem::path& file) {
  constexpr std::size_t count_at = 80;
  constexpr std::size_t header_bytes = 84;
  constexpr std::size_t triangle_bytes = 50;
  std::string header(header_bytes, ' ');
  open_input(file).read(header.data(), header_bytes);
  const std::uintmax_t size = std::filesystem::file_size(file);
  if (size < header_bytes) refuse(file, fmt::format("has only {} bytes, too few for a triangle", size));
  // The count's highest byte is below any character of a text file, up to 150 million triangles.
  const bool is_binary = static_cast<unsigned char>(header.back()) < '\t';
  std::uint32_t count = 0;
  std::memcpy(&count, &header[count_at], sizeof count);
  if (is_binary && size < header_bytes + triangle_bytes * count) {
    refuse(file, fmt::format("is cut short: it announces {} triangles and holds {}", count,
                             (size - header_bytes) / triangle_bytes));
  }
}

}  // namespace

Mesh read_stl(const std::filesystem::path& file) {
  std::string extension = file.extension().string();
  for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  if (extension != ".stl")
    refuse(file, "does not end in .stl, and this version of lbm reads no other geometry");
  check_complete(file);

  const vtkNew<vtkSTLReader> reader;
  const VtkErrors errors(reader);
  reader->SetFileName(file.c_str());
  reader->MergingOff();
  reader->Update();
  if (!errors.first().empty()) refuse(file, fmt::format("is damaged or cut short ({})", errors.first()));

  vtkPolyData* surface = reader->GetOutput();
  Mesh mesh;
  mesh.vertices.resize(surface->GetNumberOfPoints());
  for (vtkIdType i = 0; i < surface->GetNumberOfPoints(); ++i) {
    surface->GetPoint(i, mesh.vertices[i].data());
    if (!std::isfinite(length(mesh.vertices[i]))) {
      refuse(file, fmt::format("has a corner that is not a finite number, in triangle {}", i / 3 + 1));
    }
  }
  // Unmerged, each triangle has three points of its own.
  for (int first = 0; first + 2 < std::ssize(mesh.vertices); first += 3) {
    mesh.faces.push_back({first, first + 1, first + 2});
  }
  if (mesh.faces.empty()) refuse(file, "holds no triangles");
  return mesh;
}

}  // namespace lbm
