#include "solver/scalars/conditions.hpp"

#include <algorithm>

#include "solver/base/cell_lists.hpp"
#include "solver/grid/face_cells.hpp"
#include "solver/ranks/exact_total.hpp"

namespace lbm {
namespace {

bool has_particles(const Setup& setup) {
  return std::ranges::any_of(setup.scalars, [](const Scalar& each) { return each.particle.has_value(); });
}

/// By the numbers of a level's cells: how much of each face is open to another level.
std::map<Index, std::array<float, face_count>> open_shares(const Voxels& voxels,
                                                           std::span<const InterfaceFaceList> interfaces) {
  std::map<Index, std::array<float, face_count>> open;
  const auto add = [&](const InterfaceFaceList::Cells& cells, int children) {
    for (std::size_t i = 0; i < cells.offsets.size(); ++i) {
      auto& shares = open[voxels.block.grid.offset(voxels.bricks.map().cell_at(cells.offsets[i]))];
      // Half of a cell's children lie at each face.
      for (Index n = cells.starts[i]; n < cells.starts[i + 1]; ++n)
        shares[cells.faces[n].face] += 2 / static_cast<float>(children);
    }
  };
  const int level = voxels.level();
  if (level < std::ssize(interfaces)) add(interfaces[level].coarse, interfaces[level].children);
  if (level > 0) add(interfaces[level - 1].fine, 2);
  return open;
}

class ConditionFinder {
 public:
  ConditionFinder(const Setup& setup, const Voxels& voxels, const WallCoupling& coupling)
      : setup_(setup),
        voxels_(voxels),
        block_(voxels.block),
        condition_of_patch_(voxels.patches().count(), -1) {
    const Patches& patches = voxels.patches();
    std::vector<ScalarCondition>& all = conditions_.all;
    for (int surface = 0; surface < setup.surface_count(); ++surface) {
      if (has_particles(setup) || coupling.couples(surface))
        all.push_back(
            {.name = setup.surface_name(surface), .patch = surface, .is_coupled = coupling.couples(surface)});
    }
    if (std::ranges::any_of(setup.scalars, [](const Scalar& each) { return each.decay_rate > 0; }))
      all.push_back({"decay in the air"});
    for (int index = 0; index < std::ssize(setup.boundaries); ++index) {
      const BoundaryCondition& boundary = setup.boundaries[index];
      if (passes_air(boundary)) all.push_back({boundary.name, index});
      for (const int patch : patches.of_boundary(index)) {
        if (boundary.heat || coupling.couples(patch) || (has_particles(setup) && !passes_air(boundary)))
          all.push_back({boundary.name, index, patch, -1, coupling.couples(patch)});
      }
    }
    for (int index = 0; index < std::ssize(setup.zones); ++index) {
      const Zone& zone = setup.zones[index];
      if (!zone.sources.empty() || !zone.removes.empty()) all.push_back({.name = zone.name, .zone = index});
    }
    std::stable_sort(all.begin(), all.end(),
                     [](const ScalarCondition& a, const ScalarCondition& b) { return a.name < b.name; });
    for (int number = 0; number < std::ssize(all); ++number) {
      const ScalarCondition& condition = all[number];
      if (condition.patch >= 0) {
        condition_of_patch_[condition.patch] = number;
      } else if (condition.boundary >= 0) {
        for (const int patch : patches.of_boundary(condition.boundary)) condition_of_patch_[patch] = number;
      }
    }
  }

