// The fields of a snapshot.
#pragma once

#include "kernels/monitors/field_kind.hpp"
#include "kernels/monitors/means.hpp"
#include "kernels/monitors/resampling.hpp"
#include "kernels/monitors/velocity_gradient.hpp"

namespace lbm {

/// Gives one field as a file holds it: zero + scale * value, in the flow's precision. The value is nought
/// outside the box's air.
struct ReadField : ReadingTask {
  MeanField means;
  FieldKind kind;
  double zero, scale;
  void* numbers;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    using Real = typename Machine::Real;
    const Cell cell = home(item);
    Triple<double> values{};
    // A ghost has no gradient, so a point takes that of its own cell.
    const bool interpolates =
        resampling.is_on && kind != FieldKind::vorticity && kind != FieldKind::q_criterion;
    if (is_air(cell) && !interpolates) values = values_at<Machine>(cell);
    if (is_air(cell) && interpolates) {
      const bool is_mirrored = kind == FieldKind::velocity || kind == FieldKind::mean_velocity;
      stencil(item).for_neighbours(field.cells.grid, [&](const Neighbour& neighbour) {
        const Triple<double> own = values_at<Machine>(neighbour.cell);
        for (int n = 0; n < 3; ++n)
          values[n] += neighbour.weight * (is_mirrored ? neighbour.signs[n] : 1) * own[n];
      });
    }
    LBM_UNROLL
    for (int n = 0; n < 3; ++n) {
      if (n < components_of(kind))
        static_cast<Real*>(numbers)[components_of(kind) * item + n] =
            static_cast<Real>(zero + scale * values[n]);
    }
  }

 private:
  template <class Machine>
  LBM_OUTLINE Triple<double> values_at(const Cell& cell) const {
    if (kind == FieldKind::velocity || kind == FieldKind::pressure) {
      const Sample sample = sample_at<Machine>(field, medium, field.cells.offset(cell));
      return kind == FieldKind::velocity ? sample.velocity : Triple<double>{sample.pressure};
    }
    if (kind == FieldKind::vorticity || kind == FieldKind::q_criterion) {
      const auto g = velocity_gradient<Machine>(field, cuts, cell);
      if (kind == FieldKind::vorticity) return {g[1][2] - g[2][1], g[2][0] - g[0][2], g[0][1] - g[1][0]};
      // Half of the squared rate of rotation less the squared rate of strain.
      return {-(g[0][0] * g[0][0] + g[1][1] * g[1][1] + g[2][2] * g[2][2]) / 2 - g[0][1] * g[1][0] -
              g[1][2] * g[2][1] - g[2][0] * g[0][2]};
    }
    const Statistics kept = means.statistics(field.cells.offset(cell));
    if (kind == FieldKind::mean_velocity) return kept.mean.velocity;
    if (kind == FieldKind::rms_velocity) return kept.rms.velocity;
    if (kind == FieldKind::rms_speed) return {kept.rms_speed};
    return {kind == FieldKind::mean_speed ? kept.mean_speed : kept.mean.pressure};
  }
};

}  // namespace lbm
