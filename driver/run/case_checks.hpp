// What `lbm run` and `lbm check` both make sure of, once a case has been read.
#pragma once

#include "io/case/case.hpp"
#include "solver/stepping/simulation.hpp"

namespace lbm {

/// Gives a complaint of the solver its place in the file.
InputError placed(const SetupError& error, const Node& document);

/// What the outputs take on the host.
HostLoad host_load(const Case& definition);
/// The file of means is resampled as the snapshots are.
SnapshotRequest mean_request(const Setup& setup, const Outputs& outputs);

/// Collective. On the larger cells of a stand-in, a probe may be empty that is not on the case's own.
void check_columns(Simulation& simulation, const Outputs& outputs, bool is_stand_in = false);
/// Collective.
void warn_of_empty_probes(const Plan& plan, const Outputs& outputs, Diagnostics& diagnostics);

}  // namespace lbm
