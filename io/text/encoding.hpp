// Text as editors and spreadsheets save it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lbm {

/// From UTF-8 or UTF-16, with or without a byte order mark; what is neither is taken for Windows-1252. Each
/// kind of line break becomes a line feed.
std::string as_utf8(std::string_view bytes);

/// For a file that may be binary, or too large to be copied without need.
bool begins_as_utf16(std::string_view bytes);

/// As many whole letters of UTF-8 as fit.
std::string_view first_letters(std::string_view text, std::size_t most_bytes);

/// Turns the minus signs and no-break spaces of typeset numbers into those of ASCII.
std::string plain_signs(std::string text);

/// Each pair is a pattern, and what is to stand in its place.
std::string replaced(std::string text,
                     const std::vector<std::pair<std::string_view, std::string_view>>& pairs);

}  // namespace lbm
