#pragma once

#include <filesystem>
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

/// A whole column, with NaN in its empty fields.
struct Series {
  std::string name;
  std::vector<double> values;
};

/// The first columns of a file of such lines, from every n-th row.
std::vector<Series> read_series(const std::filesystem::path& file, std::size_t most_columns,
                                std::size_t stride = 1);
std::string csv_text(const std::vector<Series>& table);

}  // namespace lbm
