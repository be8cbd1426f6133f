#include "solver/boundaries/boundaries.hpp"

#include <algorithm>

namespace lbm {
namespace {

/// Returns how many lie in the inner rows. The few that leak stand together, or each would hold up a GPU's
/// warp.
Index put_inner_cells_first(BoundaryList& list, const Voxels& voxels) {
  std::vector<BoundaryCell> cells;
  std::vector<WallCell> walls;
  const auto take = [&, rows = inner_rows(voxels.block)](bool inner) {
    for (const bool leaks : {true, false}) {
      for (std::size_t i = 0; i < list.cells.size(); ++i) {
        const BoundaryCell& cell = list.cells[i];
        if ((cell.leaking != 0) != leaks || rows.holds(voxels.bricks.map().cell_at(cell.offset)) != inner)
          continue;
        cells.push_back(cell);
        if (list.walls.region_count > 0) walls.push_back(list.walls.cells[i]);
      }
    }
    return std::ssize(cells);
  };
  const Index inner_count = take(true);
  take(false);
  list.cells = std::move(cells);
  list.walls.cells = std::move(walls);
  return inner_count;
}

std::vector<Directions> cuts_of(const BoundaryList& list, const std::vector<Index>& corrected) {
  std::vector<Directions> cuts(corrected.size());
  for (const BoundaryCell& cell : list.cells)
    cuts[std::ranges::lower_bound(corrected, cell.offset) - corrected.begin()] = cell.cut;
  return cuts;
}

}  // namespace

Rows inner_rows(const Block& block) {
  Box inner = block.own;
  for (int axis = 1; axis < 3; ++axis) {
    if (inner.begin[axis] > 0) ++inner.begin[axis];
    if (inner.end[axis] < block.grid.cells[axis]) --inner.end[axis];
  }
  return inner.overlap(block.own).rows();
}

Index Boundaries::bytes(const Kernels& kernels, const BoundaryList& list, Index corrected) {
  return std::ssize(list.cells) * Index{sizeof(BoundaryCell)} +
         corrected * (Index{sizeof(Directions)} + kernels.correction_bytes) +
         std::ssize(list.open_shares) * Index{sizeof(OpenShare)} +
         std::ssize(list.links) * Index{sizeof(CutLink)} +
         std::ssize(list.walls.cells) * Index{sizeof(WallCell)};
}

Boundaries::Boundaries(Device& device, const Kernels& kernels, const Voxels& voxels, BoundaryList& list,
                       const std::vector<Index>& corrected, const Boundary& common)
    : inner_count_(put_inner_cells_first(list, voxels)),
      common_(common),
      cells_(device, list.cells),
      links_(device, list.links),
      walls_(device, list.walls.cells),
      open_shares_(device, list.open_shares),
      cuts_(device, cuts_of(list, corrected)),
      corrections_(device, round_up<Index>(cuts_.count(), group_size) * kernels.correction_bytes) {}

Boundary Boundaries::stretch(Index first, Index end) const {
  return {cells_.data(),
          first,
          end - first,
          links_.data(),
          common_.outlets,
          common_.mass_defects.count > 0 ? walls_.data() : nullptr,
          common_.viscosity,
          common_.mass_defects,
          open_shares_.count() > 0 ? open_shares_.data() : nullptr};
}

std::vector<CellGroup> mark_boundary(std::vector<CellGroup> groups, const std::vector<Index>& corrected) {
  for (std::size_t number = 0; number < corrected.size(); ++number) {
    CellGroup& group = groups[corrected[number] / group_size];
    if (group.boundary == 0) group.first_boundary = static_cast<std::uint32_t>(number);
    group.boundary |= 1U << (corrected[number] % group_size);
  }
  return groups;
}

}  // namespace lbm
