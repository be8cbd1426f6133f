#include "solver/grid/cell_runs.hpp"

#include <algorithm>

namespace lbm {

CellRuns::CellRuns(const Grid& grid, const std::function<void(const Cell&, std::vector<CellRun>&)>& find)
    : grid_(grid) {
  std::vector<CellRun> found;
  for (Index row = 0; row < grid.rows().count(); ++row) {
    found.clear();
    find(grid.rows().start(row), found);
    std::ranges::sort(found, {}, &CellRun::begin);
    for (const CellRun& run : found) {
      if (std::ssize(runs_) == starts_.back() || run.begin > runs_.back().end) runs_.push_back(run);
      runs_.back().end = std::max(runs_.back().end, run.end);
    }
    starts_.push_back(std::ssize(runs_));
  }
}

CellRuns::CellRuns(const Grid& grid, const std::vector<Index>& numbers)
    : CellRuns(grid, [&, next = numbers.begin()](const Cell& start, std::vector<CellRun>& runs) mutable {
        for (const Index row = grid.offset(start); next != numbers.end() && *next < row + grid.pitch();
             ++next) {
          const auto x = static_cast<int>(*next - row);
          runs.push_back({x, x + 1});
        }
      }) {}

void CellRuns::for_runs_in(const Box& box, const std::function<void(const Cell&, int)>& visit) const {
  for (Index row = 0; row < box.rows().count(); ++row) {
    Cell first = box.rows().start(row);
    for (const CellRun& run : in_row(first)) {
      first[0] = std::max(run.begin, box.begin[0]);
      if (const int count = std::min(run.end, box.end[0]) - first[0]; count > 0) visit(first, count);
    }
  }
}

bool CellRuns::holds(const Cell& cell) const {
  const RunTable::Row row = in_row(cell);
  const CellRun* const run =
      std::partition_point(row.begin(), row.end(), [&](const CellRun& each) { return each.end <= cell[0]; });
  return run != row.end() && run->begin <= cell[0];
}

CellRuns CellRuns::overlap(const CellRuns& other) const {
  return {grid_, [&](const Cell& start, std::vector<CellRun>& both) {
            const RunTable::Row others = other.in_row(start);
            const CellRun* first = others.begin();
            for (const CellRun& run : in_row(start)) {
              while (first != others.end() && first->end <= run.begin) ++first;
              for (const CellRun* each = first; each != others.end() && each->begin < run.end; ++each)
                both.push_back({std::max(run.begin, each->begin), std::min(run.end, each->end)});
            }
          }};
}

Index CellRuns::count_in(const Box& box) const {
  Index total = 0;
  for_runs_in(box, [&](const Cell& /*first*/, int count) { total += count; });
  return total;
}

CellRuns CellRuns::without(const CellRuns& other) const {
  return overlap({grid_, [&](const Cell& start, std::vector<CellRun>& gaps) {
                    int begin = 0;
                    for (const CellRun& run : other.in_row(start)) {
                      if (run.begin > begin) gaps.push_back({begin, run.begin});
                      begin = run.end;
                    }
                    if (begin < grid_.cells[0]) gaps.push_back({begin, grid_.cells[0]});
                  }});
}

CellRuns CellRuns::with_neighbours(int alignment) const {
  return {
      grid_, [&](const Cell& start, std::vector<CellRun>& near) {
        const auto add = [&](int begin, int end) {
          near.push_back({begin - begin % alignment, round_up(end, alignment)});
        };
        for (int line = 0; line < 9; ++line) {
          for (const CellRun& run : in_row(grid_.follow(start, 3 * line + 1).cell)) {
            add(run.begin, run.end);
            for (const int x : {grid_.hop(0, run.begin, -1).position, grid_.hop(0, run.end - 1, 1).position})
              add(x, x + 1);
          }
        }
      }};
}

}  // namespace lbm
