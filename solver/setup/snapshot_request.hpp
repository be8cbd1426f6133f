#pragma once

#include "kernels/monitors/field_kind.hpp"
#include "solver/setup/comfort.hpp"
#include "solver/setup/setup.hpp"

namespace lbm {

struct SnapshotRequest {
  /// With their names.
  std::vector<std::pair<std::string, FieldKind>> fields;
  /// By their places in the setup.
  std::vector<int> scalars;
  /// Whether those are the scalars' means. With comfort, its fields follow.
  bool of_means = false;
  std::optional<Comfort> comfort;
  bool distributions = false;
  /// Takes every stride-th cell of the coarsest level along each axis, from the first of the box.
  int stride = 1;
  /// Resamples the flow on a uniform grid of such cells, which the stride then counts.
  std::optional<double> cell_size;
  /// Of the coarsest level's cells; by default the whole grid.
  std::optional<Box> box;
  /// Whether each rank also holds a layer of its neighbours' points.
  bool overlaps = false;

  /// Whether it holds each cell of a refined grid as it is, and is no uniform image.
  bool lists_cells(const Setup& setup) const {
    return (setup.level_count() > 1 || setup.asks_for_levels()) && !cell_size && stride == 1;
  }
  /// The host memory that a snapshot takes, for each cell of a block that lies in the box; of the coarsest
  /// level, unless it lists cells.
  double bytes_per_cell(const Setup& setup) const;
};

/// The whole grid's means.
SnapshotRequest mean_request(const Setup& setup, const std::optional<Comfort>& comfort);

}  // namespace lbm
