#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lbm {

/// Nothing unless the whole text is one number. No locale changes that.
std::optional<double> to_number(std::string_view text);

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);

/// The start of a text, fit to stand in a message.
std::string excerpt(std::string_view text);

/// Takes a text apart into lines and words. It skips a byte order mark, and takes any kind of line break.
class Scanner {
 public:
  explicit Scanner(std::string_view text);

  bool is_at_end() const { return rest_.empty(); }
  std::string_view rest() const { return rest_; }

  /// Both are empty if none is left.
  std::string_view word();
  std::string_view word_in_line();
  /// Up to the next break, which it passes.
  std::string_view rest_of_line();

  /// Of a word that it gave. Fails unless that is a finite number.
  double number(std::string_view word) const;
  /// Throws an InputError with the line.
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  std::string_view text_, rest_;
};

}  // namespace lbm
