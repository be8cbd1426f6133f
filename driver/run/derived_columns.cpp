#include "driver/run/derived_columns.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "io/case/suggestion.hpp"
#include "io/text/column_name.hpp"
#include "solver/base/diagnostics.hpp"

namespace lbm {
namespace {

using Places = std::map<std::string_view, std::size_t>;

bool is_in_word(char letter) {
  const auto byte = static_cast<unsigned char>(letter);
  return byte >= 0x80 || std::isalnum(byte) != 0 || letter == '_' || letter == '.';
}

/// Puts a value in the place of each column's name. A dash is a minus, unless a name goes on through it.
std::string with_values(std::string_view text, const Places& places, std::vector<std::size_t>& sources) {
  std::string result;
  while (!text.empty()) {
    const auto word = static_cast<std::size_t>(std::ranges::find_if_not(text, is_in_word) - text.begin());
    std::size_t taken = std::max<std::size_t>(word, 1);
    auto found = places.end();
    for (std::size_t end = word; end > 0 && end <= text.size(); ++end) {
      if (end < text.size() && is_in_word(text[end])) continue;
      if (const auto named = places.find(text.substr(0, end)); named != places.end()) {
        found = named;
        taken = end;
      }
      if (end == text.size() || text[end] != '-') break;
    }
    if (found == places.end() && std::isalpha(static_cast<unsigned char>(text.front())) != 0 &&
        text.substr(0, word).find('.') != std::string_view::npos) {
      Options names;
      for (const auto& [name, place] : places) names.push_back(name);
      throw InputError(fmt::format("`{}` is no column of the history. {}", text.substr(0, word),
                                   suggest(text.substr(0, word), names)));
    }
    result += found == places.end() ? std::string(text.substr(0, taken))
                                    : Formula::name_of_value(static_cast<int>(sources.size()));
    if (found != places.end()) sources.push_back(found->second);
    text.remove_prefix(taken);
  }
  return result;
}

}  // namespace

DerivedColumns::DerivedColumns(const std::map<std::string, std::string>& formulas, const Row& row) {
  Places places;
  for (std::size_t place = 0; place < row.size(); ++place) places[row[place].name] = place;
  for (const auto& [name, text] : formulas) {
    if (!places.emplace(name, row.size() + names_.size()).second)
      throw SetupError("columns." + name, "the history has a column of that name. Pick another.");
    names_.push_back(name);
  }
  std::vector<Derived> waiting;
  for (const auto& [name, text] : formulas) {
    try {
      std::vector<std::size_t> sources;
      const std::string plain = with_values(text, places, sources);
      waiting.push_back({places.at(name), Formula(plain, static_cast<int>(sources.size())), sources});
      if (waiting.back().formula.varies_in_space())
        throw InputError("a column has no place, so no x, y or z");
    } catch (const InputError& error) {
      throw SetupError(
          "columns." + name,
          fmt::format("cannot read this as a formula in the history's columns: {}", error.what()));
    }
  }
  std::vector<bool> is_known(row.size(), true);
  is_known.resize(places.size());
  while (!waiting.empty()) {
    const auto count = std::erase_if(waiting, [&](const Derived& each) {
      if (!std::ranges::all_of(each.sources, [&](std::size_t place) { return is_known[place]; }))
        return false;
      in_order_.push_back(each);
      is_known[each.place] = true;
      return true;
    });
    if (count == 0)
      throw SetupError("columns." + names_[waiting.front().place - row.size()],
                       "its formula goes round in a circle. Break that.");
  }
}

void DerivedColumns::add_to(Row& row, double time, double depth) const {
  for (const std::string& name : names_) row.push_back({name, std::nullopt});
  for (const auto& [place, formula, sources] : in_order_) {
    std::vector<double> values;
    for (const std::size_t source : sources) {
      const bool has_grown = depth != 1 && ColumnName(row[source].name).is_extensive();
      values.push_back(row[source].value.value_or(NAN) / (has_grown ? depth : 1));
    }
    const double value = formula.of_values(values, time);
    if (std::isfinite(value) && std::ranges::none_of(values, [](double each) { return std::isnan(each); }))
      row[place].value = value;
  }
}

}  // namespace lbm
