#include "io/results/table.hpp"

#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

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

}  // namespace lbm
