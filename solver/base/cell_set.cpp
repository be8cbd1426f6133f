#include "solver/base/cell_set.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace lbm {

CellSet::CellSet(std::vector<RowRun> runs) {
  if (!std::ranges::is_sorted(runs)) std::ranges::sort(runs);
  for (const RowRun& run : runs) {
    if (run.count() <= 0) continue;
    if (runs_.empty() || runs_.back().z != run.z || runs_.back().y != run.y || runs_.back().end < run.begin)
      runs_.push_back(run);
    runs_.back().end = std::max(runs_.back().end, run.end);
  }
}

CellSet::CellSet(const Box& box) {
  for (Index row = 0; row < box.rows().count() && !box.is_empty(); ++row) {
    const Cell start = box.rows().start(row);
    runs_.push_back({start[2], start[1], box.begin[0], box.end[0]});
  }
}

std::span<const RowRun> CellSet::in_row(int y, int z) const {
  const auto row_of = [](const RowRun& run) { return std::pair(run.z, run.y); };
  return {std::ranges::lower_bound(runs_, std::pair(z, y), {}, row_of),
          std::ranges::upper_bound(runs_, std::pair(z, y), {}, row_of)};
}

std::vector<Cell> CellSet::cells() const {
  std::vector<Cell> all;
  for (const RowRun& run : runs_) {
    for (int x = run.begin; x < run.end; ++x) all.push_back({x, run.y, run.z});
  }
  return all;
}

bool CellSet::holds(const Cell& cell) const {
  const auto after = std::ranges::lower_bound(runs_, RowRun{cell[2], cell[1], cell[0] + 1, cell[0]});
  if (after == runs_.begin()) return false;
  const RowRun& run = *(after - 1);
  return run.z == cell[2] && run.y == cell[1] && cell[0] < run.end;
}

Index CellSet::count() const {
  Index total = 0;
  for (const RowRun& run : runs_) total += run.count();
  return total;
}

Box CellSet::bounds() const {
  if (empty()) return {};
  Box box{runs_.front().first(), {0, 0, runs_.back().z + 1}};
  for (const RowRun& run : runs_) {
    box.begin = {std::min(box.begin[0], run.begin), std::min(box.begin[1], run.y), box.begin[2]};
    box.end = {std::max(box.end[0], run.end), std::max(box.end[1], run.y + 1), box.end[2]};
  }
  return box;
}

CellSet CellSet::with(const CellSet& other) const {
  std::vector<RowRun> both(runs_.size() + other.runs_.size());
  std::ranges::merge(runs_, other.runs_, both.begin());
  return CellSet(std::move(both));
}

CellSet CellSet::without(const CellSet& other) const {
  std::vector<RowRun> left;
  auto next = other.runs_.begin();
  for (RowRun run : runs_) {
    const auto ends_before = [&](const RowRun& gap) {
      return std::tie(gap.z, gap.y, gap.end) <= std::tie(run.z, run.y, run.begin);
    };
    next = std::find_if_not(next, other.runs_.end(), ends_before);
    for (auto gap = next;
         gap != other.runs_.end() && gap->z == run.z && gap->y == run.y && gap->begin < run.end; ++gap) {
      if (gap->begin > run.begin) left.push_back({run.z, run.y, run.begin, gap->begin});
      run.begin = gap->end;
    }
    if (run.count() > 0) left.push_back(run);
  }
  return CellSet(std::move(left));
}

CellSet CellSet::within(const Box& box) const {
  std::vector<RowRun> inside;
  for (const RowRun& run : runs_) {
    if (box.rows().holds(run.first()))
      inside.push_back({run.z, run.y, std::max(run.begin, box.begin[0]), std::min(run.end, box.end[0])});
  }
  return CellSet(std::move(inside));
}

CellSet CellSet::grown_along(const Grid& grid, int axis, int layers) const {
  const int size = grid.cells[axis];
  const bool is_periodic = grid.sides[face_of(axis, 1)] == Side::periodic;
  if (axis == 0) {
    std::vector<RowRun> longer;
    for (const auto& [z, y, begin, end] : runs_) {
      for (int shift = is_periodic ? -size : 0; shift <= (is_periodic ? size : 0); shift += size)
        longer.push_back({z, y, std::max(begin - layers + shift, 0), std::min(end + layers + shift, size)});
    }
    return CellSet(std::move(longer));
  }
  CellSet all = *this;
  for (int shift = -layers; shift <= layers; ++shift) {
    std::vector<RowRun> moved;
    for (RowRun run : runs_) {
      int& position = axis == 1 ? run.y : run.z;
      position = is_periodic ? wrapped(position + shift, size) : position + shift;
      if (shift != 0 && grid.holds(axis, position)) moved.push_back(run);
    }
    all = all.with(CellSet(std::move(moved)));
  }
  return all;
}

CellSet CellSet::grown(const Grid& grid, int layers) const {
  return grown_along(grid, 0, layers).grown_along(grid, 1, layers).grown_along(grid, 2, layers);
}

CellSet CellSet::smoothed(const Grid& grid) const {
  const CellSet wider = grown(grid, 1);
  return wider.without(wider.grown(grid, 1).without(wider).grown(grid, 1));
}

CellSet CellSet::shifted(const Cell& by) const {
  std::vector<RowRun> moved;
  for (const auto& [z, y, begin, end] : runs_)
    moved.push_back({z + by[2], y + by[1], begin + by[0], end + by[0]});
  return CellSet(std::move(moved));
}

CellSet CellSet::parents() const {
  std::vector<RowRun> coarser;
  for (const auto& [z, y, begin, end] : runs_) coarser.push_back({z / 2, y / 2, begin / 2, (end + 1) / 2});
  return CellSet(std::move(coarser));
}

CellSet CellSet::children(const Cell& ratio) const {
  std::vector<RowRun> finer;
  for (const auto& [z, y, begin, end] : runs_) {
    for (int row = 0; row < ratio[1] * ratio[2]; ++row)
      finer.push_back(
          {z * ratio[2] + row / ratio[1], y * ratio[1] + row % ratio[1], begin * ratio[0], end * ratio[0]});
  }
  return CellSet(std::move(finer));
}

}  // namespace lbm
