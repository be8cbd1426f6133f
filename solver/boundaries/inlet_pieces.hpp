#pragma once

#include "solver/boundaries/link_list.hpp"

namespace lbm {

/// Numbers the connected pieces of an inlet's cells, such as its grilles, alike on all ranks.
class InletPieces {
 public:
  /// Collective. `level` is the coarsest that the sites lie on.
  InletPieces(const VoxelLevels& levels, const std::vector<BoundaryPoint>& sites, int level);

  int count() const { return count_; }
  /// That of the nearest cell within reach; negative if there is none.
  int piece_at(const Vec3& point, int reach) const;

 private:
  Lattice lattice_;
  std::map<Cell, int> pieces_;
  int count_ = 0;
};

/// Collective. Cells that an inlet covers in part blow slowly, and its jet would lack momentum. This weighs
/// each site with a power of its cell's cover: for each piece the least one that gives it the momentum of its
/// true area, which is in sides of the coarsest cells.
void sharpen_rims(const VoxelLevels& levels, const std::vector<int>& site_pieces,
                  const std::vector<ExactSum>& true_areas, std::vector<BoundaryPoint>& sites);

}  // namespace lbm
