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

Staircase staircase_of_zone(const Grid& grid, const Zone& zone, const ZoneCells& placed) {
  Staircase staircase{zone.name, Staircase::Kind::zone, {}, placed.volume};
  std::vector<Cell>& cells = staircase.cells;
  for (const ZoneCell& passed : placed.passage) cells.push_back(passed.cell);
  const auto is_before = [&](const Cell& a, const Cell& b) { return grid.offset(a) < grid.offset(b); };
  std::sort(cells.begin(), cells.end(), is_before);
  cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
  for (const Cell& cell : cells) {
    for (int face = 0; face < face_count; ++face) {
      Cell beside = cell;
      beside[face_axis(face)] += face_sign(face);
      if (!grid.holds(beside) || !std::binary_search(cells.begin(), cells.end(), beside, is_before))
        staircase.sides.push_back({beside, face_of(face_axis(face), -face_sign(face))});
    }
  }
  return staircase;
}

}  // namespace

std::vector<Staircase> find_staircases(const Plan& plan) {
  const Setup& setup = plan.setup();
  const Grid& grid = plan.block().grid;
  std::vector<Staircase> all = owners_of_sides(setup);
  const LinkList list = list_links(plan.voxels());
  for (const BoundaryCell& cell : list.cells) {
    for (int face = 0; face < face_count; ++face) {
      if (!contains(cell.cut, outward(face))) continue;
      const CutLink& link = list.links[cell.link_among(bit(outward(face)))];
      const Patches::Patch& patch = plan.voxels().patches()[link.patch];
      const int owner =
          patch.boundary == Patches::no_boundary ? patch.surface : setup.surface_count() + patch.boundary;
      all[owner].sides.push_back({grid.cell_at(cell.offset), face});
    }
  }
  const std::vector<ZoneCells> zones = place_zones(setup, plan.voxels());
  for (std::size_t zone = 0; zone < zones.size(); ++zone)
    all.push_back(staircase_of_zone(grid, setup.zones[zone], zones[zone]));
  std::erase_if(all, [](const Staircase& staircase) { return staircase.sides.empty(); });
  return all;
}

std::array<Vec3, 4> corners_of(const CellSide& side) {
  const int axis = face_axis(side.face);
  const Vec3 centre = to_vec3(side.cell) + 0.5 * link_vector(outward(side.face));
  const Vec3 u = 0.5 * link_vector(along((axis + 1) % 3, 1));
  const Vec3 v = 0.5 * link_vector(along((axis + 2) % 3, -face_sign(side.face)));
  return {centre - u - v, centre + u - v, centre + u + v, centre - u + v};
}

}  // namespace lbm
