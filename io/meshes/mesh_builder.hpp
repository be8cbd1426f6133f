#pragma once

#include <map>
#include <span>

#include "solver/surfaces/mesh.hpp"

namespace lbm {

/// Gathers a file's corners and polygons, and throws an InputError for those that make no sense.
class MeshBuilder {
 public:
  static constexpr std::size_t most_corners = 1000;

  /// Returns its number.
  int add_vertex(const Vec3& vertex);
  Index vertex_count() const { return std::ssize(mesh_.vertices); }

  /// The polygons from here on go by these names.
  void name_solid(const std::vector<std::string>& names);
  /// It need not be convex. Its corners may be added later.
  void add_polygon(std::span<const Index> corners);

  Mesh finish();

 private:
  Mesh mesh_;
  std::map<std::vector<std::string>, int> solid_numbers_;
  int solid_ = Mesh::no_solid;
  /// The first of its triangles, and its corners.
  std::vector<std::pair<std::size_t, std::vector<int>>> polygons_;
};

}  // namespace lbm
