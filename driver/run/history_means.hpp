#pragma once

#include "io/results/table.hpp"
#include "solver/statistics/running_mean.hpp"
#include "solver/statistics/swing_count.hpp"
#include "solver/stepping/simulation.hpp"

namespace lbm {

/// The means of the history's columns over rows from `average_from` on.
class HistoryMeans {
 public:
  /// Takes up what the simulation has kept from before a resume. It must outlive this.
  explicit HistoryMeans(Simulation& simulation);

  /// Of the simulation's present step, which counts only once.
  void add(const Row& row, double weight);
  /// Hands its state to the simulation, for the next checkpoint.
  void save() const;

  /// For the columns of a row.
  Row means(const Row& row) const;
  Row errors(const Row& row) const;
  /// Whether the present step has added to the means.
  bool is_current() const { return last_step_ == simulation_.step(); }
  /// Null if the column has had no value.
  const RunningMean* of(const std::string& column) const;
  /// How often a column has swung to and fro.
  double cycles_of(const std::string& column) const;

 private:
  Row by_column(const Row& row, std::optional<double> (RunningMean::*value)() const) const;

  Simulation& simulation_;
  std::map<std::string, RunningMean> columns_;
  std::map<std::string, SwingCount> swings_;
  Index last_step_ = -1;
};

}  // namespace lbm
