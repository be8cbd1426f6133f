#include "solver/scalars/agents.hpp"

#include <algorithm>

#include "solver/cell_lists.hpp"
#include "solver/ranks/exact_total.hpp"

namespace lbm {
namespace {

class AgentFinder {
 public:
  AgentFinder(const Setup& setup, const Voxels& voxels)
      : setup_(setup), voxels_(voxels), block_(voxels.block), agent_of_patch_(voxels.patches().count(), -1) {
    const Patches& patches = voxels.patches();
    std::vector<Agent>& all = agents_.all;
    for (int index = 0; index < std::ssize(setup.boundaries); ++index) {
      const BoundaryCondition& boundary = setup.boundaries[index];
      if (passes_air(boundary)) all.push_back({boundary.name, index});
      for (int patch = 0; boundary.heat && patch < patches.count(); ++patch) {
        if (patches[patch].boundary == index) all.push_back({boundary.name, index, patch});
      }
    }
    for (int index = 0; index < std::ssize(setup.zones); ++index) {
      const Zone& zone = setup.zones[index];
      if (!zone.sources.empty() || !zone.removes.empty()) all.push_back({.name = zone.name, .zone = index});
    }
    std::stable_sort(all.begin(), all.end(), [](const Agent& a, const Agent& b) { return a.name < b.name; });
    for (int number = 0; number < std::ssize(all); ++number) {
      const Agent& agent = all[number];
      for (int patch = 0; agent.boundary >= 0 && patch < patches.count(); ++patch) {
        if (patches[patch].boundary == agent.boundary && (agent.patch < 0 || agent.patch == patch))
          agent_of_patch_[patch] = number;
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
      const int agent = agent_of_patch_[link.patch];
      if (agent >= 0 && agents_.all[agent].patch < 0) ports[agent] |= bit(i);
      if (agent >= 0 && agents_.all[agent].patch >= 0 && moving_axes(i) == 1) add_wall(cell, i, link, agent);
    }
    for (const auto& [agent, directions] : ports) {
      int straight = 0;
      for (int i = 0; i < direction_count; ++i) {
        if (contains(directions, i) &&
            (!contains(directions, straight) || moving_axes(i) < moving_axes(straight)))
          straight = i;
      }
      add(cell, hit_along(voxels_, cell, straight).point,
          {.kind = ContactKind::port,
           .is_vent = (directions & entry.outlet) != 0,
           .agent = agent,
           .links = directions,
           .port_cell = static_cast<int>(agents_.port_cells.size())});
    }
    if (!ports.empty()) agents_.port_cells.push_back(entry);
  }

  void add_zones(const std::vector<ZoneCells>& zones) {
    for (int number = 0; number < std::ssize(agents_.all); ++number) {
      const int index = agents_.all[number].zone;
      if (index < 0) continue;
      for (const Cell& cell : zones[index].volume)
        add(cell, setup_.domain.centre(block_.to_whole(cell)),
            {.kind = ContactKind::volume, .agent = number, .weight = 1});
      for (const ZoneCell& place : zones[index].passage) {
        for (std::uint8_t face = 0; face < face_count && !setup_.zones[index].removes.empty(); ++face) {
          if ((place.gates >> face & 1) == 0) continue;
          placed_.emplace_back(block_.grid.offset(place.cell),
                               Contact{.kind = ContactKind::gate, .face = face, .agent = number});
        }
      }
    }
  }

  Agents finish(const std::vector<Drive>& drives) {
    std::vector<std::vector<double>> weights(agents_.all.size());
    for (const auto& [offset, contact] : placed_) weights[contact.agent].push_back(contact.weight);
    for (std::size_t number = 0; number < weights.size(); ++number)
      agents_.all[number].weight = exact_totals(weights[number], block_.ranks).net;
    for (const Drive& drive : drives) {
      if (drive.role() == Role::velocity)
        agents_.all[agent_of_patch_[drive.first_patch()]].flow_rate = drive.at(0).total;
    }
    measure_walls();
    set_wall_velocities();
    std::stable_sort(placed_.begin(), placed_.end(),
                     [](const auto& a, const auto& b) { return a.second.kind < b.second.kind; });
    group_by_cell(std::move(placed_), agents_.offsets, agents_.starts, agents_.contacts);
    return std::move(agents_);
  }

 private:
  void add(const Cell& cell, const Vec3& point, Contact contact) {
    std::vector<Vec3>& points = agents_.all[contact.agent].points;
    contact.site = static_cast<int>(points.size());
    points.push_back(point);
    placed_.emplace_back(block_.grid.offset(cell), contact);
  }

  /// A surface cuts the links along an axis as often as its normal has of that axis. So these areas add up to
  /// its own.
  void add_wall(const Cell& cell, int direction, const CutLink& link, int agent) {
    const Hit hit = hit_along(voxels_, cell, direction);
    const auto area = static_cast<float>(std::abs(dot(hit.normal, link_vector(direction))));
    const float distance = std::max(1e-4F, area * link.cut_fraction * CutLink::fraction_unit);
    add(cell, hit.point,
        {.kind = ContactKind::wall,
         .agent = agent,
         .weight = area,
         .distance = distance,
         .normal = to_floats(hit.normal)});
  }

  void measure_walls() {
    std::map<int, std::vector<double>> areas;
    for (Agent& agent : agents_.all) {
      if (agent.patch < 0) continue;
      agent.area = agent.weight * setup_.domain.cell_size * setup_.domain.cell_size;
      if (agent.weight > 0 &&
          setup_.boundaries[agent.boundary].heat.value_or(WallHeat{}).kind != WallHeat::Kind::temperature) {
        std::vector<double> pieces;
        for (const AreaElement& element : area_elements(setup_, voxels_, agent.patch))
          pieces.push_back(length(element.area));
        if (const double area = exact_totals(pieces, block_.ranks).net; area > 0) agent.area = area;
      }
      areas[agent.boundary].push_back(agent.area);
    }
    for (Agent& agent : agents_.all) {
      if (agent.patch < 0) continue;
      const double total = exact_totals(areas[agent.boundary], {}).net;
      if (total == 0) {
        throw SetupError(
            "boundaries." + agent.name + ".at",
            "no air touches this wall, so its heat has nowhere to go: it is covered, or smaller than a "
            "cell. Move it, take smaller cells, or put the `power` in a zone.");
      }
      agent.share = agent.area / total;
    }
  }

  void set_wall_velocities() {
    std::vector<std::vector<Vec3>> velocities;
    for (const Agent& agent : agents_.all) {
      velocities.push_back(agent.patch < 0
                               ? std::vector<Vec3>{}
                               : wall_velocities(setup_.boundaries[agent.boundary], agent.points, 0));
    }
    for (auto& [offset, contact] : placed_) {
      if (contact.kind == ContactKind::wall)
        contact.velocity = to_floats(velocities[contact.agent][contact.site]);
    }
  }

  const Setup& setup_;
  const Voxels& voxels_;
  const Block& block_;
  std::vector<int> agent_of_patch_;
  Agents agents_;
  std::vector<std::pair<Index, Contact>> placed_;
};

}  // namespace

Agents find_agents(const Setup& setup, const Voxels& voxels, const LinkList& links,
                   const std::vector<Drive>& drives, const std::vector<ZoneCells>& zones) {
  if (setup.scalars.empty()) return {};
  AgentFinder finder(setup, voxels);
  for (const BoundaryCell& cell : links.cells) finder.add_cell(cell, links.links);
  finder.add_zones(zones);
  return finder.finish(drives);
}

}  // namespace lbm
