// Tells a table's header, units and rows from the comments and notes round them.
#include <algorithm>
#include <functional>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/text/encoding.hpp"
#include "io/text/scanner.hpp"
#include "io/text/table_fields.hpp"
#include "io/text/text_table.hpp"
#include "kernels/base/errors.hpp"

namespace lbm {
namespace {

bool is_blank(std::string_view line) { return line.find_first_not_of(",;\t\" ") == std::string_view::npos; }
bool is_comment(std::string_view line) { return trimmed(line).starts_with('#'); }
bool is_filled(const std::string& field) { return !field.empty(); }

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
    const auto holds_number = [&](const TableRow& row) {
      return row[column].empty() || is_number(row[column]);
    };
    if (!std::all_of(table.rows.begin(), table.rows.end(), holds_number)) continue;
    for (TableRow& row : table.rows) numbers.push_back(&row[column]);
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
        fmt::format("{} may have decimals or be a number of thousands. Save the table with one "
                    "decimal mark throughout, and no grouping of digits.",
                    in_quotes(*doubtful)));
  }
  for (std::string* field : numbers) *field = with_point(*field);
}

class TableParser {
 public:
  TableParser(std::string_view text, const std::vector<std::string_view>& required) : scanner_(text) {
    find_header(required);
    TableRow& names = table_.names;
    // Spreadsheets pad all lines to the width of the widest.
    header_width_ = names.size();
    while (names.back().empty()) names.pop_back();
    table_.units.resize(names.size());
    shortest_row_ = {names.size(), 0};
    for (const std::string_view name : required) needed_.push_back(table_.columns_named(name).front());
    std::sort(needed_.begin(), needed_.end());
    own_width_ = std::find(names.begin() + static_cast<std::ptrdiff_t>(needed_.back()), names.end(), "") -
                 names.begin();
  }

  TextTable parse() {
    while (!scanner_.is_at_end()) {
      const std::string_view line = scanner_.rest_of_line();
      ++line_;
      if (is_blank(line)) continue;
      if (is_comment(line)) {
        check_comment(line);
      } else if (TableRow fields = fields_from(line); !take_units(fields, false) && !is_note(fields)) {
        add_row(std::move(fields));
      }
    }
    if (table_.rows.empty()) throw InputError("it has no rows. Add them under the header.");
    // A row may leave out its last notes. Among numbers, there is no telling which it has left out.
    for (const TableRow& row : table_.rows) {
      const auto [width, line] = shortest_row_;
      if (std::any_of(row.begin() + static_cast<std::ptrdiff_t>(width), row.end(), is_number))
        refuse_width(width, line);
    }
    use_decimal_points(table_, separator_);
    return std::move(table_);
  }

 private:
  /// NumPy writes its header as a comment, so one of those serves if rows follow it.
  void find_header(const std::vector<std::string_view>& required) {
    int number = 0;
    for (Scanner ahead = scanner_; !ahead.is_at_end();) {
      const std::string_view line = ahead.rest_of_line();
      ++number;
      const bool is_plain = !is_comment(line);
      for (const char separator : {'\t', ';', ','}) {
        TextTable header{
            split_fields(is_plain ? line : trimmed(line).substr(1), separator).value_or(TableRow{})};
        const auto is_absent = [&](std::string_view name) { return header.columns_named(name).empty(); };
        if (std::any_of(required.begin(), required.end(), is_absent)) continue;
        separator_ = separator;
        table_ = std::move(header);
        scanner_ = ahead;
        line_ = number;
        break;
      }
      if (line_ > 0 && is_plain && !is_blank(line)) break;
    }
    if (line_ > 0) return;
    throw InputError(fmt::format(
        "no line names the columns `{}`, with commas, semicolons or tabs between them. Give a CSV file with "
        "the columns {} and {}.",
        fmt::join(required, "`, `"), fmt::join(required.begin(), required.end() - 1, ", "), required.back()));
  }

