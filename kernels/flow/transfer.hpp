// Cells in and out of a field, one by one.
#pragma once

#include "kernels/flow/medium.hpp"
#include "kernels/flow/sample.hpp"
#include "kernels/grid/field.hpp"
#include "kernels/grid/selection.hpp"

namespace lbm {

/// A task with one item for each selected cell.
struct CellTask {
  Field field;
  Medium medium;
  Selection selection;

  template <class Machine>
  LBM_INLINE Index items() const {
    return selection.count;
  }

  LBM_INLINE Index offset(Index item) const { return field.cells.offset(selection.cell(item)); }
};

/// Solid cells give zeros.
template <class Machine>
LBM_INLINE Sample sample_at(const Field& field, const Medium& medium, Index at) {
  if (field.mask.is_solid(at)) return {};
  const auto state = typename Machine::View(field).load(at);
  const auto u = air_velocity(state, medium.local<typename Machine::Real>(at));
  return {air_pressure(state), {u[0], u[1], u[2]}};
}

struct ReadSamples : CellTask {
  Sample* samples;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    samples[item] = sample_at<Machine>(field, medium, offset(item));
  }
};

/// See records.hpp.
struct ReadRecords : CellTask {
  void* records;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    using View = typename Machine::View;
    static_cast<typename View::Record*>(records)[item] = View(field).record(offset(item));
  }
};

struct WriteRecords : CellTask {
  const void* records;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    using View = typename Machine::View;
    const Index at = offset(item);
    if (!field.mask.is_solid(at))
      View(field).restore(at, static_cast<const typename View::Record*>(records)[item]);
  }
};

/// Copies the selected cells' records into some arrays of words, or out of them. Solid cells give zeros.
struct MoveWords : CellTask {
  static constexpr bool reads_flow = false;

  std::uint32_t* words;
  Index stride;
  /// The array of each word of a record.
  const int* arrays;
  int count;
  std::uint32_t* records;
  bool into_arrays;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    const Index at = offset(item);
    const bool is_air = !field.mask.is_solid(at);
    for (int n = 0; n < count; ++n) {
      std::uint32_t& recorded = records[item * count + n];
      std::uint32_t& kept = words[arrays[n] * stride + at];
      if (into_arrays && is_air) kept = recorded;
      if (!into_arrays) recorded = is_air ? kept : 0;
    }
  }
};

/// Gives the populations with their weights, direction by direction.
struct ReadPopulations : CellTask {
  double* populations;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    const auto f = typename Machine::View(field).populations(offset(item));
    LBM_UNROLL
    for (int i = 0; i < direction_count; ++i) populations[i * selection.count + item] = weight(i) + f[i];
  }
};

/// Puts cells in equilibrium.
struct WriteSamples : CellTask {
  const Sample* samples;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    using Real = typename Machine::Real;
    const Index at = offset(item);
    const Local<Real> local = medium.local<Real>(at);
    Cumulants<Real> state{};
    if (!field.mask.is_solid(at)) {
      state.density_excess() = static_cast<Real>(3 * samples[item].pressure);
      LBM_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        state.velocity(axis) = static_cast<Real>(samples[item].velocity[axis] - local.acceleration[axis] / 2);
      }
    }
    typename Machine::View(field).store(at, state);
  }
};

/// Carries the flow over to a step that is `ratio` times as long. The medium must still be the old one.
struct RescaleFlow : CellTask {
  double ratio;
  /// For what is out of equilibrium: that times the ratio of the relaxation times.
  double stress_ratio;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    using Real = typename Machine::Real;
    const Index at = offset(item);
    if (!selection.means(selection.cell(item)) || field.mask.is_solid(at)) return;
    const Cumulants<Real> old = typename Machine::View(field).load(at);
    const Local<Real> local = medium.local<Real>(at);
    const auto once = static_cast<Real>(ratio);
    Cumulants<Real> state{};
    LBM_UNROLL
    for (int i = 0; i < direction_count; ++i) {
      if (order(i) == 2 || order(i) == 3) state[i] = static_cast<Real>(stress_ratio) * old[i];
    }
    state.density_excess() = once * once * old.density_excess();
    LBM_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      state.velocity(axis) = once * (old.velocity(axis) + (1 - once) * local.acceleration[axis] / 2);
      // The trace is a part of the pressure.
      state[2 * place_value(axis)] += (once * once - static_cast<Real>(stress_ratio)) * trace(old) / 3;
    }
    typename Machine::View(field).store(at, state);
  }
};

/// Fills the medium's values for each cell.
struct WriteSources : CellTask {
  const Source* sources;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    medium.set<typename Machine::Real>(offset(item), sources[item]);
  }
};

/// What the general sweep makes of a cell's values, in the device's own arithmetic. With that the plain sweep
/// gives the same bits.
struct EvaluateMedium {
  Medium medium;
  Source source;
  Local<double>* result;

  template <class Machine>
  LBM_INLINE Index items() const {
    return 1;
  }

  template <class Machine>
  LBM_INLINE void run(Index /*item*/, typename Machine::Tally& /*tally*/) const {
    using Pack = typename Machine::Pack;
    const auto stored = [](double value) { return Pack(static_cast<typename Machine::Real>(value)); };
    const Triple<double>& given = source.acceleration;
    const auto [r, a, eddy_factor] = medium.local_of<Pack>(
        {stored(given[0]), stored(given[1]), stored(given[2]), stored(source.viscosity)});
    *result = {{lane(r.two_minus_omega, 0), lane(r.keep_sum, 0), lane(r.keep_difference, 0),
                lane(r.keep_triple, 0), lane(r.fourth_normal, 0), lane(r.fourth_shear, 0)},
               {lane(a[0], 0), lane(a[1], 0), lane(a[2], 0)},
               eddy_factor};
  }
};

}  // namespace lbm
