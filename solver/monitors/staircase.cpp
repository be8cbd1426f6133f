#include "solver/monitors/staircase.hpp"

namespace lbm {
namespace {

/// Empty, and one for each surface and then for each boundary.
std::vector<Staircase> owners_of_sides(const Setup& setup) {
  using enum Staircase::Kind;
  std::vector<Staircase> owners;
  for (int surface = 0; surface < setup.surface_count(); ++surface)
    owners.push_back({setup.surface_name(surface), surface < face_count ? face : part});
  for (const BoundaryCondition& boundary : setup.boundaries) {
    constexpr std::array kinds{wall, inlet, outlet, face, opening};
    owners.push_back({boundary.name, kinds[static_cast<std::size_t>(boundary.type)]});
  }
  return owners;
}

void for_sides(const Voxels& voxels,
               const std::function<void(const Patches::Patch&, const CellSide&)>& visit) {
  const LinkList list = list_links(voxels);
  for (const BoundaryCell& cell : list.cells) {
    for (int face = 0; face < face_count; ++face) {
      if (!contains(cell.cut, outward(face))) continue;
      visit(voxels.patches()[list.links[cell.link_along(outward(face))].patch],
            {voxels.block.origin + voxels.block.grid.cell_at(cell.offset), face, voxels.level()});
    }
  }
}

/// As seen from the cells round them.
void add_outer_sides(const CellSet& cells, int level, std::vector<CellSide>& sides) {
  for (int face = 0; face < face_count; ++face) {
    Cell way{};
    way[face_axis(face)] = face_sign(face);
    for (const Cell& beside : cells.shifted(way).without(cells).cells())
      sides.push_back({beside, face ^ 1, level});
  }
}

void add_zone_cells(const Block& block, const ZoneCells& placed, Staircase& staircase) {
  std::vector<RowRun> runs;
  const auto add = [&](const Cell& cell) { runs.push_back(RowRun::of(block.origin + cell)); };
  std::ranges::for_each(placed.volume.cells, add);
  for (const ZoneCell& passed : placed.passage) add(passed.cell);
  add_outer_sides(staircase.cells.emplace_back(std::move(runs)), block.lattice.level, staircase.sides);
}

}  // namespace

std::vector<Staircase> find_staircases(const Plan& plan) {
  const Setup& setup = plan.setup();
  std::vector<Staircase> all = owners_of_sides(setup);
  for (const Voxels& voxels : plan.voxel_levels()) {
    for_sides(voxels, [&](const Patches::Patch& patch, const CellSide& side) {
      all[patch.boundary == Patches::no_boundary ? patch.surface : setup.surface_count() + patch.boundary]
          .sides.push_back(side);
    });
  }
  for (const TurningRegion& region : plan.turning_regions()) {
    const Plan turning(plan.setup_of(region), plan.device(), Ranks());
    for_sides(turning.voxel_levels().back(), [&](const Patches::Patch& patch, const CellSide& side) {
      if (patch.surface >= face_count && setup.parts[patch.surface - face_count].spin)
        all[patch.surface].sides.push_back({side.cell + region.origin(setup.domain), side.face, side.level});
    });
  }
  const std::vector<std::vector<ZoneCells>> zones = place_zones(setup, plan.voxel_levels());
  for (std::size_t zone = 0; zone < setup.zones.size(); ++zone) {
    all.push_back({setup.zones[zone].name, Staircase::Kind::zone});
    for (const Voxels& voxels : plan.voxel_levels())
      add_zone_cells(voxels.block, zones[voxels.level()][zone], all.back());
  }
  for (int level = 1; level < setup.level_count(); ++level) {
    all.push_back({std::to_string(level), Staircase::Kind::level});
    add_outer_sides(setup.covered_cells[level - 1], level - 1, all.back().sides);
  }
  std::erase_if(all, [](const Staircase& staircase) { return staircase.sides.empty(); });
  return all;
}

std::array<Vec3, 4> corners_of(const Domain& domain, const CellSide& side) {
  const int axis = face_axis(side.face);
  const Vec3 centre = to_vec3(side.cell) + 0.5 * link_vector(outward(side.face));
  const Vec3 u = 0.5 * link_vector(along((axis + 1) % 3, 1));
  const Vec3 v = 0.5 * link_vector(along((axis + 2) % 3, -face_sign(side.face)));
  std::array corners{centre - u - v, centre + u - v, centre + u + v, centre - u + v};
  const Cell ratio = domain.ratio(side.level);
  for (Vec3& corner : corners) {
    for (int a = 0; a < 3; ++a) corner[a] = (corner[a] + 0.5) / ratio[a] - 0.5;
  }
  return corners;
}

}  // namespace lbm
