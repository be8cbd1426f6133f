#pragma once

#include "solver/setup/setup.hpp"

namespace lbm {

/// The same setup with larger cells on all levels, of which the coarsest has at most so many. Its time step
/// is automatic. One that has no more cells stays as it is.
Setup coarsened(Setup setup, double most_cells);

/// The same setup on its coarsest level alone.
Setup unrefined(Setup setup);

}  // namespace lbm
