#include "solver/boundaries/ambient.hpp"

#include <numeric>

#include <fmt/format.h>

#include "solver/base/parallel.hpp"
#include "solver/geometry/sampling.hpp"
#include "solver/ranks/exact_total.hpp"

namespace lbm {
namespace {

Profile shifted(Profile profile, double by) {
  const auto shift = [by](auto& evaluate) {
    if (!evaluate) return;
    evaluate = [by, unshifted = evaluate](auto... arguments) {
      std::vector<double> values = unshifted(arguments...);
      for (double& value : values) value += by;
      return values;
    };
  };
  shift(profile.of_space);
  shift(profile.of_time);
  shift(profile.of_space_and_time);
  if (profile.is_constant()) profile.constant += by;
  return profile;
}

/// Beyond an outlet that names no temperature. If the case lets in only one air, it is that one: where it
/// comes from outdoors, through a whole face or an opening, or where the run starts in it.
Profile temperature_beyond_outlets(const Setup& setup) {
  Profile reference{setup.scalars.front().ambient};
  if (setup.time.kept && setup.time.kept->is_reference_beyond_outlets) return reference;
  const auto are_alike = [](const Profile& a, const Profile& b) {
    return a.is_constant() && b.is_constant() && std::abs(a.constant - b.constant) < 1e-3;
  };
  std::optional<Profile> entering;
  bool is_outdoors = false;
  for (const BoundaryCondition& boundary : setup.boundaries) {
    if (!lets_air_in(boundary) || boundary.recirculation) continue;
    const Profile own = given_temperature(boundary, reference);
    if (entering && !are_alike(*entering, own)) return reference;
    if (!entering || own.constant < entering->constant) entering = own;
    is_outdoors = is_outdoors || leads_outdoors(boundary);
  }
  return entering && (is_outdoors || are_alike(*entering, setup.initial_value(0))) ? *entering : reference;
}

/// The temperature outside each boundary of set pressure.
class OutsideAir {
 public:
  explicit OutsideAir(const Setup& setup)
      : reference_{setup.scalars.front().ambient}, beyond_outlets_(temperature_beyond_outlets(setup)) {}

  Profile temperature(const BoundaryCondition& boundary) const {
    return given_temperature(boundary, boundary.type == BoundaryType::outlet ? beyond_outlets_ : reference_);
  }

