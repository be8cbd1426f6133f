#pragma once

#include "solver/boundaries/patch_area.hpp"

namespace lbm {

/// All of one patch that faces one way in one cell.
struct Surfel {
  /// On the surface, and into the air.
  Vec3 point, normal;
  double area;
  int patch, triangle;
  FacetHome home;
  /// The face of a cube that its normal is nearest to.
  int side;
};

/// The wetted surface of some patches at the grid's resolution. It is whole, and the same, on every rank.
class Surfels {
 public:
  /// Collective. The first two must outlive this.
  Surfels(const Setup& setup, const VoxelLevels& levels, const std::vector<bool>& is_patch_wanted);

  const std::vector<Surfel>& all() const { return all_; }
  const Surfel& operator[](Index number) const { return all_[number]; }
  Index count() const { return std::ssize(all_); }

  /// The one for a place on a surface: the nearest that faces its way and that `counts`, and if it can be one
  /// of that patch and in sight. It is negative if there is none within so many cells.
  int find(const Vec3& point, const Vec3& normal, int patch, const std::function<bool(int)>& counts = {},
           double reach = 2) const;
  int find(const Hit& hit) const { return find(hit.point, hit.normal, geometry_->patches.patch_at(hit)); }

  std::vector<int> within(const Vec3& point, double distance) const;

  /// A little out from one, in the air.
  Vec3 lookout(const Surfel& surfel) const;

  /// For each, the number of its panel: a few cells of one patch, which face one way and are in sight of each
  /// other. Plain surfaces make about `wanted` of those.
  std::vector<int> group_in_panels(double wanted) const;

 private:
  const Setup& setup_;
  std::shared_ptr<const Geometry> geometry_;
  std::vector<Surfel> all_;
  Bvh tree_;
};

/// This block's share of a face or a part, cut where patches end.
std::vector<PatchPiece> wetted_pieces(const Setup& setup, const VoxelLevels& levels, int surface);

}  // namespace lbm
