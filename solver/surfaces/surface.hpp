#pragma once

#include <functional>

#include "solver/surfaces/bvh.hpp"
#include "solver/surfaces/holes.hpp"

namespace lbm {

/// A mesh that has been repaired, and knows its inside. Each closed piece is a body, whatever its winding and
/// however it overlaps others. The other pieces are sheets.
class Surface {
 public:
  Surface(Mesh mesh, Holes holes);

  /// Its triangles are not in the order in which they were given.
  const Mesh& mesh() const { return mesh_; }
  const Bounds& bounds() const { return bounds_; }
  /// Over its triangles.
  const Bvh& tree() const { return tree_; }
  const Defects& defects() const { return defects_; }
  /// Of its bodies, with overlaps counted twice.
  double volume() const { return volume_; }
  bool is_sheet(int face) const { return body_of_[face] == sheet; }

  /// Those round a point that does not lie on the surface itself, in rising order.
  std::vector<int> bodies_round(const Vec3& point) const;
  bool encloses(const Vec3& point) const { return !bodies_round(point).empty(); }
  bool passes_within(double distance, const Vec3& point) const;

  /// Calls `visit(face, t)` for the triangles that `origin + t direction` meets, for t above 0 and up to
  /// `reach`.
  void for_crossings(const Vec3& origin, const Vec3& direction, double reach,
                     const std::function<void(int, double)>& visit) const;

 private:
  static constexpr int sheet = -1;
  /// A face between two bodies of one piece.
  static constexpr int inner = -2;

  Mesh mesh_;
  Bounds bounds_;
  Defects defects_;
  double volume_ = 0;
  std::vector<int> body_of_;
  Bvh tree_;
};

}  // namespace lbm
