#pragma once

#include "io/case/settings.hpp"
#include "solver/state.hpp"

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
  /// By the names of the states.
  std::map<std::string, Cells> cells;

  Units units() const { return {domain.cell_size, timing.time_step, density}; }
};

std::string record_json(const CheckpointRecord& record);
/// Throws an InputError.
CheckpointRecord record_from_json(const std::string& text);

}  // namespace lbm
