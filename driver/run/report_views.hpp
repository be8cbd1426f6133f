#pragma once

#include "io/case/case.hpp"
#include "io/report/cuts_file.hpp"
#include "solver/stepping/simulation.hpp"

namespace lbm {

/// Collective. The parts from two sides: with their temperatures if the case has heat, and their pressures if
/// it has none, or asks for coefficients. With heat, walls that close the domain all round are shown too.
std::vector<ViewPicture> sample_views(Simulation& simulation, const Outputs& outputs);

}  // namespace lbm
