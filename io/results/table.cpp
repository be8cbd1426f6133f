#include "io/results/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace lbm {
namespace {

std::string line_of(std::vector<std::string> fields, const std::vector<std::string>& texts) {
  for (const std::string& text : texts) {
    std::string& field = fields.emplace_back();
    for (const char c : text) field.append(c == '"' ? 2 : 1, c);
    if (field.find_first_of("\",") != std::string::npos) field = fmt::format("\"{}\"", field);
  }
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
  for (const Column& column : row) names.push_back(column.name);
  return line_of(std::move(names), texts);
}

std::string csv_line(const Row& row, const std::vector<std::string>& texts) {
  std::vector<std::string> fields;
  // Adding zero turns -0 into 0.
  for (const Column& column : row)
    fields.push_back(column.value ? fmt::format("{:.13g}", *column.value + 0.0) : "");
  return line_of(std::move(fields), texts);
}

}  // namespace lbm
