#include "solver/geometry/air.hpp"

#include <map>

#include <fmt/format.h>

#include "solver/base/disjoint_sets.hpp"
#include "solver/base/parallel.hpp"
#include "solver/geometry/cut_finder.hpp"
#include "solver/geometry/region_borders.hpp"
#include "solver/geometry/sight.hpp"
#include "solver/grid/face_cells.hpp"

namespace lbm {
namespace {

Index first_number_on(const Domain& domain, int level) {
  return level == 0 ? 0
                    : first_number_on(domain, level - 1) + Box{{}, domain.lattice(level - 1).cells}.count();
}

/// The stages of filling one rank's regions. Each leaves all ranks with the same verdicts.
class RegionClassifier {
 public:
  RegionClassifier(const Setup& setup, std::span<const CutLevel> levels, const SurfaceSet& surfaces)
      : setup_(setup),
        levels_(levels),
        ranks_(levels.front().block.ranks),
        surfaces_(surfaces),
        count_(levels.back().first_region + levels.back().regions.count()),
        borders_(levels, surfaces),
        region_types_(count_) {}

  std::vector<RegionType> fill(const Patches& patches) {
    exclude_lone_cells();
    exclude_enclosed();
    // A turning grid gets only cells that the resting one has found to be air.
    if (!setup_.turning_frame) exclude_underground(patches);
    number_fluid_regions();
    if (!keeps_pockets(setup_)) exclude_unreached(patches);
    return std::move(region_types_);
  }

 private:
  static constexpr Index no_part = std::numeric_limits<int>::max();

  static bool is_cut(const CutLevel& level, const Cell& cell, int direction) {
    return contains(level.cuts.directions_at(level.block.grid.offset(cell)), direction);
  }

  const CutLevel& level_of(Index region) const {
    return *(std::ranges::upper_bound(levels_, region, {}, &CutLevel::first_region) - 1);
  }

  /// A lone cell has its centre on a surface or in a crack.
  void exclude_lone_cells() {
    std::vector<Index> parts(count_, no_part);
    std::vector<Index> is_lone;
    for (const CutLevel& level : levels_) {
      for (const Cut& cut : level.cuts.all()) {
        Index& part = parts[level.region_at(level.block.grid.cell_at(cut.offset))];
        part = std::min<Index>(part, cut.part);
      }
      for (Index own = 0; own < level.regions.count(); ++own) {
        const bool is_at_part = parts[level.first_region + own] != no_part;
        is_lone.push_back(
            !level.regions.is_known(own) || (is_at_part && level.regions.cell_count(own) == 1) ? 1 : 0);
      }
    }
    borders_.spread_least(parts);
    borders_.spread_least(is_lone);
    for (Index region = 0; region < count_; ++region) {
      region_types_[region] = {is_lone[region] == 0,
                               parts[region] == no_part ? 0 : static_cast<int>(parts[region])};
    }
  }

  /// By part, for those that have any.
  std::map<int, std::vector<int>> bodies_round(const Vec3& point) const {
    std::map<int, std::vector<int>> all;
    for (const int part : surfaces_.parts_round(point)) {
      if (std::vector<int> bodies = surfaces_[part].bodies_round(point); !bodies.empty())
        all[part] = std::move(bodies);
    }
    return all;
  }

  void exclude_enclosed() {
    std::vector<Index> enclosing(count_, no_part);
    is_outside_.resize(count_);
    // By part, the bodies that hold the air.
    std::map<int, std::vector<int>> hollows;
    if (const std::optional<Vec3>& air_at = setup_.domain.air_at) hollows = bodies_round(*air_at);
    parallel_for(count_, [&](Index region) {
      if (!region_types_[region].is_air) return;
      const CutLevel& level = level_of(region);
      const auto bodies =
          bodies_round(level.block.centre(level.regions.first_cell(region - level.first_region)));
      for (const auto& [part, own] : bodies) {
        const auto hollow = hollows.find(part);
        if (hollow == hollows.end() || !std::ranges::includes(hollow->second, own))
          enclosing[region] = std::min<Index>(enclosing[region], part);
      }
      is_outside_[region] = bodies == hollows ? 0 : 1;
    });
    borders_.spread_least(enclosing);
    for (Index region = 0; region < count_; ++region) {
      if (enclosing[region] != no_part) region_types_[region] = {false, static_cast<int>(enclosing[region])};
    }
  }

