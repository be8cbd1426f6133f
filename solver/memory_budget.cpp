#include "solver/memory_budget.hpp"

#include <fmt/core.h>

#include "kernels/records.hpp"
#include "solver/device/host_memory.hpp"
#include "solver/flow.hpp"
#include "solver/text.hpp"

namespace lbm {
namespace {

/// The need if the cells were `coarsening` times as large. It is counted in floating point, from one plane,
/// where the grid is so large that its size in bytes could overflow.
MemoryNeed coarsened_need(const Device& device, Storage storage, const Setup& setup, const Block& block,
                          const ExtraMemory& extra, double coarsening) {
  Grid grid;
  for (int axis = 0; axis < 3; ++axis)
    grid.cells[axis] = static_cast<int>(std::ceil(block.grid.cells[axis] / coarsening));
  const Vec3 cells = to_vec3(grid.cells);
  const double count = cells[0] * cells[1] * cells[2];
  double rows = 1;
  if (count > 1e13) {
    rows = cells[1] * cells[2];
    grid.cells[1] = grid.cells[2] = 1;
  }
  const double on_surfaces =
      static_cast<double>(extra.lists) +
      GhostExchange::bytes(block, record_bytes(storage) + Transport::ghost_bytes(setup));
  return {rows * static_cast<double>(Flow::grid_bytes(device, storage, grid, setup)) +
              on_surfaces / (coarsening * coarsening),
          extra.host_per_cell * count};
}

/// What it takes of each memory that there is.
MemoryNeed need(const Device& device, Storage storage, const Setup& setup, const Block& block,
                const ExtraMemory& extra, double coarsening) {
  const MemoryNeed apart = coarsened_need(device, storage, setup, block, extra, coarsening);
  return device.is_gpu() ? apart : MemoryNeed{apart.device + apart.host, 0};
}

MemoryNeed free_memory(const Device& device) {
  return {static_cast<double>(device.free_bytes()) / device.sharing().device,
          static_cast<double>(free_host_bytes()) / device.sharing().host};
}

/// Leaves room for a boundary that has not been counted yet, and for free memory to vary.
bool fits_easily(const MemoryNeed& needed, const MemoryNeed& free) {
  constexpr double usable = 0.9;
  return needed.device <= usable * free.device && needed.host <= usable * free.host;
}

}  // namespace

MemoryNeed memory_need(const Device& device, Storage storage, const Setup& setup, const Block& block,
                       const ExtraMemory& extra) {
  return coarsened_need(device, storage, setup, block, extra, 1);
}

bool fits_memory(const Device& device, Storage storage, const Setup& setup, const Block& block,
                 const ExtraMemory& extra) {
  return !block.ranks.any(!fits_easily(need(device, storage, setup, block, extra, 1), free_memory(device)));
}

void require_memory(const Device& device, Storage storage, const Setup& setup, const Block& block,
                    const ExtraMemory& extra) {
  const MemoryNeed free = free_memory(device);
  const MemoryNeed needed = need(device, storage, setup, block, extra, 1);
  // No rank goes on to allocate before all have looked.
  if (needed.device <= free.device && needed.host <= free.host) return block.ranks.agree();

  const Domain& domain = setup.domain;
  const auto fits = [&](double coarsening) {
    return fits_easily(need(device, storage, setup, block, extra, coarsening), free);
  };
  const int longest = *std::max_element(domain.cells.begin(), domain.cells.end());
  double coarsening = 1;
  while (!fits(coarsening) && coarsening < longest) coarsening *= 1.01;
  const std::string remedy = fits(coarsening) ? fmt::format("A cell_size of {:.2g} m would fit.",
                                                            two_digits_up(coarsening * domain.cell_size))
                                              : "Stop the other programs that use it.";
  const bool is_split = block.partition.count() > 1;
  const bool device_is_short = needed.device > free.device;
  throw ResourceError(fmt::format(
      "{} x {} x {} cells need {} of memory {}{}, and {} is free{}. {}", domain.cells[0], domain.cells[1],
      domain.cells[2], bytes_text(device_is_short ? needed.device : needed.host),
      device_is_short ? "on the " + device.description() : "on the host for snapshots",
      is_split ? fmt::format(" for each of {} ranks", block.partition.count()) : "",
      bytes_text(device_is_short ? free.device : free.host), is_split ? " for each" : "", remedy));
}

}  // namespace lbm
