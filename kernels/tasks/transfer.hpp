// Cells in and out of a field, one by one.
#pragma once

#include "kernels/field.hpp"
#include "kernels/means.hpp"
#include "kernels/medium.hpp"

namespace lbm {

/// A stretch of a sequence of cells: of a list, or of a lattice of points, x fastest.
struct Selection {
  const Cell* list = nullptr;
  /// Point p of these is the cell at `origin + stride p`.
  Box points;
  Cell origin{};
  int stride = 1;
  Index first = 0;
  Index count = 0;

  LBM_INLINE static Selection of(const Box& box) { return {.points = box, .count = box.count()}; }

  LBM_INLINE Cell cell(Index item) const {
    if (list != nullptr) return list[first + item];
    const Cell point = points.cell(first + item);
    return origin + Cell{stride * point[0], stride * point[1], stride * point[2]};
  }
};

/// A task with one item for each selected cell.
struct CellTask {
  Field field;
  Medium medium;
  Selection selection;

  template <class Machine>
  LBM_INLINE Index items() const {
    return selection.count;
  }

  LBM_INLINE Index offset(Index item) const { return field.grid.offset(selection.cell(item)); }
};

/// Solid cells give zeros.
template <class Machine>
LBM_INLINE Sample sample_at(const Field& field, const Medium& medium, const Cell& cell) {
  const Index at = field.grid.offset(cell);
  if (field.mask.is_solid(at)) return {};
  const auto state = typename Machine::View(field).load(at);
  const auto u = air_velocity(state, medium.local<typename Machine::Real>(at));
  return {air_pressure(state), {u[0], u[1], u[2]}};
}

struct ReadSamples : CellTask {
  Sample* samples;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    samples[item] = sample_at<Machine>(field, medium, selection.cell(item));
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

/// Fills the medium's values for each cell.
struct WriteSources : CellTask {
  const Source* sources;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    medium.set<typename Machine::Real>(offset(item), sources[item]);
  }
};

}  // namespace lbm
