#include "io/case/parameters.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "io/case/formula.hpp"
#include "io/case/suggestion.hpp"
#include "io/text/scanner.hpp"
#include "kernels/base/errors.hpp"

namespace lbm {
namespace {

bool is_of_name(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

}  // namespace

/// What follows a value with no sign between is a unit, so `2 h` is two hours and `2*h` is twice a parameter.
Parameters::Expanded Parameters::expand(const std::string& text, const Options& taken) const {
  constexpr std::size_t longest = 100'000;
  Expanded result;
  bool follows_value = false;
  std::string_view rest = text;
  while (!rest.empty() && !all_.empty()) {
    const auto length = static_cast<std::size_t>(
        std::ranges::find_if_not(rest, [](char letter) { return is_of_name(letter) || letter == '.'; }) -
        rest.begin());
    const std::string_view word = rest.substr(0, std::max<std::size_t>(length, 1));
    // The unit may also hang on its number, as in `30km/h`.
    const bool is_number =
        length > 0 && std::isalpha(static_cast<unsigned char>(word.front())) == 0 && word.front() != '_';
    if (length > 0 && (follows_value ||
                       (is_number && split_any_unit(rest) && to_number(split_any_unit(rest).value().value))))
      break;
    rest.remove_prefix(word.size());
    const auto found = trimmed(rest).starts_with('(') ? all_.end() : all_.find(word);
    if (found != all_.end() && is_among(word, taken))
      throw InputError(fmt::format("`{}` is both a parameter and a column. Rename one of them.", word));
    if (found != all_.end() && found->second.has_offset) {
      throw InputError(
          fmt::format("in a formula, `{}` might be a temperature or a difference. Give that parameter in "
                      "degC, or a difference as a plain number.",
                      word));
    }
    result.has_sum = result.has_sum || (follows_value && (word == "+" || word == "-"));
    result.text += found == all_.end() ? word : found->second.in_si;
    result.is_in_si = result.is_in_si || (found != all_.end() && found->second.has_unit);
    if (word != " ") follows_value = length > 0 || word == ")";
    if (result.text.size() > longest)
      throw InputError("its parameters make this formula too long. Shorten them.");
  }
  result.text += rest;
  return result;
}

std::optional<Quantity> Parameters::split(const Expanded& formula) {
  std::optional<Quantity> own = split_any_unit(formula.text);
  if (own && formula.is_in_si && (own->unit.factor != 1 || own->unit.offset != 0)) {
    throw InputError(
        fmt::format("a parameter in this has a unit, and so stands in SI units, but the `{}` at its end "
                    "would hold for all of it. "
                    "Remove one of the two units.",
                    own->unit.symbol));
  }
  return own;
}

Quantity Parameters::quantity_of(const std::string& text, Dimension dimension) const {
  const auto alone = all_.find(trimmed(text));
  const Expanded formula = alone == all_.end() ? expand(text) : alone->second.whole;
  if (split(formula) || !formula.is_in_si) return split_unit(formula.text, dimension);
  if (formula.has_sum && needs_unit(dimension) && dimension != Dimension::temperature) {
    throw InputError(
        "plain numbers in this sum would count as radians. Give its parameters without units, and end it "
        "with one, as in `a + 10 deg`.");
  }
  return {formula.text, {"", dimension, 1}};
}

void Parameters::add(const std::string& name, const std::string& text) {
  if (!std::ranges::all_of(name, is_of_name) || name.find_first_of("0123456789") == 0 || name.empty())
    throw InputError(
        "this name stands in formulas, so it takes only letters, digits and `_`, and no digit first. Rename "
        "it.");
  if (is_among(name, {"x", "y", "z", "t", "pi", "auto", "none", "end"}))
    throw InputError("that name has a meaning already. Pick another.");
  if (const auto alone = all_.find(trimmed(text)); alone != all_.end()) {
    all_[name] = alone->second;
    return;
  }
  const Expanded given = expand(text);
  const auto [value, unit] = split(given).value_or(Quantity{given.text, {"", Dimension::none, 1}});
  std::string in_si = fmt::format("({}*({})+({}))", unit.factor, value, unit.offset);
  try {
    const Formula formula(in_si);
    const double number = formula.at(std::vector<Vec3>(1), 0).front();
    if (!formula.varies_in_space() && !formula.varies_in_time() && std::isfinite(number))
      in_si = fmt::format("({})", number);
  } catch (const InputError& error) {
    throw InputError(fmt::format(
        "cannot read '{}': {}. Give a number or a formula, which may use the parameters above it.", text,
        error.what()));
  }
  all_[name] = {given, in_si, given.is_in_si || !unit.symbol.empty(), unit.offset != 0};
}

}  // namespace lbm
