#include "solver/planning/memory_budget.hpp"

#include <fmt/format.h>

#include "solver/base/text.hpp"
#include "solver/device/host_memory.hpp"
#include "solver/grid/staging.hpp"
#include "solver/planning/processes.hpp"

namespace lbm {
namespace {

double volume_of(const Triple<int>& cells) { return static_cast<double>(cells[0]) * cells[1] * cells[2]; }

/// The need if the cells were `coarsening` times as large. It is counted in floating point, as a case may ask
/// for more bytes than an integer holds.
MemoryNeed level_need(const Device& device, Storage storage, const Setup& setup, const LevelLoad& load,
                      const HostLoad& host, double coarsening) {
  const Block& block = load.block;
  Grid grid;
  for (int axis = 0; axis < 3; ++axis)
    grid.cells[axis] = static_cast<int>(std::ceil(block.grid.cells[axis] / coarsening));
  const double padded = volume_of({grid.pitch(), grid.cells[1], grid.cells[2]});
  const double share = load.occupancy.coarsened(coarsening).stored;
  const FieldList fields = fields_of(setup, block.lattice.level, storage);

  const double map = share == 1
                         ? 0
                         : padded / group_size *
                               (share * sizeof(Cell) + double{sizeof(Brick)} / (Brick::side * Brick::side));
  const double runs = padded / grid.pitch() * (sizeof(Index) + sizeof(CellRun));
  const auto fixed =
      static_cast<double>(device.queue().threads * scratch_per_thread(device.kernels_for(storage), grid)) +
      Staging::bytes(share * padded);
  double on_surfaces = load.lists;
  const double ghosts =
      block.partition.count() == 1 ? 0 : volume_of(block.grid.cells) - volume_of(block.own.size());
  for (const auto& [name, halo] : fields.halos())
    on_surfaces += share * ghosts * static_cast<double>(GhostExchange::bytes(device, halo.cell_bytes));
  return {
      share * padded * fields.memory_bytes() + map + runs + fixed + on_surfaces / (coarsening * coarsening),
      (block.lattice.level == 0 ? host.per_box_cell * volume_of(grid.cells) : 0) +
          host.per_active_cell * load.occupancy.air * padded};
}

MemoryNeed coarsened_need(const Device& device, Storage storage, const Setup& setup, const MemoryLoad& load,
                          double coarsening) {
  MemoryNeed all{};
  for (const LevelLoad& level : load.levels) {
    const MemoryNeed own = level_need(device, storage, setup, level, load.host, coarsening);
    all = {all.device + own.device, all.host + own.host};
  }
  return all;
}

/// What it takes of each memory that there is.
MemoryNeed need(const Device& device, Storage storage, const Setup& setup, const MemoryLoad& load,
                double coarsening) {
  const MemoryNeed apart = coarsened_need(device, storage, setup, load, coarsening);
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

Occupancy Occupancy::of(const Voxels& voxels) {
  const Grid& grid = voxels.block.grid;
  const auto share = [&](Index cells) {
    return static_cast<double>(cells) / static_cast<double>(grid.padded_count());
  };
  return {share(voxels.active.count_in(grid.box())), std::min(1.0, share(voxels.bricks.map().size()))};
}

Occupancy Occupancy::coarsened(double coarsening) const {
  return {air, stored == 1 ? 1 : std::min(1.0, air + coarsening * (stored - air))};
}

double level_bytes(const Device& device, Storage storage, const Setup& setup, const LevelLoad& load) {
  return level_need(device, storage, setup, load, {}, 1).device;
}

MemoryNeed memory_need(const Device& device, Storage storage, const Setup& setup, const MemoryLoad& load) {
  return coarsened_need(device, storage, setup, load, 1);
}

bool fits_memory(const Device& device, Storage storage, const Setup& setup, const MemoryLoad& load) {
  return !load.ranks().any(!fits_easily(need(device, storage, setup, load, 1), free_memory(device)));
}

void require_memory(const Device& device, Storage storage, const Setup& setup, const MemoryLoad& load) {
  const Block& block = load.levels.front().block;
  const MemoryNeed free = free_memory(device);
  const MemoryNeed needed = need(device, storage, setup, load, 1);
  // No rank goes on to allocate before all have looked.
  if (needed.device <= free.device && needed.host <= free.host) return block.ranks.agree();

  const Domain& domain = setup.domain;
  const auto fits = [&](double coarsening) {
    return fits_easily(need(device, storage, setup, load, coarsening), free);
  };
  const int longest = *std::max_element(domain.cells.begin(), domain.cells.end());
  double coarsening = 1;
  while (!fits(coarsening) && coarsening < longest) coarsening *= 1.01;
  const bool is_refined = load.levels.size() > 1;
  const std::string remedy =
      !fits(coarsening) ? "Stop the other programs that use it."
      : is_refined
          ? fmt::format("Cells {:.2g} times as large on all levels would fit.", two_digits_up(coarsening))
          : fmt::format("A cell_size of {:.2g} m would fit.", two_digits_up(coarsening * domain.cell_size));
  const bool is_split = block.partition.count() > 1;
  const bool device_is_short = needed.device > free.device;
  throw ResourceError(fmt::format(
      "{} x {} x {} cells{} need {} of memory {}{}, and {} is free{}. {}", domain.cells[0], domain.cells[1],
      domain.cells[2], is_refined ? " and their finer levels" : "",
      bytes_text(device_is_short ? needed.device : needed.host),
      device_is_short ? "on the " + device.description() : "on the host for snapshots",
      is_split ? fmt::format(" for each of {} ranks", block.partition.count()) : "",
      bytes_text(device_is_short ? free.device : free.host), is_split ? " for each" : "", remedy));
}

}  // namespace lbm
