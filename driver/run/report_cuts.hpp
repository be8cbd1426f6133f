#pragma once

#include "io/case/case.hpp"
#include "io/report/cuts_file.hpp"
#include "solver/stepping/simulation.hpp"

namespace lbm {

/// Collective. The case's planes, and a cut across each axis that has none. They show the means if there are
/// any.
std::vector<CutPicture> sample_cuts(Simulation& simulation, const std::vector<Plane>& planes);

}  // namespace lbm