  void add_cell(const BoundaryCell& entry, const std::vector<CutLink>& links) {
    const Cell cell = block_.grid.cell_at(entry.offset);
    std::map<int, Directions> ports;
    Index number = entry.first_link;
    for (int i = 0; i < direction_count; ++i) {
      if (!contains(entry.cut, i)) continue;
      const CutLink& link = links[number++];
      const int condition = condition_of_patch_[link.patch];
      if (condition >= 0 && conditions_.all[condition].patch < 0) ports[condition] |= bit(i);
      // With heat, each part and each named wall has its temperature measured.
      const bool is_wall =
          condition >= 0 ? conditions_.all[condition].patch >= 0 : setup_.heat && link.patch >= face_count;
      if (is_wall && moving_axes(i) == 1) add_wall(cell, i, link, condition);
    }
    for (const auto& [condition, directions] : ports) {
      int straight = 0;
      for (int i = 0; i < direction_count; ++i) {
        if (contains(directions, i) &&
            (!contains(directions, straight) || moving_axes(i) < moving_axes(straight)))
          straight = i;
      }
      add(cell, hit_along(voxels_, cell, straight).point,
          {.kind = SiteKind::open_face,
           .is_vent = (directions & entry.outlet) != 0,
           .condition = condition,
           .links = directions,
           .port_cell = static_cast<int>(conditions_.port_cells.size())});
    }
    if (!ports.empty()) conditions_.port_cells.push_back(entry);
  }

  void add_slip_faces() {
    const Patches& patches = voxels_.patches();
    for (std::uint8_t face = 0; face < face_count; ++face) {
      if (block_.whole.sides[face] != Side::mirror || condition_of_patch_[face] < 0) continue;
      for_cells_at_face(block_, face, [&](const Cell& cell) {
        if (!voxels_.is_active(cell) || !voxels_.is_open(cell, outward(face))) return;
        const Hit hit = patches.hit_at_face(block_, cell, outward(face), face);
        add(cell, hit.point,
            {.kind = SiteKind::landing,
             .face = face,
             .condition = condition_of_patch_[patches.patch_at(hit)],
             .weight = 1});
      });
    }
  }

  /// The nearest wall takes what falls onto the closed share of a face towards another level. Comes after the
  /// walls.
  void add_closed_interfaces(const LinkList& links, std::span<const InterfaceFaceList> interfaces) {
    if (interfaces.empty() || !has_particles(setup_)) return;
    std::map<Index, std::array<float, face_count>> open = open_shares(voxels_, interfaces);
    for (const BoundaryCell& entry : links.cells) {
      std::array<float, face_count>& shares = open[entry.offset];
      for (int face = 0; face < face_count; ++face)
        shares[face] += contains(entry.cut, outward(face)) ? 1 : 0;
    }
    for (const auto& [offset, shares] : open) {
      const Cell cell = block_.grid.cell_at(offset);
      for (std::uint8_t face = 0; face < face_count; ++face) {
        const Arrival other = block_.grid.follow(cell, outward(face));
        if (shares[face] >= 1 || !other.survives || voxels_.is_active(other.cell)) continue;
        const std::optional<SurfacePoint> wall = voxels_.surfaces().nearest(
            block_.centre(cell), 3 * block_.lattice.cell_size, [](const SurfacePoint&) { return true; });
        if (!wall) continue;
        const int condition = condition_of_patch_[voxels_.patches().patch_facing(*wall, block_.centre(cell))];
        add(cell, wall->point,
            {.kind = SiteKind::landing, .face = face, .condition = condition, .weight = 1 - shares[face]});
      }
    }
  }

  void add_zones(const std::vector<ZoneCells>& zones) {
    for (int number = 0; number < std::ssize(conditions_.all); ++number) {
      const int index = conditions_.all[number].zone;
      if (index < 0) continue;
      for (const Cell& cell : zones[index].volume.cells)
        add(cell, block_.centre(cell), {.kind = SiteKind::volume, .condition = number, .weight = 1});
      for (const ZoneCell& place : zones[index].passage) {
        for (std::uint8_t face = 0; face < face_count && !setup_.zones[index].removes.empty(); ++face) {
          if ((place.gates >> face & 1) == 0) continue;
          placed_.emplace_back(
              block_.grid.offset(place.cell),
              ConditionSite{.kind = SiteKind::filter_face, .face = face, .condition = number});
        }
      }
    }
  }

