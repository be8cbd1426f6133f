#pragma once

#include "driver/log.hpp"
#include "io/results/summary.hpp"
#include "solver/monitors/scalar_books.hpp"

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

  /// The mean age of the air that has left for good; nothing if none has.
  std::optional<double> exhaust_age(int scalar) const;

 private:
  Balance of_mass(const RunRecord& record, Log& log) const;
  Balance of_scalar(int scalar, const ScalarBook& book) const;
  /// The scalar's book at the beginning, and the time of that.
  std::pair<ScalarBook, double> first_book(int scalar) const;

  Simulation& simulation_;
};

}  // namespace lbm
