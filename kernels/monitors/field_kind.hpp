#pragma once

#include "kernels/base/number.hpp"

namespace lbm {

/// What a snapshot can show of the flow.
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

}  // namespace lbm
