#pragma once

#include <map>

#include "io/case/formula.hpp"
#include "io/results/table.hpp"

namespace lbm {

/// The columns that a case defines by formulas in the others, and in one another.
class DerivedColumns {
 public:
  /// `row` has all the others. Throws a SetupError for a formula that cannot be read or that leads back to
  /// itself.
  DerivedColumns(const std::map<std::string, std::string>& formulas, const Row& row);

  /// A column is empty where its formula gives no finite number, or reads one that is empty.
  void add_to(Row& row, double time, double depth) const;

 private:
  struct Derived {
    std::size_t place;
    Formula formula;
    /// The places in the row of its values.
    std::vector<std::size_t> sources;
  };

  std::vector<std::string> names_;
  /// Each comes after those that it reads.
  std::vector<Derived> in_order_;
};

}  // namespace lbm
