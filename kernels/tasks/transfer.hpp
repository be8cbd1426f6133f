// Cells in and out of a field, one by one.
#pragma once

#include "kernels/field.hpp"
#include "kernels/medium.hpp"

namespace lbm {

struct Sample {
  double pressure;
  Triple<double> velocity;
};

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

/// Solid cells give zeros, and so do places outside the grid.
template <class Machine>
LBM_INLINE Sample sample_at(const Field& field, const Medium& medium, const Cell& cell) {
  const Index at = field.grid.offset(cell);
  if (!field.grid.holds(cell) || field.mask.is_solid(at)) return {};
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

/// Gives samples as a file holds them: scaled, in the flow's precision, all velocities and then all
/// pressures.
struct ReadImage : CellTask {
  double speed_scale, pressure_scale;
  void* numbers;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    using Real = typename Machine::Real;
    const Sample sample = sample_at<Machine>(field, medium, selection.cell(item));
    Real* const image = static_cast<Real*>(numbers);
    LBM_UNROLL
    for (int axis = 0; axis < 3; ++axis)
      image[3 * item + axis] = static_cast<Real>(speed_scale * sample.velocity[axis]);
    image[3 * selection.count + item] = static_cast<Real>(pressure_scale * sample.pressure);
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

/// Copies a field in equilibrium to `to`, with the shear stress that belongs to its velocity. Without it
/// the stress would ring for thousands of steps at a low viscosity.
struct AddStress : CellTask {
  Field to;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    using Real = typename Machine::Real;
    const Cell cell = selection.cell(item);
    const Index at = field.grid.offset(cell);
    Cumulants<Real> state = typename Machine::View(field).load(at);
    if (!field.mask.is_solid(at)) {
      Triple<Triple<Real>> gradient;
      for (int axis = 0; axis < 3; ++axis) gradient[axis] = derivative<Machine>(cell, axis, state);
      const Real dilation = gradient[0][0] + gradient[1][1] + gradient[2][2];
      const Real per_strain = Real(-1) / (3 * (2 - medium.local<Real>(at).rates.deficit));
      LBM_UNROLL
      for (int a = 0; a < 3; ++a) {
        const int b = (a + 1) % 3;
        state[2 * place_value(a)] = per_strain * 2 * (gradient[a][a] - dilation / 3);
        state[place_value(a) + place_value(b)] = per_strain * (gradient[a][b] + gradient[b][a]);
      }
    }
    typename Machine::View(to).store(at, state);
  }

 private:
  /// Central differences; one-sided next to a solid or a closed side.
  template <class Machine, class Real>
  LBM_INLINE Triple<Real> derivative(const Cell& cell, int axis, const Cumulants<Real>& centre) const {
    Triple<Real> difference{};
    int neighbours = 0;
    for (int sign = -1; sign <= 1; sign += 2) {
      const Arrival next = field.grid.follow(cell, along(axis, sign));
      const Index at = field.grid.offset(next.cell);
      if (!next.survives || field.mask.is_solid(at)) continue;
      const Cumulants<Real> state = typename Machine::View(field).load(at);
      const bool mirrored = next.direction != along(axis, sign);
      LBM_UNROLL
      for (int a = 0; a < 3; ++a) {
        const Real u = mirrored && a == axis ? -state.velocity(a) : state.velocity(a);
        difference[a] += Real(sign) * (u - centre.velocity(a));
      }
      ++neighbours;
    }
    const Real scale = neighbours == 2 ? Real(0.5) : Real(1);
    return {difference[0] * scale, difference[1] * scale, difference[2] * scale};
  }
};

}  // namespace lbm
