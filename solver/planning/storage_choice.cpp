#include "solver/planning/storage_choice.hpp"

#include "solver/setup/coarsening.hpp"

namespace lbm {
namespace {

/// The compact sweep collides a rim round each tile a second time, which on a thin grid outweighs the memory
/// traffic that it saves. On a GPU it also needs enough tiles to keep all multiprocessors busy.
bool compact_is_faster(const Setup& setup, const Device& device) {
  const int finest = setup.level_count() - 1;
  const Triple<int> cells = finest == 0
                                ? setup.domain.cells
                                : scaled(setup.covered_cells.back().bounds(), setup.domain.ratio()).size();
  if (!device.is_gpu()) return cells[1] > 4 && cells[2] > 4;
  const Vec3 size = to_vec3(cells);
  return cells[2] > 1 && size[0] * size[1] * size[2] >= 100'000;
}

/// Nothing if the grid cannot find the air.
std::optional<double> air_share(const Setup& setup, const std::shared_ptr<const Geometry>& geometry) {
  try {
    Diagnostics ignored;
    return air_cells_in(voxelize(setup, geometry, block_of(setup, {}), ignored)) / setup.domain.cell_count();
  } catch (const SetupError&) {
    return std::nullopt;
  }
}

/// The share of the domain that is air, from a coarse grid. Patches and `air_at` may be lost on that, and
/// then the parts alone have to tell.
double rough_air_share(const Setup& setup) {
  constexpr double cells = 4e6;
  Setup coarse = coarsened(unrefined(setup), cells);
  coarse.blocks.reset();
  coarse.block_boxes.clear();
  // Small parts may fall between these cells.
  for (Part& part : coarse.parts) part.from_file = false;
  const auto geometry = std::make_shared<const Geometry>(coarse);
  if (const std::optional<double> share = air_share(coarse, geometry)) return *share;

  const Vec3 size = setup.domain.size();
  for (int part = 0; part < geometry->surfaces.count() && setup.domain.air_at; ++part) {
    if (geometry->surfaces[part].encloses(*setup.domain.air_at))
      return std::min(1.0, geometry->surfaces[part].volume() / (size[0] * size[1] * size[2]));
  }
  coarse.boundaries.clear();
  coarse.domain.air_at.reset();
  return air_share(coarse, std::make_shared<const Geometry>(coarse)).value_or(0);
}

}  // namespace

Storage choose_storage(const Setup& setup, const Device& device, const MemoryLoad& load) {
  if (setup.precision == Precision::double_precision) {
    if (setup.layout != Layout::compact) return Storage::distributions_double;
    throw SetupError("solver.layout",
                     "the compact layout has single precision only. For double precision, use the "
                     "layout `auto` or `distributions`.");
  }
  if (setup.layout == Layout::distributions) return Storage::distributions_single;
  const bool takes_compact = setup.layout == Layout::compact || compact_is_faster(setup, device) ||
                             !fits_memory(device, Storage::distributions_single, setup, load);
  return takes_compact ? Storage::compact : Storage::distributions_single;
}

void refuse_hopeless_grid(const Setup& setup, const Device& device, const Ranks& ranks,
                          const HostLoad& host) {
  const Block block = block_of(setup, ranks);
  const auto load_with = [&](double share) { return MemoryLoad{{{block, {share, share}}}, host}; };
  const auto fits = [&](const MemoryLoad& load) {
    return fits_memory(device, choose_storage(setup, device, load), setup, load);
  };
  MemoryLoad load = load_with(1);
  if (!setup.parts.empty() && !fits(load)) {
    const double share = rough_air_share(setup);
    // That may be off, so the true grid decides the near cases.
    if (fits(load_with(share / 2))) return;
    if (share <= Bricks::most_sparse_share) load = load_with(share);
  }
  require_memory(device, choose_storage(setup, device, load), setup, load);
}

}  // namespace lbm
