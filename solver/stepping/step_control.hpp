#pragma once

#include "solver/planning/plan.hpp"

namespace lbm {

/// The most that the air does at one time, in lattice units.
struct LatticePeaks {
  double speed;
  /// The typical speed of the fast air: the root of the mean u^8 over the mean u^6. It is about that of a
  /// jet's core, but that of the stream round a body.
  double bulk_speed;
  /// The size of the density less one: the greatest, the greatest away from boundaries, and that of its mean.
  double density, open_density, mean_density;
};

/// Keeps a free step as long as the flow and the values in time allow. It looks at certain steps, and decides
/// from the state alone, so that all ranks and a resumed run decide alike.
class StepControl {
 public:
  /// The plan must outlive this.
  explicit StepControl(const Plan& plan);

  /// The step at which it must next be asked.
  Index next_review() const { return static_cast<Index>(next_review_); }
  /// The step's new stretch and its cause, if it is to change. Throws a DivergenceError if no step would do.
  std::optional<Scale> review(Index step, const LatticePeaks& peaks);

  void save(StateValues& values) const;
  void restore(Index step, const StateValues& values);

 private:
  static StateMembers<StepControl> members();
  /// The stretch at which the worst of the coming steps would be at its aim.
  Scale wanted_stretch(Index step, Index coming, const LatticePeaks& peaks) const;
  Index steps_between_reviews(Index age) const;

  const Plan& plan_;
  double next_review_;
  /// The step may grow from that step on, as far as the least stretch that was wanted up to then allows.
  double calm_until_, calm_stretch_ = 1;
};

}  // namespace lbm
