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
  const auto distance = [&](std::string_view option) {
    const bool is_part = word.size() > 3 && option.find(word) != std::string_view::npos;
    const bool is_shuffled = std::is_permutation(word.begin(), word.end(), option.begin(), option.end());
    return is_part || is_shuffled ? 1 : edit_distance(word, option);
  };
  const auto nearest = std::min_element(options.begin(), options.end(),
                                        [&](auto a, auto b) { return distance(a) < distance(b); });
  if (nearest == options.end() || distance(*nearest) > (word.size() + 2) / 3) return std::nullopt;
  return *nearest;
}

std::string suggest(std::string_view word, const Options& options) {
  const std::optional<std::string_view> meant = likely_meaning(word, options);
  return meant ? fmt::format("Did you mean `{}`?", *meant)
               : fmt::format("Use one of: {}.", fmt::join(options, ", "));
}

}  // namespace lbm
