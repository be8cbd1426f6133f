#pragma once

#include "kernels/base/atomics.hpp"

namespace lbm {

/// What changes from step to step besides the flow. It lives on the device, so that steps need no host.
struct Clock {
  Index step = 0;
  /// The share of their full speed at which inlets and walls move in this step.
  double ramp = 1;
  /// This step's length over the longest one's, in whose units all lists and tables are. It has held since
  /// `leg_step`, when `leg_start` of the longest steps had passed.
  double stretch = 1;
  Index leg_step = 0;
  double leg_start = 0;

  /// One more than the offset of the last cell that was found blown up; zero if there is none.
  Word fault_mark = 0;
  /// Set at the end of a step that found one. That step is not counted and later ones do nothing, so the
  /// state in which the fault appeared is kept.
  bool has_stopped = false;

  LBM_INLINE double elapsed() const { return leg_start + static_cast<double>(step - leg_step) * stretch; }
  /// What turns the listed speed of an inlet, a fan or a wall into that of this step.
  LBM_INLINE double drive() const { return ramp * stretch; }

  /// `lanes` has a bit for each blown-up cell from `offset` on.
  LBM_INLINE void report_faults(Index offset, std::uint32_t lanes) {
    if (lanes == 0) return;
    for (; lanes != 0; lanes >>= 1U) ++offset;
    atomic_max(fault_mark, static_cast<Word>(offset));
  }
};

/// Rises from 0 to 1 over `duration`, with no jump in its first two derivatives.
LBM_INLINE double smooth_ramp(double elapsed, double duration) {
  if (elapsed >= duration) return 1;
  const double s = elapsed / duration;
  return s * s * s * (10 + s * (6 * s - 15));
}

}  // namespace lbm
