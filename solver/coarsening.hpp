#pragma once

#include "solver/setup.hpp"

namespace lbm {

/// The same setup with larger cells, of which there are at most so many. Its time step is automatic. One that
/// has no more cells stays as it is.
Setup coarsened(Setup setup, double most_cells);

}  // namespace lbm
