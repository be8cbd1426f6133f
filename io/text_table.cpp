#include "io/text_table.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/encoding.hpp"
#include "io/scanner.hpp"
#include "kernels/errors.hpp"

namespace lbm {
namespace {

using Fields = std::vector<std::string>;

/// Nothing if a quote never closes. One that does not begin its field, as in `6" duct`, is text.
std::optional<Fields> split_fields(std::string_view line, char separator) {
  Fields fields(1);
  bool is_in_quotes = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (is_in_quotes && line.substr(i, 2) == "\"\"") {
      fields.back() += line[i++];
    } else if (line[i] == '"' && (is_in_quotes || trimmed(fields.back()).empty())) {
      is_in_quotes = !is_in_quotes;
    } else if (line[i] == separator && !is_in_quotes) {
      fields.emplace_back();
    } else {
      fields.back() += line[i];
    }
  }
  for (std::string& field : fields) field = std::string(trimmed(field));
  return is_in_quotes ? std::nullopt : std::optional(std::move(fields));
}

/// A heading's name, and its unit if it has one.
std::pair<std::string_view, std::string_view> split_heading(std::string_view heading) {
  const std::size_t end = heading.find_first_of("[(/");
  if (end == std::string_view::npos) return {heading, ""};
  const std::string_view unit = heading.substr(end + 1);
  return {trimmed(heading.substr(0, end)), trimmed(unit.substr(0, unit.find_last_not_of("])") + 1))};
}

bool is_blank(std::string_view line) { return line.find_first_not_of(",;\t\" ") == std::string_view::npos; }
bool is_comment(std::string_view line) { return trimmed(line).starts_with('#'); }

/// Returns the separator. NumPy writes its header as a comment, so one of those serves if rows follow it.
char find_header(Scanner& scanner, const std::vector<std::string_view>& required, TextTable& table) {
  std::optional<char> found;
  for (Scanner ahead = scanner; !ahead.is_at_end();) {
    const std::string_view line = ahead.rest_of_line();
    const bool is_plain = !is_comment(line);
    for (const char separator : {'\t', ';', ','}) {
      TextTable header{split_fields(is_plain ? line : trimmed(line).substr(1), separator).value_or(Fields{})};
      if (!std::all_of(required.begin(), required.end(),
                       [&](std::string_view name) { return header.has(name); }))
        continue;
      found = separator;
      table = std::move(header);
      scanner = ahead;
      break;
    }
    if (found && is_plain && !is_blank(line)) break;
  }
  if (found) return *found;
  throw InputError(fmt::format("no line names the columns `{}`, with commas, semicolons or tabs between them",
                               fmt::join(required, "`, `")));
}

std::string with_point(const std::string& field) { return replaced(plain_signs(field), {{",", "."}}); }

/// As `#1,0.5,2,1` may, under `name,x,y,z`.
bool could_be_row(const Fields& fields, const TextTable& table,
                  const std::vector<std::string_view>& required) {
  if (fields.size() != table.names.size()) return false;
  for (std::size_t column = 0; column < fields.size(); ++column) {
    const auto is_it = [&](std::string_view name) { return table.is_named(column, name); };
    if (std::any_of(required.begin(), required.end(), is_it) && !to_number(with_point(fields[column])))
      return false;
  }
  return true;
}

/// Whether its one point or comma could as well group thousands, as in 1,250.
bool may_be_grouped(std::string_view number) {
  number.remove_prefix(std::min(number.size(), number.find_first_not_of("+-")));
  const std::size_t mark = number.find_first_of(".,");
  return mark >= 1 && mark <= 3 && number.size() == mark + 4 && number.front() != '0' &&
         number.find_first_not_of("0123456789", mark + 1) == std::string_view::npos;
}

/// Rewrites the columns that hold nothing but numbers. Where commas part the fields, one in a number is in
/// quotes, and needs another number to show that it is decimal. So does a point in a table of decimal commas
/// or of semicolons.
void use_decimal_points(TextTable& table, char separator) {
  std::vector<std::string*> numbers;
  for (std::size_t column = 0; column < table.names.size(); ++column) {
    const auto is_number = [&](const Fields& row) {
      return row[column].empty() || to_number(with_point(row[column]));
    };
    if (!std::all_of(table.rows.begin(), table.rows.end(), is_number)) continue;
    for (Fields& row : table.rows) numbers.push_back(&row[column]);
  }
  const auto first_with = [&](char mark, bool is_doubtful) -> const std::string* {
    const auto found = std::find_if(numbers.begin(), numbers.end(), [&](const std::string* field) {
      return field->find(mark) != std::string::npos && may_be_grouped(*field) == is_doubtful;
    });
    return found == numbers.end() ? nullptr : *found;
  };
  const std::string* comma = first_with(',', true);
  const std::string* point = first_with('.', true);
  const bool shows_commas = first_with(',', false) != nullptr;
  const bool shows_points = first_with('.', false) != nullptr;
  const std::string* doubtful = nullptr;
  if (shows_commas || comma != nullptr || (separator == ';' && !shows_points)) doubtful = point;
  if (comma != nullptr && (shows_points || (!shows_commas && separator != ';'))) doubtful = comma;
  if (doubtful != nullptr) {
    throw InputError(
        fmt::format("{} may have decimals or be a number of thousands; save the table with one "
                    "decimal mark throughout, and no grouping of digits",
                    excerpt(*doubtful)));
  }
  for (std::string* field : numbers) *field = with_point(*field);
}

}  // namespace

