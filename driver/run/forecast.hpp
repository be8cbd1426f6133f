#pragma once

#include "io/case/case.hpp"
#include "solver/planning/memory_budget.hpp"
#include "solver/planning/plan.hpp"

namespace lbm {

struct OpeningSize {
  std::string name;
  BoundaryType type;
  /// The true one, in m2.
  double area;
  /// The sides of cells that would cover it.
  double cells;
  /// If that is set and steady.
  std::optional<double> flow_rate;
};

struct LevelSize {
  double cell_size;
  /// Of air.
  double cells;
  /// On the device of one rank.
  double bytes;
  double time_share;
};

/// What a run would need. What could not be found out is empty.
struct Forecast {
  /// The largest.
  Block block;
  Storage storage;
  /// Of that block.
  MemoryNeed memory{};
  /// Of the case itself, or with `is_stand_in` of the same on larger cells.
  std::unique_ptr<Plan> plan;
  bool is_stand_in = false;
  std::optional<Schedule> schedule;
  /// From coarse to fine.
  std::vector<LevelSize> levels;
  std::vector<OpeningSize> openings;
  /// Without the set-up and the outputs.
  std::optional<double> seconds;
  std::optional<double> disk_bytes;
};

/// For so many ranks, each with a device like this one. It takes no memory for the flow, beyond a trial on a
/// small grid. Throws a SetupError if the case cannot run anywhere.
Forecast make_forecast(const Case& definition, Device& device, int rank_count, Diagnostics& diagnostics);

}  // namespace lbm
