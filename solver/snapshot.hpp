#pragma once

#include <variant>

#include "solver/simulation.hpp"

namespace lbm {

struct SnapshotRequest {
  bool velocity = true;
  bool pressure = true;
  bool distributions = false;
  /// Takes every stride-th cell along each axis, from the first.
  int stride = 1;

  /// The host memory that a snapshot takes, for each cell of the whole grid.
  double bytes_per_cell(Precision precision) const;
};

/// Values at the snapshot's points, x fastest, with a point's components together.
struct PointArray {
  std::string name;
  int components;
  std::variant<std::vector<float>, std::vector<double>, std::vector<std::uint8_t>> values;
};

/// The flow at one time, on the host, in SI units and in the run's precision.
struct Snapshot {
  double time;
  Index step;
  Units units;
  Triple<int> points;
  Vec3 origin;
  double spacing;
  /// Those asked for, and `solid`. Solid cells hold zeros.
  std::vector<PointArray> arrays;
  /// The populations before collision, in lattice units: 27 x Z x Y x X.
  std::optional<PointArray> distributions;
};

Snapshot take_snapshot(Simulation& simulation, const SnapshotRequest& request);

}  // namespace lbm