bool TextTable::is_named(std::size_t column, std::string_view name) const {
  const auto is_it = [&](std::string_view heading) { return lower_case(heading) == lower_case(name); };
  // Beside `z`, `z/H` is another quantity.
  return is_it(names[column]) ||
         (is_it(split_heading(names[column]).first) && std::none_of(names.begin(), names.end(), is_it));
}

bool TextTable::has(std::string_view name) const {
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (is_named(column, name)) return true;
  }
  return false;
}

std::vector<double> TextTable::numbers(std::string_view name, Dimension dimension) const {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (is_named(column, name)) columns.push_back(column);
  }
  if (columns.size() != 1) throw InputError(fmt::format("its header must name the column `{}` once", name));
  const std::string_view symbol = split_heading(names[columns.front()]).second;
  const std::optional<Unit> unit = symbol.empty() ? Unit{"", dimension, 1} : find_unit(symbol, dimension);
  if (!unit)
    throw InputError(
        fmt::format("{}, in column `{}`, is not the unit of {}", excerpt(symbol), name, describe(dimension)));
  std::vector<double> values;
  for (const Fields& row : rows) {
    const std::string& field = row[columns.front()];
    // A column with one bad field has kept its commas, and the message is to name that field.
    values.push_back(unit->factor * to_number(with_point(field)).value_or(NAN));
    if (std::isfinite(values.back())) continue;
    throw InputError(fmt::format("{} is not a finite number, in row {} of column `{}`", excerpt(field),
                                 values.size(), name));
  }
  return values;
}

TextTable parse_table(std::string bytes, const std::vector<std::string_view>& required) {
  const std::string text = as_utf8(std::move(bytes));
  Scanner scanner(text);
  TextTable table;
  const char separator = find_header(scanner, required, table);
  // Spreadsheets pad all lines to the width of the widest.
  const auto drop_padding = [](Fields& fields, std::size_t kept) {
    while (fields.size() > kept && fields.back().empty()) fields.pop_back();
  };
  drop_padding(table.names, 0);
  while (!scanner.is_at_end()) {
    const std::string_view line = scanner.rest_of_line();
    if (is_blank(line)) continue;
    std::optional<Fields> fields = split_fields(line, separator);
    if (fields) drop_padding(*fields, table.names.size());
    if (is_comment(line)) {
      if (!fields || !could_be_row(*fields, table, required)) continue;
      scanner.fail(excerpt(fields->front()) +
                   " may begin a comment or name a row; delete the line, or put the name in quotes");
    }
    if (!fields) scanner.fail("a quote does not close in its line");
    if (fields->size() != table.names.size()) {
      scanner.fail(fmt::format("a row has {} fields where the header has {}{}", fields->size(),
                               table.names.size(),
                               separator == ',' && fields->size() > table.names.size()
                                   ? " (decimal commas need semicolons between the fields)"
                                   : ""));
    }
    table.rows.push_back(std::move(*fields));
  }
  if (table.rows.empty()) throw InputError("it has no rows");
  use_decimal_points(table, separator);
  return table;
}

}  // namespace lbm
