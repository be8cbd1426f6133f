// All that later steps depend on besides the setup, in a form that no device or rank count shows through.
// Whatever gains state adds it here, and checkpoints then hold it.
#pragma once

#include "solver/simulation.hpp"

namespace lbm {

/// Some bytes for each cell. Boxes are in the whole grid's coordinates, and lie in the rank's own.
struct CellState {
  std::string name;
  /// Names the meaning of the bytes, for later releases too.
  std::string form;
  Index cell_bytes;
  std::function<void(const Box&, void* bytes)> save;
  /// That of the flow takes the form of any layout; the others take only their own.
  std::function<void(const Box&, const std::string& form, const void* bytes)> load;
};

/// Those that it has at a step.
std::vector<CellState> cell_states(Simulation& simulation, Index step);

/// Zero for a form that this release does not know.
Index bytes_of_form(const std::string& form);

/// What a cell of the state named `flow_state` shows, in lattice units; nothing for a solid one, or for air
/// that is exactly at rest.
inline constexpr const char* flow_state = "flow";
std::optional<Sample> sample_of(const std::string& form, const void* bytes);

/// The rest of the state.
StateValues state_values(Simulation& simulation);
void restore_values(Simulation& simulation, Index step, const StateValues& values);
/// Of the run whose values these are; nothing if it kept no means.
std::optional<Index> averages_after(const StateValues& values);

bool had_wall_model(const StateValues& values);
/// Zero if it had no scalars.
int transport_steps(const StateValues& values);

/// The name of the state in which each cell's first float is a scalar, less its zero; and that zero, if the
/// run had the scalar.
std::string scalar_state(const std::string& scalar);
std::optional<double> zero_of_scalar(const StateValues& values, const std::string& scalar);

}  // namespace lbm
