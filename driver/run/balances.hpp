#pragma once

#include "driver/run/log.hpp"
#include "io/results/summary.hpp"
#include "solver/monitors/scalar_budgets.hpp"

namespace lbm {

/// Balances mass, heat and scalars from `average_from` on, or else from the start. Its functions are
/// collective.
class Balances {
 public:
  /// Keeps its state in the simulation, which must outlive this.
  explicit Balances(Simulation& simulation);

  /// To be called at `average_from`.
  void begin();

  /// `record` must have its means. It tells the log of heat and scalars, and warns of any balance that is
  /// off.
  std::vector<Balance> close(const RunRecord& record, Log& log) const;

  /// The name of a balance in which the air has stored more than a share of the turnover, if there is one.
  std::optional<std::string> unsettled(const Row& means, double share) const;

  /// The mean age of the air that has left for good; nothing if none has.
  std::optional<double> exhaust_age(int scalar) const;

 private:
  struct Tally {
    Balance balance;
    /// What its imbalance is a share of.
    double turnover = 0;
  };

  /// From the flow rates in a row: means since the beginning, or else those of this moment.
  Tally of_mass(const Row& row, bool is_of_means) const;
  Tally of_scalar(int scalar, const ScalarBudget& budget) const;
  void add_solids(Balance& balance, double duration) const;
  Balance close_mass(const RunRecord& record, Log& log) const;
  /// The scalar's book at the beginning, and the time of that.
  std::pair<ScalarBudget, double> first_budget(int scalar) const;

  Simulation& simulation_;
};

}  // namespace lbm
