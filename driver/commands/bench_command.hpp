#pragma once

#include "io/case/case.hpp"
#include "solver/ranks/ranks.hpp"

namespace lbm {

struct BenchOptions {
  /// Along each side. By default 450 on a GPU and 160 on a CPU.
  std::optional<int> cells;
  /// Along each axis. By default, those that a run would take.
  std::optional<Triple<int>> blocks;
  DeviceChoice device = DeviceChoice::automatic;
  Precision precision = Precision::single_precision;
  Layout layout = Layout::automatic;
  /// With a viscosity and a force of its own for each cell.
  bool general = false;
  bool timeline = false;
  bool json = false;
};

/// `lbm bench`: times the step of a real simulation, beside the device's rate of copying memory. It may
/// narrow the ranks.
void run_bench(const BenchOptions& options, Ranks& ranks);

}  // namespace lbm
