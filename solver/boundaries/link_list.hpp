#pragma once

#include "kernels/boundaries/cut_links.hpp"
#include "solver/geometry/voxels.hpp"

namespace lbm {

/// Where a boundary's values act on a link.
struct BoundaryPoint {
  Hit hit;
  Cell cell;
  int direction;
  /// Negative for a site of an inlet whose link belongs to something else.
  Index link;
  /// The link's wall term is its product with the velocity there.
  Vec3 link_weight;
  /// On the rim of an inlet, its share of the surface round the link, and of that in front of the cell.
  double share = 1, cover = 1;
};

/// An inlet on a face has sites for all the links that leave its cells that way, cell by cell in order of
/// direction.
inline constexpr int sites_per_side = 9;

/// The links of a block's own active cells that parts or faces cut, with no wall terms yet.
struct LinkList {
  std::vector<BoundaryCell> cells;
  std::vector<CutLink> links;
  /// For each patch. Resting walls have none.
  std::vector<std::vector<BoundaryPoint>> sites;
  /// One for each link; empty without a finer level.
  std::vector<OpenShare> open_shares;
};

LinkList list_links(const Voxels& voxels);

}  // namespace lbm
