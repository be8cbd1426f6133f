#pragma once

#include <optional>
#include <string>
#include <vector>

namespace lbm {

struct Column {
  std::string name;
  /// Nothing leaves the field empty.
  std::optional<double> value;
};

using Row = std::vector<Column>;

/// Nothing if the row has no such column, or no value in it.
std::optional<double> value_in(const Row& row, const std::string& column);

/// Lines of a CSV file, with further fields of any text. The columns' names never hold a comma or a quote.
std::string csv_header(const Row& row, const std::vector<std::string>& texts = {});
std::string csv_line(const Row& row, const std::vector<std::string>& texts = {});
/// Undoes csv_header, for a header with no further texts.
Row columns_of_header(const std::string& line);

}  // namespace lbm