  using Reach = std::function<void(Index region)>;

  /// For each region, whether it is air that connects, within the domain, to one that `find` reaches.
  std::vector<bool> regions_with(const std::function<void(const Reach&)>& find) const {
    std::vector<Index> lacks(count_, 1);
    find([&](Index region) { lacks[region] = 0; });
    borders_.spread_least(lacks);
    std::vector<bool> has;
    for (Index region = 0; region < count_; ++region)
      has.push_back(lacks[region] == 0 && region_types_[region].is_air);
    return has;
  }

  std::vector<bool> regions_at_face(int face) const {
    return regions_with([&](const Reach& reach) {
      for (const CutLevel& level : levels_)
        for_cells_at_face(level.block, face, [&](const Cell& cell) { reach(level.region_at(cell)); });
    });
  }

  /// Those in which the case itself puts air: by `air_at`, or by a vent that has no air under the sky and
  /// covers no whole face.
  std::vector<bool> regions_in_use(const Patches& patches, const std::vector<bool>& is_under_sky) const {
    std::set<Index> outdoors;
    for_entries(patches, [&](Index region, int boundary) {
      if (is_under_sky[region]) outdoors.insert(boundary);
    });
    outdoors = ranks_.united(outdoors);
    return regions_with([&](const Reach& reach) {
      find_air_at(reach);
      for_entries(patches, [&](Index region, int index) {
        const BoundaryCondition& vent = setup_.boundaries[index];
        if (passes_air(vent) && (vent.within || !vent.parts.empty()) && !outdoors.contains(index))
          reach(region);
      });
    });
  }

  /// Those under a sheet that is rough or not level, as the partition of a duct seldom is.
  std::vector<bool> regions_under_rough_sheets() const {
    std::vector<bool> is_rough;
    for (int part = 0; part < surfaces_.count(); ++part)
      is_rough.push_back(surfaces_[part].bounds().size()[2] > flush_distance * setup_.domain.cell_size);
    for (const BoundaryCondition& wall : setup_.boundaries) {
      for (const PartPlace& place : wall.parts)
        is_rough[place.part] = is_rough[place.part] || wall.roughness_length > 0;
    }
    return regions_with([&](const Reach& reach) {
      for (const CutLevel& level : levels_) {
        for (const Cut& cut : level.cuts.all()) {
          if (cut.direction == along(2, 1) && is_rough[cut.part] &&
              surfaces_[cut.part].is_sheet(cut.triangle))
            reach(level.region_at(level.block.grid.cell_at(cut.offset)));
        }
      }
    });
  }

  /// Whether a periodic side leads from a region of the first kind to one of the second.
  bool are_joined_across_sides(const std::vector<bool>& first, const std::vector<bool>& second) const {
    bool are_joined = false;
    for_periodic_links(
        [&](Index here, Index there) { are_joined = are_joined || (first[here] && second[there]); });
    return ranks_.any(are_joined);
  }

