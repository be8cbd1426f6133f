#pragma once

#include "kernels/cut_links.hpp"
#include "solver/geometry/voxels.hpp"

namespace lbm {

/// Where a boundary's values act on a link.
struct Site {
  Hit hit;
  Cell cell;
  int direction;
  /// Negative for a site of an inlet whose link belongs to something else.
  Index link;
  /// The link's drive is its product with the velocity there.
  Vec3 lever;
  /// Of that drive; less than one on the rim of an inlet.
  double share = 1;
};

/// An inlet on a face has sites for all the links that leave its cells that way, cell by cell in order of
/// direction.
inline constexpr int sites_per_side = 9;

/// The links of a block's own cells that parts or faces cut, with no drives yet.
struct LinkList {
  std::vector<BoundaryCell> cells;
  std::vector<CutLink> links;
  /// For each patch. Resting walls have none.
  std::vector<std::vector<Site>> sites;
};

LinkList list_links(const Voxels& voxels);

}  // namespace lbm
