#include "solver/refinement/level_pair.hpp"

#include <algorithm>
#include <stdexcept>

#include "solver/grid/face_cells.hpp"

namespace lbm {

namespace {

CellSet cells_round(const Setup& setup, int level) {
  const CellSet& covered = setup.covered_cells[level];
  return covered.grown(setup.grid(level), 1).without(covered);
}

}  // namespace

NearbyCells::NearbyCells(const Voxels& voxels, const Voxels* finer, const CellSet& wanted)
    : voxels_(voxels), finer_(finer), own_(voxels.block.own_in_whole()) {
  const Ranks& ranks = voxels.block.ranks;
  std::vector<Facts> answers;
  for (const Cell& cell : CellSet(ranks.gather<RowRun>(wanted.outside(own_).runs())).within(own_).cells())
    answers.push_back({cell, cut_links(cell), fluid_region(cell), is_active(cell), is_elsewhere(cell),
                       is_covered_by_air(cell)});
  others_ = ranks.gather<Facts>(answers);
  std::ranges::sort(others_, comes_before, &Facts::cell);
}

const NearbyCells::Facts& NearbyCells::of_other_rank(const Cell& cell) const {
  const auto found = std::ranges::lower_bound(others_, cell, comes_before, &Facts::cell);
  if (found == others_.end() || found->cell != cell)
    throw std::logic_error("no rank was asked about a cell at an interface");
  return *found;
}

Directions NearbyCells::cut_links(const Cell& cell) const {
  if (!is_own(cell)) return of_other_rank(cell).cut_links;
  Directions cut = voxels_.cuts.directions_at(block().grid.offset(stored(cell)));
  if (!is_at_closed_side(grid(), cell)) return cut;
  for (int i = 0; i < direction_count; ++i) cut |= grid().follow(cell, i).survives ? 0 : bit(i);
  return cut;
}

bool NearbyCells::is_active(const Cell& cell) const {
  return is_own(cell) ? voxels_.is_active(stored(cell)) : of_other_rank(cell).is_active;
}

bool NearbyCells::is_elsewhere(const Cell& cell) const {
  return is_own(cell) ? !voxels_.uncovered.holds(stored(cell)) : of_other_rank(cell).is_elsewhere;
}

Index NearbyCells::fluid_region(const Cell& cell) const {
  return is_own(cell) ? voxels_.region_type_at(stored(cell)).fluid_region : of_other_rank(cell).fluid_region;
}

bool NearbyCells::is_covered_by_air(const Cell& cell) const {
  if (!is_own(cell)) return of_other_rank(cell).is_covered_by_air;
  if (finer_ == nullptr || !is_elsewhere(cell)) return false;
  Cell ratio;
  for (int axis = 0; axis < 3; ++axis) ratio[axis] = finer_->block.whole.cells[axis] / grid().cells[axis];
  const Box children = scaled({cell, cell + Cell{1, 1, 1}}, ratio).shifted(Cell{} - finer_->block.origin);
  for (Index i = 0; i < children.count(); ++i) {
    const Cell child = children.cell(i);
    if (!finer_->block.own.holds(child) || !finer_->is_active(child)) return false;
    for (int axis = 0; axis < 3; ++axis) {
      if (child[axis] + 1 < children.end[axis] && !finer_->is_open(child, along(axis, 1))) return false;
    }
  }
  return true;
}

LevelPair::LevelPair(const Setup& setup, const Voxels& coarser, const Voxels& finer)
    : geometry(*coarser.geometry),
      ratio(setup.domain.ratio()),
      children(ratio[0] * ratio[1] * ratio[2]),
      rim(cells_round(setup, coarser.level()).within(coarser.block.own_in_whole())),
      border(setup.covered_cells[coarser.level()]
                 .within(coarser.block.own_in_whole())
                 .overlap(cells_round(setup, coarser.level()).grown(coarser.block.whole, 1))),
      // A parcel starts a cell away, may be served from the next, and that one's link must be followed.
      coarse(coarser, &finer,
             border.grown(coarser.block.whole, 3)
                 .with(cells_round(setup, coarser.level())
                           .grown(coarser.block.whole, 1)
                           .within(coarser.block.own_in_whole())
                           .grown(coarser.block.whole, 1))),
      fine(finer, nullptr, border.children(ratio).grown(finer.block.whole, 2)) {}

}  // namespace lbm
