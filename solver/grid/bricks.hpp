#pragma once

#include "kernels/grid/cell_map.hpp"
#include "solver/grid/cell_runs.hpp"

namespace lbm {

/// The host's tables of a CellMap.
class Bricks {
 public:
  /// A map that would keep more than this share of its groups stays dense, and is spared the look-ups.
  static constexpr double most_sparse_share = 0.85;

  /// Dense.
  explicit Bricks(const Grid& grid) : grid_(grid) {}
  /// Keeps the bricks that hold any of these cells.
  explicit Bricks(const CellRuns& air);

  CellMap map() const { return map_at(table_.data(), group_starts_.data()); }
  /// With the tables in another place, such as a device.
  CellMap map_at(const Brick* table, const Cell* group_starts) const {
    return table_.empty() ? CellMap{grid_} : CellMap{grid_, table, group_starts, std::ssize(group_starts_)};
  }

  const std::vector<Brick>& table() const { return table_; }
  const std::vector<Cell>& group_starts() const { return group_starts_; }

 private:
  void number_groups(const std::vector<bool>& is_kept);

  Grid grid_;
  std::vector<Brick> table_;
  std::vector<Cell> group_starts_;
};

}  // namespace lbm
