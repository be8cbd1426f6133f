// The fields of a snapshot.
#pragma once

#include "kernels/tasks/gradient_tasks.hpp"

namespace lbm {

enum class FieldKind : std::uint8_t {
  velocity,
  pressure,
  vorticity,
  q_criterion,
  mean_velocity,
  mean_pressure,
  mean_speed,
  rms_velocity,
  rms_speed
};

LBM_INLINE constexpr int components_of(FieldKind kind) {
  return kind == FieldKind::velocity || kind == FieldKind::vorticity || kind == FieldKind::mean_velocity ||
                 kind == FieldKind::rms_velocity
             ? 3
             : 1;
}

/// Gives one field as a file holds it: scaled, in the flow's precision, and zero outside the box's air.
struct ReadImage : CellTask {
  Box box;
  const BoundaryCell* boundary;
  MeanField means;
  FieldKind kind;
  double scale;
  void* numbers;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    using Real = typename Machine::Real;
    const Cell cell = selection.cell(item);
    const bool is_air = box.holds(cell) && !field.mask.is_solid(field.grid.offset(cell));
    const Triple<double> values = is_air ? values_at<Machine>(cell) : Triple<double>{};
    LBM_UNROLL
    for (int n = 0; n < 3; ++n) {
      if (n < components_of(kind))
        static_cast<Real*>(numbers)[components_of(kind) * item + n] = static_cast<Real>(scale * values[n]);
    }
  }

 private:
  template <class Machine>
  LBM_INLINE Triple<double> values_at(const Cell& cell) const {
    if (kind == FieldKind::velocity || kind == FieldKind::pressure) {
      const Sample sample = sample_at<Machine>(field, medium, cell);
      return kind == FieldKind::velocity ? sample.velocity : Triple<double>{sample.pressure};
    }
    if (kind == FieldKind::vorticity || kind == FieldKind::q_criterion) {
      const auto g = velocity_gradient<Machine>(field, boundary, cell);
      if (kind == FieldKind::vorticity) return {g[1][2] - g[2][1], g[2][0] - g[0][2], g[0][1] - g[1][0]};
      // Half of the squared rate of rotation less the squared rate of strain.
      return {-(g[0][0] * g[0][0] + g[1][1] * g[1][1] + g[2][2] * g[2][2]) / 2 - g[0][1] * g[1][0] -
              g[1][2] * g[2][1] - g[2][0] * g[0][2]};
    }
    const Statistics kept = means.statistics(cell);
    if (kind == FieldKind::mean_velocity) return kept.mean.velocity;
    if (kind == FieldKind::rms_velocity) return kept.rms.velocity;
    if (kind == FieldKind::rms_speed) return {kept.rms_speed};
    return {kind == FieldKind::mean_speed ? kept.mean_speed : kept.mean.pressure};
  }
};

}  // namespace lbm