  template <class Test>
  bool all_needed(const TableRow& fields, const Test& test) const {
    static const std::string absent;
    return std::all_of(needed_.begin(), needed_.end(), [&](std::size_t column) {
      return test(column < fields.size() ? fields[column] : absent);
    });
  }

  /// A note in quotes may go on in the next lines, but a stray quote must not swallow rows.
  TableRow fields_from(std::string_view line) {
    if (std::optional<TableRow> fields = split_fields(line, separator_)) return std::move(*fields);
    const auto is_row = [&](std::string_view text) {
      return all_needed(
          split_fields(replaced(std::string(text), {{"\"", ""}}), separator_).value_or(TableRow{}),
          is_number);
    };
    constexpr int most_lines = 50;
    std::string joined(line);
    int rows = is_row(line) ? 1 : 0;
    for (int more = 1; more < most_lines && !scanner_.is_at_end(); ++more) {
      const std::string_view next = scanner_.rest_of_line();
      if (is_row(next) && ++rows > 1) break;
      if (std::optional<TableRow> fields = split_fields(joined.append(" ").append(next), separator_)) {
        line_ += more;
        return std::move(*fields);
      }
    }
    throw InputError(fmt::format("a quote does not close, in line {}. Close it, or remove it.", line_));
  }

  /// Spreadsheets' error values and some names begin with `#` too, and their rows must not be lost.
  void check_comment(std::string_view line) {
    if (take_units(split_fields(trimmed(line).substr(1), separator_).value_or(TableRow{}), true)) return;
    const TableRow fields = split_fields(line, separator_).value_or(TableRow{});
    const auto first = std::find_if(fields.begin(), fields.end(), is_filled);
    if (first == fields.end()) return;
    const auto is_value = [](const std::string& field) {
      return is_number(field) || may_be_error_value(field);
    };
    const auto is_value_or_empty = [&](const std::string& field) { return field.empty() || is_value(field); };
    const bool is_needed = std::count(needed_.begin(), needed_.end(), first - fields.begin()) > 0;
    const bool stands_for_number = is_needed && may_be_error_value(*first) &&
                                   all_needed(fields, is_value_or_empty) &&
                                   std::any_of(first + 1, fields.end(), is_value);
    if (stands_for_number || is_known_error_value(*first)) {
      throw InputError(
          fmt::format("{} is a spreadsheet's error value, in row {}, in line {}. Mend the cell or delete the "
                      "row; if it is a comment, put a space after the `#`.",
                      in_quotes(*first), table_.rows.size() + 1, line_));
    }
    // As `#1,0.5,2,1` may, under `name,x,y,z`.
    const bool fits_as_row =
        fields.size() == table_.names.size() || fields.size() == header_width_ || !first->starts_with("# ");
    if (fits_as_row && all_needed(fields, is_value)) {
      throw InputError(fmt::format(
          "{} may begin a comment or name a row, in line {}. Delete the line, or put the name in quotes.",
          in_quotes(*first), line_));
    }
  }

  /// Whether these are the row of units. An unknown unit is refused once its column is asked for.
  bool take_units(const TableRow& fields, bool is_in_comment) {
    if (has_units_ || !table_.rows.empty()) return false;
    const auto is_dash = [](const std::string& field) {
      return plain_signs(std::string(bare_unit(field))) == "-";
    };
    const auto is_known = [](const std::string& field) { return is_unit(bare_unit(field)); };
    const auto is_unit_or_none = [&](const std::string& field) {
      return is_known(field) || is_dash(field) || bare_unit(field).empty();
    };
    const auto is_word = [](const std::string& field) {
      return field.find_first_of("#0123456789") == std::string::npos && !is_number(field);
    };
    const auto any_needed = [&](const auto& test) { return !all_needed(fields, std::not_fn(test)); };
    if (is_in_comment) {
      has_units_ =
          fields.size() > needed_.back() && all_needed(fields, is_unit_or_none) && any_needed(is_known);
    } else if (all_needed(fields, is_word)) {
      // Dashes beside a name are a point that has no place.
      const bool has_unit_word = all_needed(fields, is_filled) && !all_needed(fields, is_dash);
      has_units_ =
          has_unit_word || std::all_of(fields.begin(), fields.end(), is_unit_or_none) || any_needed(is_known);
    }
    for (std::size_t column = 0; has_units_ && column < std::min(fields.size(), table_.units.size());
         ++column) {
      if (!is_dash(fields[column])) table_.units[column] = bare_unit(fields[column]);
    }
    return has_units_;
  }