 private:
  Profile reference_, beyond_outlets_;
};

std::vector<const BoundaryValues*> outlets_among(const std::vector<BoundaryValues>& boundary_values) {
  std::vector<const BoundaryValues*> outlets;
  for (const BoundaryValues& imposed : boundary_values) {
    if (imposed.role() == Role::pressure) outlets.push_back(&imposed);
  }
  return outlets;
}

double find_ambient_pressure(const Setup& setup, const VoxelLevels& levels,
                             const std::vector<const BoundaryValues*>& outlets) {
  double lowest = Bounds::far;
  for (const BoundaryValues* outlet : outlets) lowest = std::min(lowest, outlet->at(0).total);
  if (!outlets.empty()) return lowest;

  const InitialState& initial = setup.initial;
  if (!initial.pressure || initial.counts_from) return initial.counts_from.value_or(0);
  if (initial.pressure->is_constant()) return initial.pressure->constant;
  const Ranks& ranks = levels.front().block.ranks;
  const std::vector<double> values =
      finite_values(*initial.pressure, some_air_points(setup, levels), "initial.pressure");
  const double mean = exact_totals(values, ranks).net /
                      static_cast<double>(std::max<Index>(ranks.sum(std::ssize(values)), 1));
  Range range;
  for (const double value : values) range.take_in(value);
  // A field that varies by more than its mean is a gauge pressure already.
  return std::abs(mean) > ranks.greatest(range.highest) - ranks.least(range.lowest) ? mean : 0;
}

Vec3 centre_of(const Lattice& lattice, const std::vector<const BoundaryValues*>& outlets) {
  double cells = 0;
  Triple<std::vector<double>> moments;
  for (const BoundaryValues* outlet : outlets) {
    cells += outlet->open_cells();
    for (int axis = 0; axis < 3; ++axis)
      moments[axis].push_back(outlet->open_cells() * outlet->extent().centre()[axis]);
  }
  Vec3 centre;
  for (int axis = 0; axis < 3; ++axis) centre[axis] = exact_totals(moments[axis], {}).net / cells;
  return lattice.to_world(centre);
}

/// p(z) = pressure + rho beta g times the integral of T - T_ambient from the datum up to z.
Profile with_hydrostatic_part(const Profile& pressure, const Profile& temperature, const Setup& setup,
                              const Ambient& ambient, int level) {
  const Vec3 gradient = setup.fluid.density * setup.heat.value_or(Heat{}).buoyancy();
  // An outlet holds the pressure of the cells beside it.
  const Bounds centres = setup.domain.bounds().grown(-0.499999 * setup.domain.lattice(level).cell_size);
  const auto at = [=](std::span<const Vec3> points, double time) {
    std::vector<double> values = pressure.at(points, time);
    const int nodes = temperature.varies_in_space() ? 16 : 1;
    std::vector<Vec3> places(points.size());
    std::vector<double> heights;
    for (const Vec3& point : points)
      heights.push_back(dot(centres.nearest_to(point) - ambient.datum, normalized(gradient)));
    for (int node = 0; node < nodes; ++node) {
      for (std::size_t i = 0; i < points.size(); ++i)
        places[i] = centres.nearest_to(points[i]) - (node + 0.5) / nodes * heights[i] * normalized(gradient);
      const std::vector<double> temperatures = temperature.at(places, time);
      // A formula need hold only on its own boundary.
      for (std::size_t i = 0; i < points.size(); ++i) {
        if (std::isfinite(temperatures[i]))
          values[i] += length(gradient) * heights[i] / nodes * (temperatures[i] - ambient.temperature);
      }
    }
    return values;
  };
  if (pressure.varies_in_time() || temperature.varies_in_time())
    return {.of_space_and_time = at,
            .frame = setup.domain.frame,
            .marks = joined<double>({pressure.marks, temperature.marks})};
  return {.of_space = [at](std::span<const Vec3> points) { return at(points, 0); },
          .frame = setup.domain.frame};
}

}  // namespace

Ambient find_ambient(const Setup& setup, const VoxelLevels& levels,
                     const std::vector<BoundaryValues>& boundary_values) {
  const std::vector<const BoundaryValues*> outlets = outlets_among(boundary_values);
  const auto& kept = setup.time.kept;
  Ambient ambient{kept ? kept->ambient_pressure.value_or(0) : find_ambient_pressure(setup, levels, outlets),
                  setup.heat ? setup.scalars.front().ambient : 0};
  if (!setup.heat || outlets.empty()) return ambient;

  ambient.datum = centre_of(levels.front().block.lattice, outlets);
  const OutsideAir outside(setup);
  Range temperatures;
  for (const BoundaryValues* outlet : outlets) {
    std::vector<Vec3> points;
    for (const BoundaryPoint& site : outlet->sites()) points.push_back(site.hit.point);
    const Range own =
        range_of(outside.temperature(outlet->boundary()), points, 0, levels.front().block.ranks);
    temperatures = {std::min(temperatures.lowest, own.lowest), std::max(temperatures.highest, own.highest)};
  }
  if (temperatures.lowest <= temperatures.highest)
    ambient.temperature = std::midpoint(temperatures.lowest, temperatures.highest);
  return ambient;
}

void warn_of_uncorrected_past(const Setup& setup, const VoxelLevels& levels,
                              const std::vector<BoundaryValues>& boundary_values, const Ambient& ambient,
                              Diagnostics& diagnostics) {
  if (!setup.time.kept || setup.time.kept->ambient_pressure) return;
  const auto warn = [&](const char* what) {
    diagnostics.warnings.push_back(
        fmt::format("The checkpoint is from lbm 0.1.0, which {}. For right results, start a new run from it "
                    "with `initial.from`.",
                    what));
  };
  if (find_ambient_pressure(setup, levels, outlets_among(boundary_values)) != 0 &&
      !outlets_among(boundary_values).empty())
    warn("counted forces from zero and not from the outlets' pressure, as this run goes on doing");
  if (setup.heat && ambient.temperature != setup.scalars.front().ambient)
    warn("gave the air outside the reference temperature, so the flow changes here");
  const auto is_raised = [](const BoundaryValues& imposed) {
    return imposed.ground() && imposed.ground()->is_raised();
  };
  if (levels.front().block.ranks.any(
          std::ranges::any_of(levels.front().region_types, &RegionType::is_underground)) ||
      std::ranges::any_of(boundary_values, is_raised))
    warn("did not count from the terrain, so the flow changes here");
}

void set_gauge_pressures(const Setup& setup, const Ambient& ambient,
                         std::vector<BoundaryValues>& boundary_values) {
  std::optional<OutsideAir> outside;
  if (setup.heat && length(setup.heat->buoyancy()) > 0) outside.emplace(setup);
  for (BoundaryValues& imposed : boundary_values) {
    if (imposed.role() != Role::pressure) continue;
    const Profile gauge = shifted(imposed.boundary().pressure, -ambient.pressure);
    const Profile temperature =
        outside ? outside->temperature(imposed.boundary()) : Profile{ambient.temperature};
    const bool is_ambient = temperature.is_constant() && temperature.constant == ambient.temperature;
    imposed.set_pressure(
        is_ambient ? gauge : with_hydrostatic_part(gauge, temperature, setup, ambient, imposed.level()));
  }
}

Profile initial_gauge_pressure(const InitialState& initial, double ambient_pressure) {
  if (!initial.pressure) return {};
  return initial.counts_from ? *initial.pressure : shifted(*initial.pressure, -ambient_pressure);
}

}  // namespace lbm
