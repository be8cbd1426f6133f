#pragma once

#include "kernels/base/clock.hpp"
#include "kernels/scalars/conditions.hpp"
#include "kernels/scalars/scalar_field.hpp"

namespace lbm {

struct SurfaceSums {
  ExactSum area;
  /// The temperature times the area.
  ExactSum temperature;
};

/// Sums the temperatures of walls for each patch. Ghosts must be filled.
struct MeasureSurfaceTemperatures {
  Field field;
  const float* temperatures;
  const Clock* clock;
  SiteList list;
  /// The temperature's, by condition.
  const LatticeScalarRule* rules;
  TimeTableView time_table;
  ThermalAir air;
  const float* element_temperatures;
  SurfaceSums* sums;

  template <class Machine>
  LBM_INLINE Index items() const {
    return list.cell_count;
  }

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& tally) const {
    for (Index n = list.starts[item]; n < list.starts[item + 1]; ++n) {
      const ConditionSite& site = list.sites[n];
      if (site.kind != SiteKind::wall || site.is_foreign) continue;
      const float temperature = at_wall<Machine>(site, temperatures[list.offsets[item]]);
      tally.add(sums[site.patch].area, ExactSum::of(site.weight));
      tally.add(sums[site.patch].temperature, ExactSum::of(double{site.weight} * temperature));
    }
  }

 private:
  template <class Machine>
  LBM_INLINE float at_wall(const ConditionSite& site, float own) const {
    using Kind = LatticeScalarRule::Kind;
    if (site.element >= 0) return element_temperatures[site.element];
    const Kind kind = site.condition < 0 ? Kind::none : rules[site.condition].kind;
    if (kind == Kind::none || kind == Kind::coupled) return own;
    const LatticeScalarRule& rule = rules[site.condition];
    const float given = time_table.at(rule.given, site.number, *clock, clock->step, 1);
    if (kind == Kind::wall_function) return given;

    const auto state = typename Machine::View(field).load(site.film.sample);
    const auto velocity = [&](int axis) { return static_cast<float>(state.velocity(axis)); };
    const FilmStream stream = site.stream({velocity(0), velocity(1), velocity(2)}, clock->drive());
    const float flux = static_cast<float>(clock->stretch) *
                       (kind == Kind::source ? given : rule.conductance * (given - own));
    // Free convection grows with a root of the difference, so this soon settles.
    float difference = 0;
    for (int round = 0; round < 6; ++round)
      difference = flux / film_conductance(air, site.film, stream, difference);
    return kind == Kind::robin && abs(difference) > abs(given - own) ? given : own + difference;
  }
};

}  // namespace lbm
