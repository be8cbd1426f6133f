#include "io/report/user_units.hpp"

#include <fmt/format.h>

#include "io/case/rule.hpp"
#include "io/text/encoding.hpp"
#include "kernels/base/errors.hpp"

namespace lbm {
namespace {

/// By symbol, which is empty for a bare number.
using UnitCounts = std::map<Dimension, std::map<std::string_view, int>>;

void count_unit(const std::string& text, const Rule& rule, UnitCounts& counts) {
  if (text == rule.fallback || std::ranges::count(rule.words, text) > 0) return;
  try {
    const Quantity quantity = split_unit(text, rule.dimension);
    if (quantity.unit.symbol.empty() && quantity.value.find_first_not_of("0.-+ ") == std::string::npos)
      return;
    ++counts[rule.dimension][quantity.unit.symbol];
  } catch (const InputError&) {
    // The saved case may have been edited since the run.
    return;
  }
}

void count_units(const Node& node, const Rule& rule, bool counts_times, UnitCounts& counts) {
  if (node.kind == Node::Kind::scalar && rule.kind == Rule::Kind::quantity &&
      (counts_times || rule.dimension != Dimension::time))
    count_unit(node.text, rule, counts);
  if (node.kind != Node::Kind::list && rule.kind == Rule::Kind::list && rule.takes_single)
    return count_units(node, rule.members.front(), counts_times, counts);
  for (int number = 0; const Node& child : node.children) {
    const Rule* own = rule.member(node.kind == Node::Kind::list ? std::to_string(number++) : child.key);
    if (own != nullptr)
      count_units(child, *own, counts_times || own == case_grammar().member("time"), counts);
  }
}

}  // namespace

std::string ShownUnit::label(const std::string& quantity) const {
  return symbol.empty() ? quantity : fmt::format("{} ({})", quantity, symbol);
}

std::string ShownUnit::text(double si, int digits) const {
  return fmt::format("{:.{}g}{}{}", value(si) + 0.0, digits, symbol.empty() ? "" : " ", symbol);
}

UserUnits::UserUnits(const Node& saved_case) {
  UnitCounts counts;
  count_units(saved_case, case_grammar(), false, counts);
  for (const auto& [dimension, by_symbol] : counts) {
    // In a tie, a unit that was written out wins.
    const auto most = std::ranges::max_element(
        by_symbol, {}, [](const auto& entry) { return std::pair(entry.second, !entry.first.empty()); });
    const std::optional<Unit> unit = find_unit(most->first, dimension);
    if (unit && dimension != Dimension::none) chosen_.emplace(dimension, *unit);
  }
}

ShownUnit UserUnits::instead_of(const std::string& si_symbol) const {
  const std::optional<Unit> si = find_unit(si_symbol);
  const auto found = si ? chosen_.find(si->dimension) : chosen_.end();
  if (found == chosen_.end()) return {si_symbol};
  const Unit& unit = found->second;
  return {replaced(std::string(unit.symbol), {{"m3", "m³"}, {"degC", "°C"}, {"degF", "°F"}, {"H2O", "H₂O"}}),
          unit.factor, unit.offset};
}

}  // namespace lbm
