#pragma once

#include "kernels/field.hpp"
#include "solver/geometry/air.hpp"
#include "solver/geometry/sight.hpp"

namespace lbm {

struct MetWall {
  /// How far along the line, in multiples of its `way`.
  double share;
  Vec3 normal;
};

/// The parts, repaired, and the boundaries' shares of them and of the faces.
struct Scenery {
  explicit Scenery(const Setup& setup);

  /// Where a line first meets a part, within `reach` times `way`. It passes through open ends.
  std::optional<MetWall> first_wall(const Vec3& from, const Vec3& way, double reach = 1) const;

  std::vector<Surface> surfaces;
  Patches patches;
  /// For each part and triangle, whether the air passes. A part that is the volume of the air ends where the
  /// faces' boundaries take over.
  std::vector<std::vector<bool>> is_open_end;
};

/// The geometry as one block sees it, ghosts included.
struct Voxels {
  Block block;
  std::unique_ptr<const Scenery> scenery;
  /// With no boundary cells marked.
  std::vector<CellGroup> groups;
  /// In the whole grid.
  Index air_cells;
  /// The links of air cells that parts cut. Every link from the block's own air to a solid cell is among
  /// them.
  Cuts cuts;
  Regions regions;
  std::vector<Filling> fillings;

  const std::vector<Surface>& surfaces() const { return scenery->surfaces; }
  const Patches& patches() const { return scenery->patches; }
  CellMask mask() const { return {groups.data()}; }
  bool is_air(const Cell& cell) const { return !mask().is_solid(block.grid.offset(cell)); }
  const Filling& filling_at(const Cell& cell) const { return fillings[regions.region_at(cell)]; }
  /// Whether air could pass along a link, as far as the parts are concerned.
  bool is_open(const Cell& cell, int direction) const {
    return is_air(cell) && !contains(cuts.directions_at(block.grid.offset(cell)), direction);
  }
  /// Whether open links along the axes lead to where a diagonal link does.
  bool has_way_round(const Cell& cell, int direction) const;
};

/// Where a part or a closed face cuts a link of an air cell.
Hit hit_along(const Voxels& voxels, const Cell& cell, int direction);

/// The air cells that a point can see. The block must own its nearest cell.
std::vector<Neighbour> visible_air(const Setup& setup, const Voxels& voxels, const Vec3& point,
                                   double slack = on_surface);

/// Collective. The setup must outlive the result. Throws a SetupError if no air is left, or if a file's part
/// misses the domain.
Voxels voxelize(const Setup& setup, const Block& block, Remarks& remarks);

}  // namespace lbm
