#include "io/case/suggestion.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace lbm {
namespace {

/// Levenshtein's, ignoring case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (std::tolower(letter) == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

bool is_among(std::string_view word, const Options& options) {
  return std::count(options.begin(), options.end(), word) > 0;
}

std::optional<std::string_view> likely_meaning(std::string_view word, const Options& options) {
  // No name is longer, and the work grows with the square of the length.
  constexpr std::size_t longest = 200;
  if (word.size() > longest) return std::nullopt;
  std::optional<std::string_view> nearest;
  std::size_t to_beat = (word.size() + 2) / 3 + 1;
  for (const std::string_view option : options) {
    const bool is_part = word.size() > 3 && option.find(word) != std::string_view::npos;
    if (!is_part && option.size() >= word.size() + to_beat) continue;
    const bool is_shuffled = std::is_permutation(word.begin(), word.end(), option.begin(), option.end());
    const std::size_t distance = is_part || is_shuffled ? 1 : edit_distance(word, option);
    if (distance >= to_beat) continue;
    nearest = option;
    to_beat = distance;
  }
  return nearest;
}

std::string suggest(std::string_view word, const Options& options) {
  if (const auto meant = likely_meaning(word, options)) return fmt::format("Did you mean `{}`?", *meant);
  constexpr std::ptrdiff_t most_listed = 100;
  const std::ptrdiff_t listed = std::min(most_listed, std::ssize(options));
  const std::ptrdiff_t others = std::ssize(options) - listed;
  return fmt::format("Use one of: {}{}.", fmt::join(options.begin(), options.begin() + listed, ", "),
                     others > 0 ? fmt::format(", and {} more", others) : "");
}

}  // namespace lbm
