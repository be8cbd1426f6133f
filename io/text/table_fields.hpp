// The fields of one line of a CSV file, and what each may hold.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lbm {

using TableRow = std::vector<std::string>;

/// Nothing if a quote never closes. One that does not begin its field, as in `6" duct`, is text.
std::optional<TableRow> split_fields(std::string_view line, char separator);

/// A heading's name, and its unit if it has one.
std::pair<std::string_view, std::string_view> split_heading(std::string_view heading);
/// Without the brackets round it.
std::string_view bare_unit(std::string_view unit);

/// Its start, for a message. Unlike a mesh's bytes it is known to be UTF-8, so it keeps its letters.
std::string in_quotes(std::string_view field);

/// With a decimal point for a comma, and the signs of ASCII.
std::string with_point(const std::string& field);
/// With either decimal mark.
bool is_number(const std::string& field);

/// One of the values that spreadsheets are known to show where a formula fails, such as `#N/A`.
bool is_known_error_value(std::string_view field);
/// Shaped like one in any language, or like the `####` of too narrow a column. So is the comment `#TODO`.
bool may_be_error_value(std::string_view field);

}  // namespace lbm
