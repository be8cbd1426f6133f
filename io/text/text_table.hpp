#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/text/quantity.hpp"

namespace lbm {

/// A CSV file that a user has written. Its errors are InputErrors that give the cause and then the remedy.
struct TextTable {
  std::vector<std::string> names;
  /// Each has a field for each name. Numbers have decimal points.
  std::vector<std::vector<std::string>> rows;
  /// For each name, what a row of units gives, or nothing.
  std::vector<std::string> units;
  /// For each row, its line in the file.
  std::vector<int> lines;

  /// A column answers to its name in either case, with spaces for `_`, and with a unit after it: `X [mm]`, `x
  /// (mm)` or `x / mm`.
  std::vector<std::size_t> columns_named(std::string_view name) const;
  /// Whether there is such a column, with anything in it.
  bool has(std::string_view name) const;
  /// Its name, with the unit from a row of units.
  std::string heading(std::size_t column) const;
  /// In SI units. Fails unless all are finite.
  std::vector<double> numbers(std::string_view name, Dimension dimension) const;
};

/// The header is the first line that names all the `required` columns, and shows whether commas, semicolons
/// or tabs part the fields. A row of units may follow it. Lines above it, empty rows, `#` comments and notes
/// beside the table are skipped. A field may be in double quotes.
TextTable parse_table(std::string_view bytes, const std::vector<std::string_view>& required);

}  // namespace lbm