  ScalarConditions finish(const std::vector<BoundaryValues>& boundary_values) {
    std::vector<std::vector<double>> weights(conditions_.all.size());
    for (const auto& [offset, site] : placed_) {
      if (site.kind != SiteKind::landing && site.condition >= 0)
        weights[site.condition].push_back(site.weight);
    }
    for (std::size_t number = 0; number < weights.size(); ++number)
      conditions_.all[number].weight = exact_totals(weights[number], block_.ranks).net;
    for (const BoundaryValues& imposed : boundary_values) {
      if (imposed.role() == Role::velocity)
        conditions_.all[condition_of_patch_[imposed.first_patch()]].flow_rate = imposed.at(0).total;
    }
    set_wall_velocities();
    std::stable_sort(placed_.begin(), placed_.end(),
                     [](const auto& a, const auto& b) { return a.second.kind < b.second.kind; });
    group_by_cell(std::move(placed_), conditions_.offsets, conditions_.starts, conditions_.sites);
    return std::move(conditions_);
  }

 private:
  void add(const Cell& cell, const Vec3& point, ConditionSite site) {
    if (site.condition >= 0) {
      std::vector<Vec3>& points = conditions_.all[site.condition].points;
      site.number = static_cast<int>(points.size());
      points.push_back(point);
    }
    placed_.emplace_back(block_.grid.offset(cell), site);
  }

  /// A surface cuts the links along an axis as often as its normal has of that axis. So these areas add up to
  /// its own.
  void add_wall(const Cell& cell, int direction, const CutLink& link, int condition) {
    const Hit hit = hit_along(voxels_, cell, direction);
    const auto area = static_cast<float>(std::abs(dot(hit.normal, link_vector(direction))));
    const float distance = std::max(1e-4F, area * link.cut_fraction * CutLink::fraction_unit);
    const Vec3 rising = setup_.heat ? setup_.heat->buoyancy() : Vec3{};
    add(cell, hit.point,
        {.kind = SiteKind::wall,
         .face = face_towards(direction),
         .condition = condition,
         .weight = area,
         .film = {distance, static_cast<float>(length(rising) > 0 ? dot(hit.normal, normalized(rising)) : 0)},
         .normal = to_floats(hit.normal),
         .patch = link.patch});
  }

  void set_wall_velocities() {
    std::vector<std::vector<Vec3>> velocities;
    for (const ScalarCondition& condition : conditions_.all) {
      velocities.push_back(condition.patch < 0 || condition.boundary < 0
                               ? std::vector<Vec3>(condition.points.size())
                               : wall_velocities(setup_.boundaries[condition.boundary], condition.points, 0));
    }
    for (auto& [offset, site] : placed_) {
      if (site.kind == SiteKind::wall && site.condition >= 0)
        site.velocity = to_floats(velocities[site.condition][site.number]);
    }
  }

