#include "io/text_table.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "io/scanner.hpp"
#include "kernels/errors.hpp"

namespace lbm {
namespace {

std::vector<std::string> split_fields(std::string_view line, const Scanner& scanner) {
  std::vector<std::string> fields(1);
  bool is_in_quotes = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (is_in_quotes && line.substr(i, 2) == "\"\"") {
      fields.back() += line[i++];
    } else if (line[i] == '"') {
      is_in_quotes = !is_in_quotes;
    } else if (line[i] == ',' && !is_in_quotes) {
      fields.emplace_back();
    } else {
      fields.back() += line[i];
    }
  }
  if (is_in_quotes) scanner.fail("a quote never closes");
  for (std::string& field : fields) field = std::string(trimmed(field));
  return fields;
}

}  // namespace

bool TextTable::has(std::string_view name) const {
  return std::any_of(names.begin(), names.end(),
                     [&](const std::string& own) { return lower_case(own) == lower_case(name); });
}

std::vector<double> TextTable::numbers(std::string_view name) const {
  const auto is_it = [&](const std::string& other) { return lower_case(other) == lower_case(name); };
  if (std::count_if(names.begin(), names.end(), is_it) != 1) {
    throw InputError(
        fmt::format("its first line must name the column `{}` once, with commas between the names", name));
  }
  const auto column = std::find_if(names.begin(), names.end(), is_it) - names.begin();
  std::vector<double> values;
  for (const std::vector<std::string>& row : rows) {
    values.push_back(to_number(row[column]).value_or(NAN));
    if (std::isfinite(values.back())) continue;
    throw InputError(fmt::format("{} is not a finite number, in row {} of column `{}`", excerpt(row[column]),
                                 values.size(), name));
  }
  return values;
}

TextTable parse_table(std::string_view text) {
  TextTable table;
  for (Scanner scanner(text); !scanner.is_at_end();) {
    const std::string_view line = trimmed(scanner.rest_of_line());
    if (line.find_first_not_of(", ") == std::string_view::npos || line.starts_with('#')) continue;
    std::vector<std::string> fields = split_fields(line, scanner);
    if (table.names.empty()) {
      table.names = std::move(fields);
    } else if (fields.size() == table.names.size()) {
      table.rows.push_back(std::move(fields));
    } else {
      scanner.fail(
          fmt::format("a row has {} fields where the first has {}", fields.size(), table.names.size()));
    }
  }
  if (table.rows.empty()) throw InputError("it has no rows");
  return table;
}

}  // namespace lbm
