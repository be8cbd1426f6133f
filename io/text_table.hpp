#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/case/quantity.hpp"

namespace lbm {

/// A CSV file that a user has written.
struct TextTable {
  std::vector<std::string> names;
  /// Each has a field for each name. Numbers have decimal points.
  std::vector<std::vector<std::string>> rows;

  /// A column answers to its name in either case, and with a unit after it: `X [mm]`, `x (mm)` or `x / mm`.
  bool is_named(std::size_t column, std::string_view name) const;
  bool has(std::string_view name) const;
  /// In SI units. Throws an InputError unless all are finite.
  std::vector<double> numbers(std::string_view name, Dimension dimension) const;
};

/// The header is the first line that names all the `required` columns, and shows whether commas, semicolons
/// or tabs part the fields. Lines above it, empty rows and `#` comments are skipped. A field may
/// be in double quotes. Throws an InputError that gives the line.
TextTable parse_table(std::string bytes, const std::vector<std::string_view>& required);

}  // namespace lbm
