#include "io/text/scanner.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "kernels/base/errors.hpp"

namespace lbm {
namespace {

bool is_break(char c) { return c == '\n' || c == '\r'; }
bool is_space(char c) { return c == ' ' || c == '\t' || c == '\0' || is_break(c); }

/// Takes off the front of a text as far as `goes_on` holds.
template <class Test>
std::string_view take_while(std::string_view& text, Test goes_on) {
  const std::string_view front =
      text.substr(0, std::find_if_not(text.begin(), text.end(), goes_on) - text.begin());
  text.remove_prefix(front.size());
  return front;
}

}  // namespace

std::optional<double> to_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

std::string_view trimmed(std::string_view text) {
  take_while(text, is_space);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& c : lowered) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lowered;
}

std::string excerpt(std::string_view text) {
  std::string start(text.substr(0, 40));
  std::replace_if(
      start.begin(), start.end(), [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
  return "'" + start + "'";
}

Scanner::Scanner(std::string_view text) : text_(text), rest_(text) {
  if (rest_.starts_with("\xef\xbb\xbf")) rest_.remove_prefix(3);
}

std::string_view Scanner::word() {
  take_while(rest_, is_space);
  return word_in_line();
}

std::string_view Scanner::word_in_line() {
  take_while(rest_, [](char c) { return is_space(c) && !is_break(c); });
  return take_while(rest_, [](char c) { return !is_space(c); });
}

std::string_view Scanner::rest_of_line() {
  const std::string_view line = take_while(rest_, [](char c) { return !is_break(c); });
  rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, rest_.size()));
  return line;
}

double Scanner::number(std::string_view word) const {
  const std::optional<double> value = to_number(word);
  if (value && std::isfinite(*value)) return *value;
  if (word.empty()) fail(is_at_end() ? "it is cut short" : "a number is missing");
  fail(excerpt(word) + " is not a finite number" +
       (word.find(',') != std::string_view::npos ? " (decimals take a point)" : ""));
}

void Scanner::fail(const std::string& cause) const {
  std::string_view done = text_.substr(0, text_.size() - rest_.size());
  done.remove_suffix(done.ends_with('\n') ? 1 : 0);
  throw InputError(fmt::format("{}, in line {}", cause, 1 + std::count(done.begin(), done.end(), '\n')));
}

}  // namespace lbm