  /// Terrain reaches the domain's sides, and parts the air on z_min from the air at z_max. So may a partition
  /// in a duct. It is terrain under a wind profile, where its two ends do not meet across a periodic side,
  /// and if it is a rough sheet under an open top.
  void exclude_underground(const Patches& patches) {
    constexpr int bottom = face_of(2, -1);
    constexpr int top = face_of(2, 1);
    const auto type_at = [&](int face) {
      const BoundaryCondition* boundary = setup_.boundary_at(face);
      return boundary == nullptr ? BoundaryType::wall : boundary->type;
    };
    const bool has_wind = std::ranges::any_of(setup_.boundaries, &BoundaryCondition::has_profile);
    if (surfaces_.count() == 0 || setup_.domain.periodic[2] ||
        (type_at(bottom) != BoundaryType::wall && !has_wind))
      return;
    const std::vector<bool> is_under_sky = regions_at_face(top);
    if (!ranks_.any(std::ranges::count(is_under_sky, true) > 0)) return;

    const std::vector<bool> is_under_sheet = regions_under_rough_sheets();
    const std::vector<bool> is_in_use = regions_in_use(patches, is_under_sky);
    const std::array is_at_side{regions_at_face(0), regions_at_face(1), regions_at_face(2),
                                regions_at_face(3)};
    std::vector<bool> is_below = regions_at_face(bottom);
    for (Index region = 0; region < count_; ++region) {
      const auto sides =
          std::ranges::count_if(is_at_side, [&](const std::vector<bool>& at) { return at[region]; });
      // A niche in a solid may lie across a periodic side, but does not reach all four.
      const bool is_covered = has_wind || is_under_sheet[region] || sides == std::ssize(is_at_side);
      is_below[region] =
          is_below[region] && sides > 0 && is_covered && !is_under_sky[region] && !is_in_use[region];
    }
    const bool is_site = has_wind || are_joined_across_sides(is_below, is_under_sky);
    for (Index region = 0; region < count_; ++region) {
      if (is_below[region] && (is_site || (is_under_sheet[region] && type_at(top) != BoundaryType::wall)))
        region_types_[region] = {.part = region_types_[region].part, .is_underground = true};
    }
  }

  /// Calls `visit` with the regions at the two ends of each open link along an axis through a periodic face.
  void for_periodic_links(const std::function<void(Index, Index)>& visit) const {
    for (const CutLevel& level : levels_) {
      for (int face = 0; face < face_count; ++face) {
        if (level.block.whole.sides[face] != Side::periodic) continue;
        for_cells_at_face(level.block, face, [&](const Cell& cell) {
          if (!is_cut(level, cell, outward(face)))
            visit(level.region_at(cell), level.region_at(level.block.grid.follow(cell, outward(face)).cell));
        });
      }
    }
  }

  /// Joins the air across periodic faces.
  void number_fluid_regions() {
    DisjointSets sets(count_);
    for_periodic_links([&](Index here, Index there) {
      if (region_types_[here].is_air && region_types_[there].is_air) sets.join(here, there);
    });
    std::vector<Index> first_cells(count_, std::numeric_limits<Index>::max());
    for (Index region = 0; region < count_; ++region) {
      Index& first = first_cells[representatives_.emplace_back(sets.find(region))];
      const auto& [block, cuts, regions, first_region] = level_of(region);
      first = std::min(
          first, first_number_on(setup_.domain, block.lattice.level) +
                     block.whole.box().number(block.to_whole(regions.first_cell(region - first_region))));
    }
    borders_.spread_least(first_cells, representatives_);
    for (Index region = 0; region < count_; ++region) {
      region_types_[region].fluid_region = first_cells[representatives_[region]];
    }
  }

  void exclude_unreached(const Patches& patches) {
    std::vector<Index> is_unreached(count_, 1);
    const auto reach = [&](Index region) { is_unreached[representatives_[region]] = 0; };
    if (setup_.turning_frame) {
      find_resting_air(*setup_.turning_frame, reach);
    } else if (setup_.domain.air_at) {
      find_air_at(reach);
    } else {
      for_entries(patches, [&](Index region, int boundary) {
        if (lets_air_in(setup_.boundaries[boundary])) reach(region);
      });
    }
    borders_.spread_least(is_unreached, representatives_);
    for (Index region = 0; region < count_; ++region) {
      RegionType& filling = region_types_[region];
      if (is_unreached[representatives_[region]] == 0) continue;
      filling.is_pocket = filling.is_air && is_outside_[region] == 0;
      filling.is_air = false;
    }
  }

  /// What the turning grid has of the air that the case names.
  void find_resting_air(const TurningFrame& frame, const Reach& reach) const {
    const CutLevel& level = levels_.back();
    std::set<Index> at_fringe;
    for (const Cell& cell : frame.overlap.fringe.cells())
      at_fringe.insert(representatives_[level.region_at(cell)]);
    std::ranges::for_each(at_fringe, reach);
    const std::optional<Vec3>& air_at = setup_.domain.air_at;
    const Lattice& lattice = level.block.lattice;
    if (!air_at || !lattice.bounds().contains(*air_at) || !frame.cells.holds(lattice.nearest_cell(*air_at)))
      return;
    find_air_at([&](Index region) {
      reach(region);
      if (at_fringe.empty() || at_fringe.contains(representatives_[region])) return;
      throw SetupError(
          "domain.air_at",
          fmt::format("this lies in a space that {} seals. Add a resting part that fills the domain "
                      "round it, to within 3 cells; or move the point into the air outside.",
                      setup_.parts[frame.part].name));
    });
  }