  /// Whether it has nothing in the table's own columns. A number before them counts the rows.
  bool is_note(const TableRow& fields) const {
    for (std::size_t column = 0; column < std::min(fields.size(), own_width_); ++column) {
      if (table_.names[column].empty() ? is_number(fields[column]) : is_filled(fields[column])) return false;
    }
    return true;
  }

  /// Of a row that is wider than the header: whether a separator too many may have pushed its fields along.
  bool may_be_shifted(const TableRow& fields) const {
    const auto beside = fields.begin() + std::ssize(table_.names);
    if (is_number(*beside)) return true;
    // Else a note may have been pushed out of the last column, by a decimal comma.
    const auto has_point = [](const std::string& field) { return field.find('.') != std::string::npos; };
    const auto are_numbers = [](const std::string& a, const std::string& b) {
      return is_number(a) && is_number(b);
    };
    return separator_ == ',' && needed_.back() + 1 < table_.names.size() && is_number(*(beside - 1)) &&
           std::any_of(beside, fields.end(), is_filled) && std::none_of(fields.begin(), beside, has_point) &&
           std::adjacent_find(fields.begin(), beside, are_numbers) != beside;
  }

  /// As the halves of numbers with decimal commas are, where commas also part the fields.
  bool are_whole_numbers(const TableRow& fields) const {
    const auto is_whole = [](const std::string& field) {
      return !is_number(field) || field.find('.') == std::string::npos;
    };
    return separator_ == ',' && fields.size() > table_.names.size() &&
           std::all_of(fields.begin(), fields.end(), is_whole);
  }

  void add_row(TableRow fields) {
    const std::size_t width = fields.size();
    const bool is_too_short = width <= needed_.back() || 2 * width < table_.names.size();
    if (is_too_short || ((width > header_width_ || are_whole_numbers(fields)) && may_be_shifted(fields)))
      refuse_width(width, line_);
    shortest_row_ = std::min(shortest_row_, std::pair(width, line_));
    fields.resize(table_.names.size());
    table_.rows.push_back(std::move(fields));
    table_.lines.push_back(line_);
  }

  [[noreturn]] void refuse_width(std::size_t width, int line) const {
    const std::size_t named = table_.names.size();
    throw InputError(fmt::format(
        "a row has {} fields where the header has {}, in line {}. {}", width, named, line,
        width < named ? "Give it a field for each column, or begin the line with `# ` if it is a note."
        : separator_ == ','
            ? "Name each column of numbers in the header; decimal commas need semicolons between the fields."
            : "Name each column of numbers in the header."));
  }

  Scanner scanner_;
  /// The last one that was read.
  int line_ = 0;
  char separator_ = ',';
  TextTable table_;
  /// The required columns, in order.
  std::vector<std::size_t> needed_;
  /// With the unnamed columns at its end.
  std::size_t header_width_ = 0;
  /// As far as the first unnamed column after the required ones.
  std::size_t own_width_ = 0;
  /// Its number of fields, and its line.
  std::pair<std::size_t, int> shortest_row_;
  bool has_units_ = false;
};

}  // namespace

TextTable parse_table(std::string_view bytes, const std::vector<std::string_view>& required) {
  const std::string text = as_utf8(bytes);
  return TableParser(text, required).parse();
}

}  // namespace lbm
