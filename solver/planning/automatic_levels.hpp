#pragma once

#include "solver/planning/nesting.hpp"

namespace lbm {

/// Collective. Gives Setup::covered_cells for a setup that leaves the levels to the solver, with the cells
/// that it has `given` itself. Throws a SetupError if no grid keeps within its count of cells.
std::vector<CellSet> place_levels_automatically(const Setup& setup, const Geometry& geometry,
                                                const Tags& given, const Ranks& ranks);

/// The air cells that the levels would own, from a sample of them.
double estimate_active_cells(const Setup& setup, const Geometry& geometry,
                             const std::vector<CellSet>& covered);

}  // namespace lbm