  void find_air_at(const Reach& reach) const {
    const std::optional<Vec3>& air_at = setup_.domain.air_at;
    if (!air_at) return;
    const CutLevel& level = levels_[setup_.level_at(*air_at)];
    if (level.block.own_in_whole().holds(level.block.lattice.nearest_cell(*air_at)))
      reach(level.region_at(air_cell_at(level, *air_at)));
  }

  /// Calls `visit(region, boundary)` where a boundary lies at one of the rank's own cells.
  void for_entries(const Patches& patches, const std::function<void(Index, int)>& visit) const {
    for (const CutLevel& level : levels_) {
      const Block& block = level.block;
      const auto try_hit = [&](const Cell& cell, const Hit& hit) {
        const int boundary = patches[patches.patch_at(hit)].boundary;
        if (boundary != Patches::no_boundary) visit(level.region_at(cell), boundary);
      };
      for (int face = 0; face < face_count; ++face) {
        if (!patches.is_claimed(face)) continue;
        for_cells_at_face(block, face, [&](const Cell& cell) {
          if (!is_cut(level, cell, outward(face)))
            try_hit(cell, patches.hit_at_face(block, cell, outward(face), face));
        });
      }
      for (const Cut& cut : level.cuts.all()) {
        if (moving_axes(cut.direction) != 1 || !patches.is_claimed(surface_of_part(cut.part))) continue;
        const Cell cell = block.grid.cell_at(cut.offset);
        if (block.own.holds(cell) && region_types_[level.region_at(cell)].is_air)
          try_hit(cell, patches.hit_of(block, cut));
      }
    }
  }

  Cell air_cell_at(const CutLevel& level, const Vec3& point) const {
    const PointStencil stencil = visible_neighbours(level.block, surfaces_, point, [&](const Cell& cell) {
      return region_types_[level.region_at(cell)].is_air;
    });
    if (stencil.empty()) {
      throw SetupError("domain.air_at",
                       fmt::format("{} lies in a space narrower than a cell. Move it into the "
                                   "open air, or take smaller cells.",
                                   setup_.domain.place_text(point)));
    }
    Neighbour nearest{};
    stencil.for_neighbours(level.block.grid, [&](const Neighbour& neighbour) {
      if (neighbour.weight > nearest.weight) nearest = neighbour;
    });
    return nearest.cell;
  }

  const Setup& setup_;
  std::span<const CutLevel> levels_;
  const Ranks& ranks_;
  const SurfaceSet& surfaces_;
  Index count_;
  RegionBorders borders_;
  std::vector<RegionType> region_types_;
  /// For each region, whether it lies outside a body that holds the air.
  std::vector<char> is_outside_;
  /// For each region, the first in this block that is of the same body.
  std::vector<Index> representatives_;
};

}  // namespace

std::vector<RegionType> classify_regions(const Setup& setup, std::span<const CutLevel> levels,
                                         const SurfaceSet& surfaces, const Patches& patches) {
  return RegionClassifier(setup, levels, surfaces).fill(patches);
}

bool keeps_pockets(const Setup& setup) {
  return setup.turning_frame ? setup.turning_frame->keeps_pockets
                             : !setup.domain.air_at && std::ranges::none_of(setup.boundaries, lets_air_in);
}

Vec3 place_of_region(const Domain& domain, Index fluid_region) {
  int level = 0;
  while (first_number_on(domain, level + 1) <= fluid_region) ++level;
  const Lattice lattice = domain.lattice(level);
  return lattice.centre(Box{{}, lattice.cells}.cell(fluid_region - first_number_on(domain, level)));
}

}  // namespace lbm
