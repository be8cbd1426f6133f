#include "solver/geometry/regions.hpp"

#include <algorithm>

#include "solver/geometry/disjoint_sets.hpp"

namespace lbm {
namespace {

using Run = Regions::Run;

/// Joins the runs of a row to those of its neighbour, wherever a link between them is uncut. Each run's
/// `region` is still its own index.
void join_rows(std::span<const Run> row, std::span<const Run> neighbour, const Cuts& cuts, Index row_offset,
               int direction, DisjointSets& sets) {
  auto a = row.begin();
  auto b = neighbour.begin();
  while (a != row.end() && b != neighbour.end()) {
    const int end = std::min(a->end, b->end);
    for (int x = std::max(a->begin, b->begin); x < end; ++x) {
      if (contains(cuts.directions_at(row_offset + x), direction)) continue;
      sets.join(a->region, b->region);
      break;
    }
    if (a->end == end) ++a;
    if (b->end == end) ++b;
  }
}

}  // namespace

Regions::Regions(const Grid& grid, const Cuts& cuts) : grid_(grid), row_starts_{0} {
  const Rows rows = grid.rows();
  for (Index row = 0; row < rows.count(); ++row) {
    int begin = 0;
    for (const Cut& cut : cuts.in_row(row)) {
      const int next = static_cast<int>(cut.offset - row * grid.pitch()) + 1;
      if (cut.direction != along(0, 1) || next == grid.cells[0]) continue;
      runs_.push_back({begin, next, std::ssize(runs_)});
      begin = next;
    }
    runs_.push_back({begin, grid.cells[0], std::ssize(runs_)});
    row_starts_.push_back(std::ssize(runs_));
  }

  DisjointSets sets(std::ssize(runs_));
  for (Index row = 0; row < rows.count(); ++row) {
    const Cell start = rows.start(row);
    const Index offset = grid.offset(start);
    if (start[1] > 0) join_rows(in_row(row), in_row(row - 1), cuts, offset, along(1, -1), sets);
    if (start[2] > 0) join_rows(in_row(row), in_row(row - rows.height()), cuts, offset, along(2, -1), sets);
  }

  for (Index row = 0; row < rows.count(); ++row) {
    for (Index i = row_starts_[row]; i < row_starts_[row + 1]; ++i) {
      Run& run = runs_[i];
      const Index first = sets.find(i);
      run.region = first == i ? count() : runs_[first].region;
      if (first == i) {
        first_cells_.push_back(grid.cell_at(row * grid.pitch() + run.begin));
        cell_counts_.push_back(0);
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