  const Setup& setup_;
  const Voxels& voxels_;
  const Block& block_;
  std::vector<int> condition_of_patch_;
  ScalarConditions conditions_;
  std::vector<std::pair<Index, ConditionSite>> placed_;
};

void measure_walls(const Setup& setup, const VoxelLevels& levels, const WallCoupling& coupling,
                   std::vector<ScalarCondition>& conditions) {
  std::map<int, std::vector<double>> areas;
  // Of two overset grids, each has only some of the other's walls.
  const auto is_own = [&](const ScalarCondition& condition) {
    const int surface = levels.front().patches()[condition.patch].surface;
    return surface < face_count ? !setup.turning_frame : setup.is_own(surface - face_count);
  };
  for (ScalarCondition& condition : conditions) {
    if (condition.patch < 0) continue;
    condition.area = condition.weight * setup.domain.cell_size * setup.domain.cell_size;
    const WallHeat* const heat = condition.heat(setup);
    if (heat == nullptr) continue;
    if (condition.weight > 0 && is_own(condition) && heat->kind != WallHeat::Kind::temperature &&
        !condition.is_coupled) {
      const double area =
          total_area(area_elements(setup, levels, condition.patch), levels.front().block.ranks);
      if (area > 0) condition.area = area;
    }
    areas[condition.boundary].push_back(condition.area);
  }
  for (ScalarCondition& condition : conditions) {
    if (condition.heat(setup) == nullptr) continue;
    const double total = exact_totals(areas[condition.boundary], {}).net;
    const bool heats_a_part = !coupling.is_coupled.empty() && coupling.touches_conductor[condition.boundary];
    if (total == 0 && is_own(condition) && !heats_a_part) {
      throw SetupError(
          "boundaries." + condition.name + ".at",
          "no air touches this wall, so its heat has nowhere to go: it is covered, or smaller than a "
          "cell. Move it, take smaller cells, or put the `power` in a zone.");
    }
    condition.share = total > 0 ? condition.area / total : 0;
  }
}

/// Gives each level's conditions the measures of all levels together.
void join_levels(const Setup& setup, const VoxelLevels& levels, const WallCoupling& coupling,
                 const std::vector<std::vector<ZoneCells>>& zones, std::vector<ScalarConditions>& by_level) {
  const auto share_of = [&](const ScalarCondition& condition, std::size_t level) {
    const int zone = condition.zone;
    return zone >= 0 ? zones[level][zone].volume.weight / zones.front()[zone].volume.weight
                     : levels[level].block.lattice.area_share();
  };
  std::vector<ScalarCondition>& whole = by_level.front().all;
  for (std::size_t level = 1; level < levels.size(); ++level) {
    for (std::size_t n = 0; n < whole.size(); ++n)
      whole[n].weight += by_level[level].all[n].weight * share_of(whole[n], level);
  }
  measure_walls(setup, levels, coupling, whole);
  for (std::size_t level = 1; level < levels.size(); ++level) {
    for (std::size_t n = 0; n < whole.size(); ++n) {
      ScalarCondition& own = by_level[level].all[n];
      own.weight = whole[n].weight / share_of(own, level);
      own.area = whole[n].area;
      own.share = whole[n].share;
    }
  }
}

/// Its area over its perimeter: that of a square, or of a strip that goes on through two faces.
double size_of_wall(const Domain& domain, const Grid& whole, double area) {
  double size = std::sqrt(area) / 4;
  for (int axis = 0; axis < 3; ++axis) {
    if (whole.sides[face_of(axis, -1)] != Side::closed && whole.sides[face_of(axis, 1)] != Side::closed)
      size = std::max(size, area / (2 * domain.bounds().size()[axis]));
  }
  return size;
}

}  // namespace

void give_wall_laws(const std::vector<BoundaryCell>& cells, const std::vector<WallCell>& walls,
                    ScalarConditions& conditions) {
  for (std::size_t i = 0; i < conditions.offsets.size(); ++i) {
    for (Index n = conditions.starts[i]; n < conditions.starts[i + 1]; ++n) {
      if (conditions.sites[n].kind != SiteKind::wall) continue;
      const WallCell& wall =
          walls[std::ranges::lower_bound(cells, conditions.offsets[i], {}, &BoundaryCell::offset) -
                cells.begin()];
      conditions.sites[n].film.sample = wall.sample;
      conditions.sites[n].film.law = wall.law;
    }
  }
}

std::vector<ScalarConditions> find_scalar_conditions(const Setup& setup, const VoxelLevels& levels,
                                                     const std::vector<LinkList>& links,
                                                     const std::vector<BoundaryValues>& boundary_values,
                                                     const std::vector<std::vector<ZoneCells>>& zones,
                                                     std::span<const InterfaceFaceList> interfaces,
                                                     const WallCoupling& coupling) {
  std::vector<ScalarConditions> by_level(levels.size());
  if (setup.scalars.empty()) return by_level;
  for (std::size_t level = 0; level < levels.size(); ++level) {
    ConditionFinder finder(setup, levels[level], coupling);
    for (const BoundaryCell& cell : links[level].cells) finder.add_cell(cell, links[level].links);
    finder.add_slip_faces();
    finder.add_closed_interfaces(links[level], interfaces);
    finder.add_zones(zones[level]);
    by_level[level] = finder.finish(boundary_values);
  }
  join_levels(setup, levels, coupling, zones, by_level);
  for (std::size_t level = 0; level < levels.size(); ++level) {
    for (ConditionSite& site : by_level[level].sites) {
      if (site.condition < 0) continue;
      site.film.size = static_cast<float>(
          size_of_wall(setup.domain, levels.front().block.whole, by_level[level].all[site.condition].area) /
          levels[level].block.lattice.cell_size);
    }
  }
  return by_level;
}

}  // namespace lbm
