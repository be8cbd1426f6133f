#include "io/case/comparison_chains.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include <fmt/format.h>

#include "kernels/base/errors.hpp"

namespace lbm {
namespace {

/// The longer signs come first, as the shorter ones begin them.
constexpr std::array<std::string_view, 6> comparison_signs{"==", "!=", "<=", ">=", "<", ">"};
constexpr int equal_sign = 0;
constexpr int unequal_sign = 1;

/// Within one pair of brackets: the text that is done, and the comparisons since.
struct Bracket {
  std::string done;
  std::vector<std::string> operands{""};
  std::vector<int> signs;

  std::string& end_chain() {
    const auto equalities = std::count(signs.begin(), signs.end(), equal_sign);
    const bool is_mixed = std::count(signs.begin(), signs.end(), unequal_sign) > 0 ||
                          (equalities > 0 && equalities < std::ssize(signs));
    const bool is_chain = signs.size() > 1;
    if (is_chain && is_mixed) {
      throw InputError(
          "`==` or `!=` in a chain of comparisons can be read in two ways; use brackets, or join the "
          "comparisons with `&&`");
    }
    std::string text = operands.front();
    for (std::size_t i = 0; i < signs.size(); ++i)
      text += (is_chain ? fmt::format(",{},", signs[i]) : std::string(comparison_signs[signs[i]])) +
              operands[i + 1];
    operands = {""};
    signs.clear();
    return done += is_chain ? fmt::format("{}({})", chain_function, text) : text;
  }
};

}  // namespace

std::string with_chains_as_calls(std::string_view formula) {
  std::vector<Bracket> open(1);
  while (!formula.empty()) {
    const char letter = formula.front();
    const auto* sign = std::find_if(comparison_signs.begin(), comparison_signs.end(),
                                    [&](std::string_view each) { return formula.starts_with(each); });
    formula.remove_prefix(sign == comparison_signs.end() ? 1 : sign->size());
    if (sign != comparison_signs.end()) {
      open.back().signs.push_back(static_cast<int>(sign - comparison_signs.begin()));
      open.back().operands.emplace_back();
    } else if (letter == '(') {
      open.emplace_back();
    } else if (letter == ')' && open.size() > 1) {
      const std::string inside = std::move(open.back().end_chain());
      open.pop_back();
      open.back().operands.back() += "(" + inside + ")";
    } else if (std::string_view("&|?:,").find(letter) != std::string_view::npos) {
      // These bind more loosely than a comparison.
      open.back().end_chain() += letter;
    } else {
      open.back().operands.back() += letter;
    }
  }
  return open.back().end_chain();
}

double chain_holds(const double* arguments, int count) {
  for (int i = 0; i + 2 < count; i += 2) {
    const double a = arguments[i];
    const double b = arguments[i + 2];
    const std::array holds{a == b, a != b, a <= b, a >= b, (a < b), (a > b)};
    const double sign = arguments[i + 1];
    if (!(sign >= 0 && sign < holds.size()) || !holds[static_cast<std::size_t>(sign)]) return 0;
  }
  return 1;
}

}  // namespace lbm
