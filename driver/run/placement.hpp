// Which cores and which GPU each rank takes. All of this is collective.
#pragma once

#include "io/case/case.hpp"
#include "solver/device/device.hpp"
#include "solver/stepping/simulation.hpp"

namespace lbm {

/// As many as the grid has blocks for.
int useful_ranks(const Grid& grid, int rank_count, Diagnostics& diagnostics);
/// Narrows the ranks to those, and returns whether this one is among them.
bool keep_useful_ranks(const Grid& grid, Ranks& ranks, Diagnostics& diagnostics);

/// With `automatic`, a GPU if each rank finds one; else a note says why not. Unless OMP_NUM_THREADS is set,
/// ranks that may run on the same cores divide them.
std::unique_ptr<Device> open_device(DeviceChoice choice, const Ranks& ranks, Diagnostics& diagnostics);

std::string describe_device(const Device& device, Storage storage, Precision precision);
/// A line for the log on how the grid is split and how its borders travel; nothing on one rank.
std::optional<std::string> describe_split(const Simulation& simulation);

/// A line for the log on one level of a refined grid.
std::string describe_level(int level, double cell_size, double cells, double time_share);

}  // namespace lbm
