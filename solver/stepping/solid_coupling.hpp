#pragma once

#include <deque>

#include "solver/planning/plan.hpp"
#include "solver/solids/solids.hpp"
#include "solver/stepping/level.hpp"

namespace lbm {

/// Trades heat between the air on the devices and the solids on the host. For some steps the air sees fixed
/// wall temperatures and sums what it takes; then the solids lose just that. Its functions are collective.
class SolidCoupling {
 public:
  /// The plan must have solids. Both arguments must outlive this.
  SolidCoupling(const Plan& plan, const std::deque<Level>& levels);

  const Solids& solids() const { return solids_; }
  /// The first step after this one at which `exchange` is due.
  Index next_after(Index step) const { return (step / period_ + 1) * period_; }
  void exchange(double time);
  /// That this has taken, in real time.
  double seconds() const { return seconds_; }

  /// With what the air has taken since the last exchange.
  Solids::Books books(double time) const;

  void save(StateValues& values) const;
  void restore(const StateValues& values);

 private:
  /// Over all ranks.
  std::vector<FilmSums> sums_on(const Level& level) const;
  std::vector<FilmLoad> loads() const;
  void upload_temperatures() const;

  const Setup& setup_;
  const std::deque<Level>& levels_;
  /// In steps of the coarsest level.
  Index period_;
  Solids solids_;
  double seconds_ = 0;
};

}  // namespace lbm
