// What `lbm run` and `lbm check` both make sure of, once a case has been read.
#pragma once

#include "io/case/case.hpp"

namespace lbm {

/// Gives a complaint of the solver its place in the file.
InputError placed(const SetupError& error, const Node& document);

/// What the outputs take on the host.
double host_bytes_per_cell(const Case& definition);

/// Both are collective.
/// On the larger cells of a stand-in, a probe may be empty that is not on the case's own.
void check_stop_rule(Simulation& simulation, const Outputs& outputs, bool is_stand_in = false);
void warn_of_empty_probes(const Plan& plan, const Outputs& outputs, Remarks& remarks);

}  // namespace lbm
