#pragma once

#include "kernels/grid/field.hpp"
#include "solver/geometry/air.hpp"
#include "solver/geometry/sight.hpp"
#include "solver/grid/bricks.hpp"

namespace lbm {

struct MetWall {
  /// How far along the line, in multiples of its `way`.
  double share;
  Vec3 normal;
};

/// The parts, repaired, and the boundaries' shares of them and of the faces.
struct Geometry {
  /// A resting grid has no surface for a part that turns, unless that is to stand where it starts.
  enum class TurningParts : std::uint8_t { left_out, standing };

  explicit Geometry(const Setup& setup, TurningParts turning = TurningParts::left_out);

  /// Where a line first meets a part, within `reach` times `way`. It passes through open ends.
  std::optional<MetWall> first_wall(const Vec3& from, const Vec3& way, double reach = 1) const;

  SurfaceSet surfaces;
  Patches patches;
  /// For each part and triangle, whether the air passes. A part that is the volume of the air ends where the
  /// faces' boundaries take over.
  std::vector<std::vector<bool>> is_open_end;
  /// For each part, whether it is a sheet with a thickness, and so lies over a surface that is in the same
  /// place.
  std::vector<bool> lies_on_top;
};

/// The geometry as one block of one level sees it, ghosts included. It reaches under the finer levels, and
/// two cells out into the coarser one.
struct Voxels {
  Block block;
  std::shared_ptr<const Geometry> geometry;
  /// The cells that belong to the level, be they air or solid; and the air among those, which it steps.
  CellRuns uncovered, active;
  Bricks bricks;
  /// One for each of those that are stored, with no boundary cells marked. All but active cells count as
  /// solid.
  std::vector<CellGroup> groups;
  /// In the whole grid.
  Index active_cells;
  /// The links of air cells that parts cut. Every link from the block's own air to a solid cell is among
  /// them.
  Cuts cuts;
  Regions regions;
  std::vector<RegionType> region_types;
  bool is_one_of_several;

  int level() const { return block.lattice.level; }
  const SurfaceSet& surfaces() const { return geometry->surfaces; }
  const Patches& patches() const { return geometry->patches; }
  bool is_active(const Cell& cell) const {
    return !CellMask{groups.data()}.is_solid(bricks.map().offset(cell));
  }
  /// The rank's own active cells, in the whole grid.
  CellSet own_active() const;
  bool is_air(const Cell& cell) const {
    return is_active(cell) || (is_one_of_several && region_type_at(cell).is_air);
  }
  /// Whether a cut belongs to a cell that this rank steps.
  bool is_stepped(const Cut& cut) const {
    const Cell cell = block.grid.cell_at(cut.offset);
    return block.own.holds(cell) && is_active(cell);
  }
  /// Geometry numbers cells by Grid::offset, whether they are stored or not. This gives the offset on the
  /// device.
  Index stored_offset(Index number) const { return bricks.map().offset(block.grid.cell_at(number)); }
  const RegionType& region_type_at(const Cell& cell) const { return region_types[regions.region_at(cell)]; }
  /// Whether air could pass along a link, as far as the parts are concerned.
  bool is_open(const Cell& cell, int direction) const {
    return is_air(cell) && !contains(cuts.directions_at(block.grid.offset(cell)), direction);
  }
  /// Whether open links along the axes lead to where a diagonal link does.
  bool has_way_round(const Cell& cell, int direction) const;
};

/// From coarse to fine.
using VoxelLevels = std::vector<Voxels>;

/// On all ranks, in cells of the coarsest level.
double air_cells_in(const VoxelLevels& levels);
/// On all ranks, whatever their size.
double active_cells_in(const VoxelLevels& levels);

/// Where a part or a closed face cuts a link of an air cell.
Hit hit_along(const Voxels& voxels, const Cell& cell, int direction);

/// The air cells that a point can see. The block must own its nearest cell.
PointStencil visible_air(const Voxels& voxels, const Vec3& point, double slack = on_surface);

/// The same, of the cells that the level steps. Next to another level it extrapolates from those.
PointStencil visible_active(const Voxels& voxels, const Vec3& point);

/// Collective. The setup must outlive the result. Throws a SetupError if no air is left, or if a file's part
/// misses the domain.
VoxelLevels voxelize(const Setup& setup, const std::shared_ptr<const Geometry>& geometry,
                     const Block& coarsest, Diagnostics& diagnostics);

}  // namespace lbm
