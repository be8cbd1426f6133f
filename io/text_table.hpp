#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lbm {

/// A CSV file that a user has written.
struct TextTable {
  std::vector<std::string> names;
  /// Each has a field for each name.
  std::vector<std::vector<std::string>> rows;

  bool has(std::string_view name) const;
  /// Of the column with this name, in either case. Throws an InputError unless all are finite.
  std::vector<double> numbers(std::string_view name) const;
};

/// The first line names the columns. Empty lines and those that begin with `#` are skipped. A field in double
/// quotes may hold commas. Throws an InputError that gives the line.
TextTable parse_table(std::string_view text);

}  // namespace lbm
