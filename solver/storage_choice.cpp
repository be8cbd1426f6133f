#include "solver/storage_choice.hpp"

#include "solver/memory_budget.hpp"

namespace lbm {
namespace {

/// The compact sweep collides a rim round each tile a second time, which on a thin grid outweighs the memory
/// traffic that it saves. On a GPU it also needs enough tiles to keep all multiprocessors busy.
bool compact_is_faster(const Triple<int>& cells, const Device& device) {
  if (!device.is_gpu()) return cells[1] > 4 && cells[2] > 4;
  const Vec3 size = to_vec3(cells);
  return cells[2] > 1 && size[0] * size[1] * size[2] >= 100'000;
}

}  // namespace

Storage choose_storage(const Setup& setup, const Block& block, const Device& device,
                       double host_bytes_per_cell) {
  if (setup.precision == Precision::double_precision) {
    if (setup.layout != Layout::compact) return Storage::distributions_double;
    throw SetupError("solver.layout",
                     "the compact layout has single precision only. For double precision, use the "
                     "layout `auto` or `distributions`.");
  }
  if (setup.layout == Layout::distributions) return Storage::distributions_single;
  const bool takes_compact = setup.layout == Layout::compact ||
                             compact_is_faster(setup.domain.cells, device) ||
                             !fits_memory(device, Storage::distributions_single, setup, block,
                                          {.host_per_cell = host_bytes_per_cell});
  return takes_compact ? Storage::compact : Storage::distributions_single;
}

}  // namespace lbm
