#include "solver/turning/turning_region.hpp"

#include "solver/base/parallel.hpp"

namespace lbm {
namespace {

/// Collective.
CellSet air_among(const Voxels& voxels, const CellSet& cells) {
  return CellSet(voxels.block.ranks.gather<RowRun>(voxels.own_active().overlap(cells).runs()));
}

/// A staircase that slides puts large forces on its links, which cancel only all round the axis. So a cell at
/// a resting part lies on the side of the seam where its wall lies.
CellSet at_walls_beyond_seam(const Voxels& voxels, const SweptBody& body, const CellSet& among) {
  const Lattice& lattice = voxels.block.lattice;
  const std::vector<Cell> cells = among.cells();
  return CellSet(parallel_collect<RowRun>(std::ssize(cells), [&](Index i, std::vector<RowRun>& found) {
    const std::optional<SurfacePoint> wall =
        voxels.surfaces().nearest(lattice.centre(cells[i]), overset::diagonal * lattice.cell_size,
                                  [](const SurfacePoint&) { return true; });
    if (wall && body.distance(wall->point, overset::rim) >= overset::rim)
      found.push_back(RowRun::of(cells[i]));
  }));
}

TurningRegion place_region(const Setup& setup, const Voxels& voxels, const std::vector<int>& parts,
                           const SweptBody& body) {
  const int level = voxels.level();
  const Grid grid = setup.grid(level);
  const CellSet air = air_among(voxels, body.cells_within(overset::farthest_donor));
  const CellSet hole = body.cells_within(overset::hole);
  const CellSet stepped = body.cells_within(overset::rim);
  const CellSet counted =
      stepped.without(at_walls_beyond_seam(voxels, body, stepped.without(hole).overlap(air)));
  const CellSet fringe = hole.grown(grid, 1).without(hole).grown(grid, 1).overlap(hole);
  const CellSet cells = stepped.grown(grid, 1).overlap(air);
  if (cells.empty()) {
    throw SetupError(
        "geometry." + setup.parts[parts.front()].name,
        "no air touches this part, so it has nothing to turn in. Move it, or remove its `spin`.");
  }
  // Its own faces lie beyond any link, unless they are the domain's.
  const Box box = cells.bounds().grown({1, 1, 1}).overlap(grid.box());
  return {parts,
          {level, counted.overlap(air), fringe.overlap(air), hole.without(fringe).overlap(air)},
          air.without(hole),
          find_round_walls(setup, voxels, parts, body),
          cells,
          {level, cells.without(counted), cells.without(stepped), {}},
          ancestors_of(box, level)};
}

Domain domain_of(const Domain& resting, const TurningRegion& region) {
  Domain domain = resting;
  domain.min = resting.lattice().bounds(region.window).min;
  domain.cells = region.window.size();
  for (int axis = 0; axis < 3; ++axis) {
    domain.periodic[axis] = resting.periodic[axis] && domain.cells[axis] == resting.cells[axis] &&
                            (region.walls.faces.contains(face_of(axis, -1)) || resting.cells[axis] == 1);
  }
  return domain;
}

/// A resting wall, as the turning grid sees it.
BoundaryCondition sliding_wall(BoundaryCondition wall, const Rotation& spin) {
  const Rotation own = wall.rotation.value_or(Rotation{{}, spin.axis, {}});
  wall.rotation = {spin.centre, spin.axis,
                   weighted_sum(dot(own.axis, spin.axis) > 0 ? 1 : -1, own.speed, -1, spin.speed)};
  return wall;
}

/// The boundaries of the turning grid, each on one surface but for those of the turning parts.
class BoundaryCopier {
 public:
  BoundaryCopier(const Setup& resting, const TurningRegion& region, Setup& turning)
      : resting_(resting), region_(region), turning_(turning) {}

  void add_turning_walls() const {
    for (int index = 0; index < std::ssize(resting_.boundaries); ++index) {
      BoundaryCondition wall = resting_.boundaries[index];
      wall.faces.clear();
      std::erase_if(wall.parts,
                    [&](const PartPlace& at) { return std::ranges::count(region_.parts, at.part) == 0; });
      if (!wall.parts.empty()) add(std::move(wall), index);
    }
  }

