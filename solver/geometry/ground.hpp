#pragma once

#include "solver/geometry/voxels.hpp"

namespace lbm {

/// The local ground, from which a wind profile counts: in each column of cells, the surface under the lowest
/// air.
class Ground {
 public:
  /// Collective. For the columns that some bounds, in lattice coordinates, reach into.
  Ground(const Voxels& voxels, const Bounds& extent);

  /// The point that is as high over z_min as this one is over the ground.
  Vec3 levelled(Vec3 point) const;
  bool is_raised() const {
    return std::ranges::any_of(heights_, [](double height) { return height > 0 && std::isfinite(height); });
  }
  /// A sheet that has air under it in all the columns; it may be terrain that leaks.
  std::optional<int> undercut_part() const { return undercut_part_; }

 private:
  Lattice lattice_;
  /// One layer of the whole grid.
  Box columns_;
  /// In cells over z_min; infinite for a column with no air.
  std::vector<double> heights_;
  std::optional<int> undercut_part_;
};

}  // namespace lbm
