#include "solver/turning/overlap_cells.hpp"

#include "solver/base/parallel.hpp"
#include "solver/geometry/swept_body.hpp"

namespace lbm {
namespace {

std::vector<Cell> air_cells_among(const Voxels& voxels, const CellSet& cells) {
  std::vector<Cell> found;
  for_air_among(voxels, cells, [&](const Cell& cell) { found.push_back(cell); });
  return found;
}

Triple<std::int8_t> away_from_resting_wall(const Setup& setup, const Voxels& voxels, const Vec3& point) {
  const std::optional<SurfacePoint> wall =
      voxels.surfaces().nearest(point, overset::diagonal * voxels.block.lattice.cell_size,
                                [&](const SurfacePoint& near) { return !setup.parts[near.part].spin; });
  Triple<std::int8_t> away{};
  for (int axis = 0; axis < 3 && wall && wall->distance > 0; ++axis)
    away[axis] = static_cast<std::int8_t>(std::lround(100 * (point - wall->point)[axis] / wall->distance));
  return away;
}

}  // namespace

void for_air_among(const Voxels& voxels, const CellSet& cells,
                   const std::function<void(const Cell&)>& visit) {
  const Block& block = voxels.block;
  block.stored_among(cells).overlap(voxels.active).for_runs_in(block.grid.box(), [&](Cell cell, int count) {
    for (const int end = cell[0] + count; cell[0] < end; ++cell[0]) visit(cell);
  });
}

std::vector<Index> own_offsets(const Voxels& voxels, const CellSet& cells) {
  std::vector<Index> offsets;
  for_air_among(voxels, cells, [&](const Cell& cell) {
    if (voxels.block.own.holds(cell)) offsets.push_back(voxels.bricks.map().offset(cell));
  });
  return offsets;
}

std::vector<Receiver> list_receivers(const Setup& setup, const Voxels& voxels, const CellSet& cells,
                                     const Vec3& centre) {
  const Block& block = voxels.block;
  const std::vector<Cell> air = air_cells_among(voxels, cells);
  std::vector<Receiver> receivers(air.size());
  parallel_for(std::ssize(air), [&](Index i) {
    receivers[i] = {voxels.bricks.map().offset(air[i]), to_floats(to_vec3(block.to_whole(air[i])) - centre),
                    away_from_resting_wall(setup, voxels, block.centre(air[i])), block.own.holds(air[i])};
  });
  return receivers;
}

std::vector<SeamCell> list_seam(const Voxels& voxels, const Overlap& overlap) {
  const Block& block = voxels.block;
  const CellRuns foreign = block.stored_among(overlap.foreign);
  const std::vector<Cell> near =
      air_cells_among(voxels, overlap.foreign.without(overlap.idle).grown(block.whole, 1));
  return parallel_collect<SeamCell>(std::ssize(near), [&](Index n, std::vector<SeamCell>& seam) {
    const Cell& cell = near[n];
    if (!block.own.holds(cell)) return;
    const bool is_foreign = foreign.holds(cell);
    const Directions cut = voxels.cuts.directions_at(block.grid.offset(cell));
    Directions crossing = 0;
    for (int i = 0; i < direction_count; ++i) {
      const Arrival other = block.grid.follow(cell, i);
      if (other.survives && voxels.is_active(other.cell) && foreign.holds(other.cell) != is_foreign)
        crossing |= bit(i) & ~cut;
    }
    if (crossing != 0) seam.push_back({voxels.bricks.map().offset(cell), crossing, is_foreign ? 1 : -1});
  });
}

}  // namespace lbm
