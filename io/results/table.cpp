#include "io/results/table.hpp"

#include <cmath>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/files/input_file.hpp"
#include "io/text/encoding.hpp"
#include "io/text/scanner.hpp"

namespace lbm {
namespace {

/// A spreadsheet runs a field that begins like a formula, unless an apostrophe comes first.
std::string field_of(const std::string& text) {
  const bool looks_like_formula = text.find_first_of("=+-@") == 0 && !to_number(text);
  const std::string field = (looks_like_formula ? "'" : "") + replaced(text, {{"\"", "\"\""}});
  return field.find_first_of("\",;\t") == std::string::npos ? field : fmt::format("\"{}\"", field);
}

std::string line_of(std::vector<std::string> fields, const std::vector<std::string>& texts) {
  for (const std::string& text : texts) fields.push_back(field_of(text));
  return fmt::format("{}\n", fmt::join(fields, ","));
}

}  // namespace

std::optional<double> value_in(const Row& row, const std::string& column) {
  for (const Column& each : row) {
    if (each.name == column) return each.value;
  }
  return std::nullopt;
}

std::string csv_header(const Row& row, const std::vector<std::string>& texts) {
  std::vector<std::string> names;
  for (const Column& column : row) names.push_back(field_of(column.name));
  return line_of(std::move(names), texts);
}

Row columns_of_header(const std::string& line) {
  Row columns;
  std::istringstream fields(line);
  for (std::string name; std::getline(fields, name, ',');)
    columns.push_back({name.substr(name.starts_with('\'') ? 1 : 0), {}});
  return columns;
}

std::string csv_line(const Row& row, const std::vector<std::string>& texts) {
  std::vector<std::string> fields;
  // Adding zero turns -0 into 0.
  for (const Column& column : row)
    fields.push_back(column.value ? fmt::format("{:.13g}", *column.value + 0.0) : "");
  return line_of(std::move(fields), texts);
}

std::vector<Series> read_series(const std::filesystem::path& file, std::size_t most_columns,
                                std::size_t stride) {
  std::ifstream stream = open_input(file);
  std::string line;
  std::getline(stream, line);
  std::vector<Series> all;
  for (const Column& column : columns_of_header(std::string(trimmed(line)))) {
    if (all.size() < most_columns) all.push_back({column.name});
  }
  for (std::size_t row = 0; std::getline(stream, line); ++row) {
    if (row % stride != 0) continue;
    std::string_view rest = trimmed(line);
    for (Series& series : all) {
      const std::string_view field = rest.substr(0, rest.find(','));
      series.values.push_back(to_number(field).value_or(NAN));
      rest.remove_prefix(std::min(rest.size(), field.size() + 1));
    }
  }
  return all;
}

std::string csv_text(const std::vector<Series>& table) {
  Row row;
  for (const Series& series : table) row.push_back({series.name});
  std::string text = csv_header(row);
  for (std::size_t line = 0; line < table.front().values.size(); ++line) {
    for (std::size_t column = 0; column < row.size(); ++column)
      row[column].value = table[column].values[line];
    text += csv_line(row);
  }
  return text;
}

}  // namespace lbm
