#pragma once

#include "solver/geometry/mesh.hpp"

namespace lbm {

/// A connected piece of a mesh with no gap in it.
struct Shell {
  std::vector<Triangle> triangles;
  Bounds bounds;

  /// For a point that does not lie on the shell itself.
  bool encloses(const Vec3& point) const;
};

struct Shells {
  std::vector<Shell> closed;
  /// The pieces with a rim or a hole, which act as sheets.
  int open_count = 0;
};

/// Corners that differ only by rounding count as one, and a triangle may be listed twice.
Shells find_shells(const Mesh& mesh);

}  // namespace lbm
