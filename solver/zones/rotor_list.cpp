// Puts rotors on the grid and into lattice units.
#include "solver/zones/rotor_list.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "solver/geometry/shape_cells.hpp"
#include "solver/ranks/exact_total.hpp"

namespace lbm {
namespace {

using std::numbers::pi;

Vec3 hub_of(const Zone& zone) { return 0.5 * (zone.axis->from + zone.axis->to); }

Rotor::Section section_at(const Rotor& rotor, double radius) {
  const auto outer = std::lower_bound(rotor.sections.begin() + 1, rotor.sections.end() - 1, radius,
                                      [](const Rotor::Section& each, double r) { return each.radius < r; });
  const Rotor::Section& inner = outer[-1];
  const double share = (radius - inner.radius) / (outer->radius - inner.radius);
  return {radius, std::lerp(inner.chord, outer->chord, share), std::lerp(inner.twist, outer->twist, share)};
}

/// Its place and size alone. A narrower Gaussian than two cells would set off the lattice's ripples.
RotorModel outline_of(const Zone& zone, const Lattice& lattice) {
  const Rotor& rotor = *zone.rotor;
  const Vec3 axis = normalized(zone.axis->to - zone.axis->from);
  const Vec3 first = perpendicular_to(axis);
  return {.hub = lattice.to_lattice(hub_of(zone)),
          .axis = to_floats(axis),
          .first = to_floats(first),
          .second = to_floats(cross(axis, first)),
          .width = static_cast<float>(std::max(2.0, rotor.best_width() / lattice.cell_size)),
          .root = static_cast<float>(rotor.root / lattice.cell_size),
          .tip = static_cast<float>(rotor.tip / lattice.cell_size)};
}

/// Along the axis, and from it.
std::pair<float, float> polar_place(const RotorModel& model, const Triple<float>& arm) {
  return {inner_product(model.axis, arm),
          std::hypot(inner_product(model.first, arm), inner_product(model.second, arm))};
}

/// Beyond its table, a section turns into a flat plate within 15 degrees.
PolarPoint coefficients_at(const std::vector<Rotor::Coefficients>& polar, double angle) {
  const double listed = std::clamp(angle, polar.front().angle, polar.back().angle);
  const auto above =
      std::lower_bound(polar.begin() + 1, polar.end() - 1, listed,
                       [](const Rotor::Coefficients& each, double a) { return each.angle < a; });
  const Rotor::Coefficients& below = above[-1];
  const double share = (listed - below.angle) / (above->angle - below.angle);
  const double stalled = std::min(1.0, std::abs(angle - listed) / (pi / 12));
  const double least_drag = std::ranges::min(polar, {}, &Rotor::Coefficients::drag).drag;
  return {
      static_cast<float>(std::lerp(std::lerp(below.lift, above->lift, share), std::sin(2 * angle), stalled)),
      static_cast<float>(std::lerp(std::lerp(below.drag, above->drag, share),
                                   least_drag + 2 * std::pow(std::sin(angle), 2), stalled))};
}

/// The vortices that trail from a blade are as thick as the Gaussian, and so induce too little near its tip.
/// What thinner ones would add follows from the filtered lifting line of Martinez-Tossas and Meneveau (2019).
void correct_for_width(const RotorModel& model, BladeElement& element) {
  // The air is spread on with the Gaussian, and then sampled with it.
  const double given = std::numbers::sqrt2 * model.width;
  const double best = Rotor::best_width_per_chord * element.chord;
  const auto missed = [&](double elements) {
    const double distance = elements * model.element_length();
    return (std::exp(-std::pow(distance / given, 2)) - std::exp(-std::pow(distance / best, 2))) /
           (4 * pi * distance);
  };
  double total = 0;
  for (int n = -BladeElement::neighbours; n <= BladeElement::neighbours; ++n) {
    if (element.place + n < 0 || element.place + n >= model.elements_per_blade) continue;
    const double downwash = missed(0.5 - n) - missed(-0.5 - n);
    element.missed_downwash[n + BladeElement::neighbours] = static_cast<float>(downwash);
    total += std::abs(downwash);
  }
  // Unit downwash takes pi chords off the circulation. This leaves room for a polar that is steeper.
  element.relaxation = static_cast<float>(0.3 / (1 + pi * element.chord * total));
}

void add_blades(const Rotor& rotor, double cell_size, RotorModel& model, RotorList& list) {
  model.blades = rotor.blades;
  model.elements_per_blade = static_cast<int>(std::ceil(2 * (model.tip - model.root) / model.width));
  model.first_element = static_cast<int>(list.elements.size());
  model.spacing_cosine = static_cast<float>(std::cos(2 * pi / rotor.blades));
  model.spacing_sine = static_cast<float>(std::sin(2 * pi / rotor.blades));
  for (int blade = 0; blade < rotor.blades; ++blade) {
    for (int place = 0; place < model.elements_per_blade; ++place) {
      const Rotor::Section section = section_at(rotor, cell_size * model.radius_of(place));
      list.elements.push_back({static_cast<int>(list.models.size()), blade, place,
                               static_cast<float>(section.chord / cell_size),
                               static_cast<float>(section.twist)});
      correct_for_width(model, list.elements.back());
    }
  }
  model.first_angle = static_cast<int>(list.polars.size());
  for (int n = 0; n < PolarPoint::count; ++n)
    list.polars.push_back(coefficients_at(rotor.polar, pi * (2.0 * n / (PolarPoint::count - 1) - 1)));
}

/// Of the rotor's area. In a half model it is a half.
double share_in_domain(const Zone& zone, const Bounds& domain) {
  constexpr int rings = 32;
  constexpr int spokes = 64;
  const Rotor& rotor = *zone.rotor;
  const Vec3 axis = normalized(zone.axis->to - zone.axis->from);
  const Vec3 first = perpendicular_to(axis);
  int inside = 0;
  for (int n = 0; n < rings * spokes; ++n) {
    const int ring = n / spokes;
    const double radius =
        std::sqrt(std::lerp(rotor.root * rotor.root, rotor.tip * rotor.tip, (ring + 0.5) / rings));
    const double angle = 2 * pi * (n % spokes + 0.5) / spokes;
    const Vec3 way = std::cos(angle) * first + std::sin(angle) * cross(axis, first);
    inside += domain.grown(1e-6 * rotor.tip).contains(hub_of(zone) + radius * way) ? 1 : 0;
  }
  return static_cast<double>(inside) / (rings * spokes);
}

/// Collective. The air gets the whole load, also where parts take some of the disc.
void normalise_disc(const Zone& zone, const Block& block, const std::vector<Cell>& cells, RotorModel& model) {
  std::vector<double> thrusts;
  std::vector<double> torques;
  for (const Cell& cell : cells) {
    if (!block.own.holds(cell)) continue;
    const auto [axial, radius] = polar_place(model, arm_of(zone, block, cell));
    const DiscShare share = disc_share(model, axial, radius);
    thrusts.push_back(share.thrust);
    torques.push_back(share.pull * radius * radius);
  }
  model.per_thrust = static_cast<float>(1 / exact_totals(thrusts, block.ranks).net);
  model.per_torque = static_cast<float>(1 / exact_totals(torques, block.ranks).net);
}

}  // namespace

std::string advice_to_refine(const Zone& zone) {
  return fmt::format("Add `{0}_cells: {{near: {0}, cell_size: {1:.2g}}}` under `refine`.", zone.name,
                     zone.rotor->tip / 16);
}

Triple<float> arm_of(const Zone& zone, const Block& block, const Cell& cell) {
  return to_floats(to_vec3(block.to_whole(cell)) - block.lattice.to_lattice(hub_of(zone)));
}

std::vector<std::vector<Cell>> place_rotor(const Zone& zone, const VoxelLevels& levels) {
  constexpr double least_radius = 4;
  const std::string key = "zones." + zone.name;
  if (std::ranges::count(levels.front().block.lattice.cells, 1) > 0)
    throw SetupError(key, "a rotor cannot turn in a flat case. Give the domain depth, or use a `fan`.");
  std::vector<std::vector<Cell>> by_level(levels.size());
  for (std::size_t finer = levels.size(); finer > 0; --finer) {
    const Voxels& voxels = levels[finer - 1];
    const Block& block = voxels.block;
    const RotorModel model = outline_of(zone, block.lattice);
    const float reach = RotorModel::reach * model.width;
    std::vector<Cell> cells;
    bool has_blades = false;
    for (const Cell& cell : cells_near(voxels, zone.shape.bounds().grown(reach * block.lattice.cell_size))) {
      const auto [axial, radius] = polar_place(model, arm_of(zone, block, cell));
      const float beyond = std::max({0.0F, radius - model.tip, model.root - radius});
      if (!voxels.is_active(cell) || std::hypot(axial, beyond) >= reach) continue;
      cells.push_back(cell);
      has_blades = has_blades || (beyond <= 0.5F && std::abs(axial) <= 1);
    }
    if (!block.ranks.any(has_blades)) continue;
    if (model.tip < least_radius) {
      throw SetupError(key, fmt::format("this rotor has only {:.2g} cells across, and needs {}. {}",
                                        2 * model.tip, 2 * least_radius, advice_to_refine(zone)));
    }
    by_level[voxels.level()] = std::move(cells);
    return by_level;
  }
  throw SetupError(
      key, "there is no air where this rotor turns: it lies inside a solid or outside the domain. Move it.");
}

void add_rotor(const Setup& setup, int index, const Block& block, const std::vector<Cell>& cells,
               const Units& units, TimeTable& time_table, RotorList& list) {
  const Zone& zone = setup.zones[index];
  const Rotor& rotor = *zone.rotor;
  static const Profile still;
  const auto listed = [&](const Profile& value, const char* key, double unit) {
    return time_table.add({value, "zones." + zone.name + ".rotor." + key, {}, 1 / unit}, block.lattice.level);
  };
  RotorModel model = outline_of(zone, block.lattice);
  model.speed = listed(rotor.speed ? *rotor.speed : still, "speed", 1 / units.time);
  const double share = share_in_domain(zone, setup.domain.bounds());
  model.thrust = listed(rotor.thrust, "thrust", units.force() / share);
  model.torque = listed(rotor.torque, "torque", units.force() * units.length / share);
  rotor.blades > 0 ? add_blades(rotor, units.length, model, list) : normalise_disc(zone, block, cells, model);
  list.zones.push_back(index);
  list.names.push_back(zone.name);
  list.models.push_back(model);
}

}  // namespace lbm
