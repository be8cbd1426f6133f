#include "solver/geometry/regions.hpp"

#include <algorithm>

#include "solver/base/disjoint_sets.hpp"

namespace lbm {
namespace {

using Run = Regions::Run;

/// Joins the runs of a row to those of its neighbour, wherever a link between them is uncut. Each run's
/// `region` is still its own index.
void join_rows(std::span<const Run> row, std::span<const Run> neighbour, const Cuts& cuts, Index row_offset,
               int direction, const std::vector<bool>& is_known, DisjointSets& sets) {
  auto a = row.begin();
  auto b = neighbour.begin();
  while (a != row.end() && b != neighbour.end()) {
    const int end = std::min(a->end, b->end);
    for (int x = std::max(a->begin, b->begin); x < end && is_known[a->region] == is_known[b->region]; ++x) {
      if (contains(cuts.directions_at(row_offset + x), direction)) continue;
      sets.join(a->region, b->region);
      break;
    }
    if (a->end == end) ++a;
    if (b->end == end) ++b;
  }
}

}  // namespace

Regions::Regions(const Block& block, const Cuts& cuts, const CellRuns& known)
    : grid_(block.grid), row_starts_{0} {
  const Grid& grid = block.grid;
  const auto follows_side = [&](int axis, int position) {
    return position == 0 || (block.origin[axis] + position) % block.whole.cells[axis] == 0;
  };
  std::vector<int> ends_at_sides;
  for (int x = 1; x <= grid.cells[0]; ++x) {
    if (x == grid.cells[0] || follows_side(0, x)) ends_at_sides.push_back(x);
  }
  const Rows rows = grid.rows();
  std::vector<int> ends;
  std::vector<bool> is_known;
  for (Index row = 0; row < rows.count(); ++row) {
    ends = ends_at_sides;
    for (const Cut& cut : cuts.in_row(row)) {
      if (cut.direction == along(0, 1)) ends.push_back(static_cast<int>(cut.offset - row * grid.pitch()) + 1);
    }
    Cell cell = rows.start(row);
    for (const CellRun& run : known.in_row(cell)) ends.insert(ends.end(), {run.begin, run.end});
    std::sort(ends.begin(), ends.end());
    for (const int end : ends) {
      if (end == cell[0]) continue;
      runs_.push_back({cell[0], end, std::ssize(runs_)});
      is_known.push_back(known.holds(cell));
      cell[0] = end;
    }
    row_starts_.push_back(std::ssize(runs_));
  }

  DisjointSets sets(std::ssize(runs_));
  for (Index row = 0; row < rows.count(); ++row) {
    const Cell start = rows.start(row);
    const Index offset = grid.offset(start);
    if (!follows_side(1, start[1]))
      join_rows(in_row(row), in_row(row - 1), cuts, offset, along(1, -1), is_known, sets);
    if (!follows_side(2, start[2]))
      join_rows(in_row(row), in_row(row - rows.height()), cuts, offset, along(2, -1), is_known, sets);
  }

  for (Index row = 0; row < rows.count(); ++row) {
    for (Index i = row_starts_[row]; i < row_starts_[row + 1]; ++i) {
      Run& run = runs_[i];
      const Index first = sets.find(i);
      run.region = first == i ? count() : runs_[first].region;
      if (first == i) {
        first_cells_.push_back(grid.cell_at(row * grid.pitch() + run.begin));
        cell_counts_.push_back(0);
        are_known_.push_back(is_known[i]);
      }
      cell_counts_[run.region] += run.end - run.begin;
    }
  }
}

std::span<const Run> Regions::in_row(Index row) const {
  return std::span(runs_).subspan(row_starts_[row], row_starts_[row + 1] - row_starts_[row]);
}

Index Regions::region_at(const Cell& cell) const {
  const std::span<const Run> row = in_row(grid_.offset(cell) / grid_.pitch());
  return std::partition_point(row.begin(), row.end(), [&](const Run& run) { return run.end <= cell[0]; })
      ->region;
}

}  // namespace lbm
