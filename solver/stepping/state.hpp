// The fields that are state, in forms that no device or rank count shows through.
#pragma once

#include <variant>

#include "solver/stepping/simulation.hpp"

namespace lbm {

/// Cells of a level's whole grid that lie in the rank's own box.
using OwnCells = std::variant<Box, std::span<const RowRun>>;

/// Some bytes for each cell of a level.
struct CellState {
  int level;
  std::string name;
  /// Names the meaning of the bytes, for later releases too.
  std::string form;
  Index cell_bytes;
  std::function<void(const OwnCells&, void* bytes)> save;
  /// That of the flow takes the form of any layout; the others take only their own.
  std::function<void(const OwnCells&, const std::string& form, const void* bytes)> load;
};

/// Those that it has at a step.
std::vector<CellState> cell_states(const Simulation& simulation, Index step);

/// Zero for a form that this release does not know.
Index bytes_of_form(const std::string& form);

/// What a cell of the state named `flow_field` shows, in lattice units; nothing for a solid one, or for air
/// that is exactly at rest.

std::optional<Sample> sample_of(const std::string& form, const void* bytes);

}  // namespace lbm
