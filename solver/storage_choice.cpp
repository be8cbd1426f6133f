#include "solver/storage_choice.hpp"

#include "solver/memory_budget.hpp"

namespace lbm {
namespace {

/// The compact sweep collides a rim round each tile a second time, which on a thin grid outweighs the memory
/// traffic that it saves. On a GPU it also needs enough tiles to keep all multiprocessors busy.
bool compact_is_faster(const Grid& grid, const Device& device) {
  const int thinnest = device.is_gpu() ? 8 : 12;
  if (grid.cells[1] < thinnest || grid.cells[2] < thinnest) return false;
  constexpr double fewest_gpu_cells = 150'000;
  const Vec3 cells = to_vec3(grid.cells);
  return !device.is_gpu() ||
         (grid.cells[0] > Grid::row_alignment && cells[0] * cells[1] * cells[2] >= fewest_gpu_cells);
}

}  // namespace

Storage choose_storage(const Setup& setup, const Device& device, double host_bytes_per_cell) {
  if (setup.precision == Precision::double_precision) {
    if (setup.layout != Layout::compact) return Storage::distributions_double;
    throw SetupError("solver.layout",
                     "the compact layout has single precision only. For double precision, use the "
                     "layout `auto` or `distributions`.");
  }
  if (setup.layout == Layout::distributions) return Storage::distributions_single;
  const bool takes_compact =
      setup.layout == Layout::compact || compact_is_faster(setup.grid(), device) ||
      !fits_memory(device, Storage::distributions_single, setup, {.host_per_cell = host_bytes_per_cell});
  return takes_compact ? Storage::compact : Storage::distributions_single;
}

}  // namespace lbm
