#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "solver/base/parallel.hpp"

namespace lbm {

/// A sparse row: columns, each once, with their values.
using Weights = std::vector<std::pair<int, double>>;

inline void add_weight(Weights& row, int column, double value) {
  const auto same = std::ranges::find(row, column, &Weights::value_type::first);
  (same == row.end() ? row.emplace_back(column, 0) : *same).second += value;
}

inline void add_weights(Weights& row, const Weights& more, double factor) {
  for (const auto& [column, value] : more) add_weight(row, column, factor * value);
}

inline double weighted(const Weights& row, std::span<const double> values) {
  double sum = 0;
  for (const auto& [column, value] : row) sum += value * values[column];
  return sum;
}

inline std::vector<Weights> transposed(const std::vector<Weights>& rows, Index columns) {
  std::vector<Weights> result(columns);
  for (int row = 0; row < std::ssize(rows); ++row) {
    for (const auto& [column, value] : rows[row]) result[column].emplace_back(row, value);
  }
  return result;
}

/// A matrix in compressed rows. Its products have the same bits on any number of threads.
template <class Value = double>
class SparseRows {
 public:
  SparseRows() = default;
  explicit SparseRows(const std::vector<Weights>& rows) {
    constexpr Index worth_a_thread = 1 << 15;
    for (const Weights& row : rows) {
      for (const auto& [column, value] : row) entries_.push_back({column, static_cast<Value>(value)});
      starts_.push_back(std::ssize(entries_));
      if (starts_.back() - starts_[batches_.back()] > worth_a_thread) batches_.push_back(count());
    }
    batches_.push_back(count());
  }

  Index count() const { return std::ssize(starts_) - 1; }

  std::vector<double> times(std::span<const double> x) const {
    std::vector<double> product(count());
    parallel_for(std::ssize(batches_) - 1, [&](Index batch) {
      for (Index row = batches_[batch]; row < batches_[batch + 1]; ++row) {
        double sum = 0;
        for (Index n = starts_[row]; n < starts_[row + 1]; ++n)
          sum += entries_[n].value * x[entries_[n].column];
        product[row] = sum;
      }
    });
    return product;
  }

 private:
  struct Entry {
    int column;
    Value value;
  };

  std::vector<Entry> entries_;
  std::vector<Index> starts_{0};
  /// The rows at which the threads' pieces of work begin.
  std::vector<Index> batches_{0};
};

}  // namespace lbm
