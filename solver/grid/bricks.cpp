#include "solver/grid/bricks.hpp"

#include <algorithm>

namespace lbm {

Bricks::Bricks(const CellRuns& air) : grid_(air.grid()) {
  const Box bricks = map().brick_box();
  std::vector<bool> is_kept(bricks.count());
  air.for_runs_in(grid_.box(), [&](const Cell& first, int count) {
    std::fill(is_kept.begin() + bricks.number(CellMap::brick_of(first)),
              is_kept.begin() + bricks.number(CellMap::brick_of(first + Cell{count - 1, 0, 0})) + 1, true);
  });
  const auto kept = static_cast<double>(std::count(is_kept.begin(), is_kept.end(), true));
  if (kept <= most_sparse_share * static_cast<double>(bricks.count())) number_groups(is_kept);
}

void Bricks::number_groups(const std::vector<bool>& is_kept) {
  constexpr int side = Brick::side;
  const Box bricks = map().brick_box();
  table_.resize(bricks.count());
  for (Index row = 0; row < grid_.rows().count(); ++row) {
    Cell cell = grid_.rows().start(row);
    for (Index number = bricks.number(CellMap::brick_of(cell)); cell[0] < grid_.pitch();
         ++number, cell[0] += group_size) {
      if (!is_kept[number]) continue;
      Brick& brick = table_[number];
      const auto group = static_cast<std::uint32_t>(group_starts_.size());
      const std::pair place(cell[1] % side, cell[2] % side);
      if (place == std::pair(0, 0)) brick.first = group;
      if (place == std::pair(1, 0)) brick.row_stride = group - brick.first;
      if (place == std::pair(0, 1)) brick.plane_stride = group - brick.first;
      group_starts_.push_back(cell);
    }
  }
  for (Index number = 0; number < bricks.count(); ++number) {
    if (!is_kept[number]) table_[number].first = static_cast<std::uint32_t>(group_starts_.size());
  }
}

}  // namespace lbm
