#pragma once

#include "io/case/settings.hpp"
#include "solver/stepping/state.hpp"

namespace lbm {

/// All of a checkpoint but its cells.
struct CheckpointRecord {
  struct Cells {
    std::string form;
    std::uint64_t checksum;
  };

  Index step = 0;
  Timing::Kept timing{};
  Domain domain;
  double density = 0;
  Settings settings;
  StateValues values;
  /// By the paths of the states' datasets.
  std::map<std::string, Cells> cells;
  /// Of a refined grid: see Setup. The JSON holds only their checksum.
  std::vector<CellSet> covered_cells;
  std::optional<std::uint64_t> covered_checksum;

  /// As far as it tells the time.
  Schedule schedule() const {
    Schedule kept{timing.time_step};
    kept.restore(values);
    return kept;
  }
  Units units() const { return {domain.cell_size, schedule().present_step(), density}; }
};

std::string record_json(const CheckpointRecord& record);
/// Throws an InputError.
CheckpointRecord record_from_json(const std::string& text, int format_version);

}  // namespace lbm
