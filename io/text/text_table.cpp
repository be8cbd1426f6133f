// The columns of a table. table_parser.cpp finds its rows.
#include "io/text/text_table.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "io/text/encoding.hpp"
#include "io/text/scanner.hpp"
#include "io/text/table_fields.hpp"
#include "kernels/base/errors.hpp"

namespace lbm {
namespace {

/// To SI, from the unit in the heading or in the row of units.
double factor_of_column(const TextTable& table, std::size_t column, Dimension dimension) {
  const auto [name, in_heading] = split_heading(table.names[column]);
  const std::string_view in_row = table.units[column];
  std::optional<double> factor;
  for (const std::string_view symbol : {in_heading, in_row}) {
    if (symbol.empty() || (dimension == Dimension::none && (symbol == "-" || symbol == "1"))) continue;
    const std::optional<Unit> unit = find_unit(symbol, dimension);
    if (!unit) {
      throw InputError(fmt::format("{}, in column `{}`, is not the unit of {}. Write one of those.",
                                   in_quotes(symbol), name, describe(dimension)));
    }
    if (factor && *factor != unit->factor) {
      throw InputError(
          fmt::format("column `{}` is in {} by its heading, and in {} by the row of units. Remove the "
                      "wrong one.",
                      name, in_heading, in_row));
    }
    factor = unit->factor;
  }
  if (!factor && needs_unit(dimension)) {
    throw InputError(fmt::format(
        "column `{0}` is {1}, and needs its unit. Put one of those in its heading, as in `{0} [deg]`.", name,
        describe(dimension)));
  }
  return factor.value_or(1);
}

const char* remedy_for_field(const std::string& field) {
  if (field.empty()) return "Fill it in, or delete the row.";
  if (may_be_error_value(field) || field.starts_with("Err:"))
    return "That is a spreadsheet's error value: mend the cell, or delete the row.";
  if (field.find_first_of("0123456789") <= 1)
    return "Write a plain number, with no grouping of digits, and put its unit in the header.";
  return "Write a number there, or begin the line with `# ` if it is a note.";
}

}  // namespace

std::vector<std::size_t> TextTable::columns_named(std::string_view name) const {
  const std::string wanted = lower_case(name);
  std::vector<std::size_t> plain;
  std::vector<std::size_t> with_unit;
  for (std::size_t column = 0; column < names.size(); ++column) {
    const std::string lowered = lower_case(names[column]);
    if (replaced(std::string(split_heading(lowered).first), {{" ", "_"}}) == wanted)
      (lowered == wanted ? plain : with_unit).push_back(column);
  }
  // Beside `z`, `z/H` is another quantity.
  return plain.empty() ? with_unit : plain;
}

bool TextTable::has(std::string_view name) const {
  for (const std::size_t column : columns_named(name)) {
    if (std::any_of(rows.begin(), rows.end(), [&](const TableRow& row) { return !row[column].empty(); }))
      return true;
  }
  return false;
}

std::string TextTable::heading(std::size_t column) const {
  const bool adds_unit = !units[column].empty() && split_heading(names[column]).second != units[column];
  return adds_unit ? fmt::format("{} [{}]", names[column], units[column]) : names[column];
}

std::vector<double> TextTable::numbers(std::string_view name, Dimension dimension) const {
  const std::vector<std::size_t> columns = columns_named(name);
  if (columns.size() != 1) {
    throw InputError(
        fmt::format("its header names the column `{}` {} times. Name it once.", name, columns.size()));
  }
  const double factor = factor_of_column(*this, columns.front(), dimension);
  std::vector<double> values;
  for (const TableRow& row : rows) {
    const std::string& field = row[columns.front()];
    // A column with one bad field has kept its commas, and the message is to name that field.
    values.push_back(factor * to_number(with_point(field)).value_or(NAN));
    if (std::isfinite(values.back())) continue;
    throw InputError(
        fmt::format("{}, in row {} of column `{}`, in line {}. {}",
                    field.empty() ? "a number is missing" : in_quotes(field) + " is not a finite number",
                    values.size(), name, lines[values.size() - 1], remedy_for_field(field)));
  }
  return values;
}

}  // namespace lbm