  void add_slip_faces() const {
    for (const Index face : region_.walls.faces) {
      if (resting_.grid().sides[face] == Side::mirror)
        add({.type = BoundaryType::slip, .faces = {static_cast<int>(face)}}, Patches::no_boundary);
    }
  }

  void add_round_walls(const Patches& patches, const std::vector<ScalarCondition>& conditions) const {
    for (const Index patch : region_.walls.patches) {
      const auto [surface, index, role] = patches[static_cast<int>(patch)];
      BoundaryCondition wall =
          index == Patches::no_boundary
              ? BoundaryCondition{.faces = {surface}, .parts = {{surface - face_count, ""}}}
              : resting_.boundaries[index];
      std::erase_if(wall.faces, [own = surface](int face) { return face != own || face >= face_count; });
      std::erase_if(wall.parts, [own = surface](const PartPlace& at) {
        return at.part < 0 || surface_of_part(at.part) != own;
      });
      if (wall.heat && wall.heat->kind == WallHeat::Kind::power) {
        const ScalarCondition& whole = *std::ranges::find(conditions, patch, &ScalarCondition::patch);
        wall.heat = {WallHeat::Kind::heat_flux,
                     weighted_sum(whole.area > 0 ? whole.share / whole.area : 0, wall.heat->value, 0, {})};
      }
      add(sliding_wall(std::move(wall), resting_.spin_of(region_.parts.front())), index);
    }
  }

 private:
  void add(BoundaryCondition boundary, int origin) const {
    turning_.boundaries.push_back(std::move(boundary));
    turning_.turning_frame.value().resting_boundaries.push_back(origin);
  }

  const Setup& resting_;
  const TurningRegion& region_;
  Setup& turning_;
};

}  // namespace

std::vector<TurningRegion> place_turning_regions(const Setup& setup, const VoxelLevels& levels) {
  const std::vector<std::vector<int>> groups = spinning_groups(setup);
  std::vector<TurningRegion> regions;
  for (const std::vector<int>& parts : groups) {
    const int level = turning_level(setup, parts);
    const SweptBody body(setup, parts, level);
    for (const std::vector<int>& others : groups) {
      if (others != parts) refuse_contact(setup, level, parts, body, others);
    }
    regions.push_back(place_region(setup, levels[level], parts, body));
  }
  return regions;
}

Setup turning_setup(const Setup& setup, const Patches& patches, const TurningRegion& region,
                    const std::vector<ScalarCondition>& conditions) {
  const Cell shift = Cell{} - region.origin(setup.domain);
  const auto& [level, foreign, fringe, idle] = region.turning_overlap;
  Setup turning{.fluid = setup.fluid,
                .domain = domain_of(setup.domain, region),
                .heat = setup.heat,
                .scalars = setup.scalars,
                .time = setup.time,
                .precision = setup.precision,
                .layout = setup.layout,
                .models_walls = setup.models_walls,
                .follows_air = setup.follows_air,
                .turning_frame = TurningFrame{region.parts.front(),
                                              region.cells.shifted(shift),
                                              {level, foreign.shifted(shift), fringe.shifted(shift), {}},
                                              keeps_pockets(setup)}};
  if (turning.heat) turning.heat = {turning.heat->gravity, turning.heat->expansion};
  for (int coarser = 0; coarser < level; ++coarser)
    turning.covered_cells.emplace_back(turning.grid(coarser).box());
  // Parts keep their numbers.
  for (int part = 0; part < std::ssize(setup.parts); ++part) {
    const bool is_round = std::ranges::any_of(region.walls.patches, [&](Index patch) {
      return patches[static_cast<int>(patch)].surface == surface_of_part(part);
    });
    const bool turns = std::ranges::count(region.parts, part) > 0;
    turning.parts.push_back(is_round || turns ? setup.parts[part] : Part{setup.parts[part].name});
  }
  const BoundaryCopier copier(setup, region, turning);
  copier.add_turning_walls();
  copier.add_slip_faces();
  copier.add_round_walls(patches, conditions);
  return turning;
}

}  // namespace lbm
