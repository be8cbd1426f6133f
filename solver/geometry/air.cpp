#include "solver/geometry/air.hpp"

#include <fmt/core.h>

#include "solver/face_cells.hpp"
#include "solver/geometry/disjoint_sets.hpp"
#include "solver/geometry/sight.hpp"
#include "solver/parallel.hpp"
#include "solver/text.hpp"

namespace lbm {
namespace {

/// Takes the air out of closed shells, and out of lone cells, whose centre is on a surface or in a crack.
std::vector<Filling> exclude_solids(const Setup& setup, const std::vector<Shells>& shells, const Cuts& cuts,
                                    const Regions& regions) {
  const Grid grid = setup.grid();
  std::vector<Filling> fillings(regions.count(), {.is_air = true});
  for (const Cut& cut : cuts.all()) {
    const Index region = regions.region_at(grid.cell_at(cut.offset));
    fillings[region] = {regions.cell_count(region) > 1, cut.part};
  }
  for (int part = 0; part < std::ssize(shells); ++part) {
    for (const Shell& shell : shells[part].closed) {
      if (setup.domain.air_at && shell.encloses(*setup.domain.air_at)) continue;
      parallel_for(regions.count(), [&](Index region) {
        if (fillings[region].is_air && shell.encloses(setup.domain.centre(regions.first_cell(region)))) {
          fillings[region] = {false, part};
        }
      });
    }
  }
  return fillings;
}

DisjointSets join_across_periodic_faces(const Grid& grid, const Cuts& cuts, const Regions& regions,
                                        const std::vector<Filling>& fillings) {
  DisjointSets sets(regions.count());
  for (int axis = 0; axis < 3; ++axis) {
    const int face = face_of(axis, 1);
    if (grid.sides[face] != Side::periodic) continue;
    for_cells_at_face(grid, face, [&](const Cell& cell) {
      if (contains(cuts.directions_at(grid.offset(cell)), outward(face))) return;
      const Index here = regions.region_at(cell);
      const Index there = regions.region_at(grid.follow(cell, outward(face)).cell);
      if (fillings[here].is_air && fillings[there].is_air) sets.join(here, there);
    });
  }
  return sets;
}

Index region_of_air_at(const Setup& setup, const Vec3& point, const Cuts& cuts, const Regions& regions,
                       const std::vector<Filling>& fillings) {
  const auto neighbours = visible_neighbours(
      setup, cuts, point, [&](const Cell& cell) { return fillings[regions.region_at(cell)].is_air; });
  if (neighbours.empty()) {
    throw SetupError("domain.air_at", fmt::format("{} lies in a space narrower than a cell. Move it into the "
                                                  "open air, or take smaller cells.",
                                                  point_text(point)));
  }
  const auto nearest = std::max_element(neighbours.begin(), neighbours.end(),
                                        [](const auto& a, const auto& b) { return a.weight < b.weight; });
  return regions.region_at(nearest->cell);
}

}  // namespace

std::vector<Filling> fill_regions(const Setup& setup, const std::vector<Shells>& shells, const Cuts& cuts,
                                  const Regions& regions) {
  const Grid grid = setup.grid();
  std::vector<Filling> fillings = exclude_solids(setup, shells, cuts, regions);
  DisjointSets sets = join_across_periodic_faces(grid, cuts, regions, fillings);

  std::vector<bool> is_source(regions.count());
  bool has_source = false;
  if (setup.domain.air_at) {
    is_source[sets.find(region_of_air_at(setup, *setup.domain.air_at, cuts, regions, fillings))] = true;
    has_source = true;
  }
  for (int face = 0; face < face_count && !setup.domain.air_at; ++face) {
    const BoundaryCondition* boundary = setup.boundary_at(face);
    if (boundary == nullptr || boundary->type != BoundaryType::inlet) continue;
    has_source = true;
    for_cells_at_face(grid, face, [&](const Cell& cell) {
      if (contains(cuts.directions_at(grid.offset(cell)), outward(face))) return;
      is_source[sets.find(regions.region_at(cell))] = true;
    });
  }
  for (Index region = 0; region < regions.count(); ++region) {
    fillings[region].body = sets.find(region);
    if (has_source && !is_source[fillings[region].body]) fillings[region].is_air = false;
  }
  return fillings;
}

}  // namespace lbm
