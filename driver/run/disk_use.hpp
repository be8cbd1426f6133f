#pragma once

#include "io/case/case.hpp"
#include "kernels/flow/storage.hpp"
#include "solver/setup/schedule.hpp"

namespace lbm {

/// About the most that the results folder will hold, in bytes, without compression. `level_cells` are those
/// of a uniform grid, or the air cells of each level.
double disk_use(const Case& definition, const Schedule& schedule, Storage storage,
                const std::vector<double>& level_cells);

}  // namespace lbm
