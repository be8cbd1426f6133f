// Turns fans and porous media into lattice units.
#include "solver/zones/zone_list.hpp"

#include <algorithm>
#include <cmath>

#include "solver/base/cell_lists.hpp"

namespace lbm {
namespace {

ZoneModel model_of(const Zone& zone, const ZoneCells& cells, const Units& units, int level,
                   TimeTable& time_table, std::vector<CurvePoint>& points) {
  if (!zone.fan) return {!zone.axis, cells.area, cells.carrying_area};
  const ZoneModel model{
      false,
      cells.area,
      cells.carrying_area,
      static_cast<int>(points.size()),
      static_cast<int>(zone.fan->curve.size()),
      time_table.add(
          {zone.fan->flow_rate, "zones." + zone.name + ".fan.flow_rate", {}, 1 / units.flow_rate()}, level),
      static_cast<float>(std::tan(zone.fan->swirl)),
      zone.fan->is_static};
  for (const auto& [flow, rise] : zone.fan->curve)
    points.push_back({flow / units.flow_rate(), rise / units.pressure()});
  return model;
}

ZoneShare share_of(const Zone& zone, const ZoneCells& cells, const ZoneCell& place, const Vec3& centre,
                   const Units& units) {
  const Passage& passage = place.passage;
  ZoneShare share{.share = static_cast<float>(passage.share),
                  .cover = static_cast<float>(passage.cover * std::clamp(passage.thickness, 0.2, 1.0)),
                  .axis = to_floats(passage.axis),
                  .carriage = to_floats(place.aperture.carriage(passage.axis))};
  if (const auto& porous = zone.porous) {
    const double extent = passage.share * (porous->is_per_metre ? passage.thickness * units.length : 1);
    const double face_speed = cells.carrying_area / cells.true_area * units.speed();
    share.linear = static_cast<float>(extent * porous->linear * face_speed / units.pressure());
    share.quadratic =
        static_cast<float>(extent * porous->quadratic * face_speed * face_speed / units.pressure());
  }
  // Without a housing or a set swirl, nothing straightens the air in a fan.
  if (zone.fan && !cells.is_ducted && zone.fan->swirl == 0) share.cover = 0;
  if (zone.fan && !zone.fan->curve.empty()) {
    const auto& [least_flow, highest] = zone.fan->curve.front();
    const auto& [most_flow, lowest] = zone.fan->curve.back();
    const double slope =
        (highest - lowest) / units.pressure() / ((most_flow - least_flow) / units.flow_rate());
    // Weighted like the mean, so that it adds nothing to the rise.
    share.slope = static_cast<float>(passage.share * std::clamp(slope * cells.area, 0.0, sound_speed) *
                                     dot(place.aperture.carriage(passage.axis), passage.axis));
  }
  if (zone.fan && zone.fan->swirl != 0 && zone.axis) {
    const Vec3 tangent = cross(passage.axis, centre - zone.axis->from);
    if (length(tangent) > 1e-3 * units.length) share.tangent = to_floats(normalized(tangent));
  }
  return share;
}

}  // namespace

ZoneList list_zones(const Setup& setup, const Block& block, const std::vector<ZoneCells>& cells,
                    const Units& units, TimeTable& time_table) {
  ZoneList list;
  for (int index = 0; index < std::ssize(setup.zones); ++index) {
    const Zone& zone = setup.zones[index];
    if (!block.ranks.any(zone.fan || zone.porous ? !cells[index].passage.empty()
                                                 : !cells[index].swept.empty()))
      continue;
    list.zones.push_back(index);
    if (zone.fan) ++list.fan_count;
  }
  // The order of the case's keys must not matter where zones overlap.
  const auto order = [&](int index) {
    const Zone& zone = setup.zones[index];
    return std::tuple(!zone.fan, !zone.rotor, zone.name);
  };
  std::sort(list.zones.begin(), list.zones.end(), [&](int a, int b) { return order(a) < order(b); });

  std::vector<std::pair<Index, ZoneShare>> shares;
  for (const int index : list.zones) {
    const Zone& zone = setup.zones[index];
    const auto add = [&](const Cell& cell, ZoneShare share) {
      share.is_own = block.own.holds(cell);
      share.zone = static_cast<int>(list.models.size());
      shares.emplace_back(block.grid.offset(cell), share);
    };
    list.names.push_back(zone.name);
    if (zone.rotor) {
      for (const Cell& cell : cells[index].swept) add(cell, {.arm = arm_of(zone, block, cell)});
      list.models.push_back({.area = 1, .rotor = static_cast<int>(list.rotors.models.size())});
      add_rotor(setup, index, block, cells[index].swept, units, time_table, list.rotors);
      continue;
    }
    for (const ZoneCell& place : cells[index].passage)
      add(place.cell, share_of(zone, cells[index], place, block.centre(place.cell), units));
    list.models.push_back(model_of(zone, cells[index], units, block.lattice.level, time_table, list.points));
  }
  group_by_cell(std::move(shares), list.offsets, list.starts, list.shares);
  return list;
}

}  // namespace lbm
