#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "io/report/figures.hpp"

namespace lbm {
namespace {

using TableRows = std::vector<std::vector<std::string>>;

std::string number_text(const Json& value, const ShownUnit& unit) {
  return value.is_number() ? fmt::format("{:.5g}", unit.value(value) + 0.0) : "";
}

/// The mean has the digits that its error leaves worth reading.
std::string mean_text(const Json& mean, const Json& error, const ShownUnit& unit) {
  if (!mean.is_number() || !error.is_number()) return number_text(mean, unit);
  const double value = unit.value(mean);
  const double width = unit.difference(error);
  if (width <= 1e-6 * std::abs(value)) return number_text(mean, unit) + " ± 0";
  const auto decade = [](double number) { return std::floor(std::log10(std::abs(number))); };
  const double digits = value != 0 ? std::clamp(decade(value) - decade(width) + 2, 1.0, 6.0) : 6;
  const int whole_digits = value == 0 ? 1 : static_cast<int>(std::min(6.0, decade(value) + 1));
  return fmt::format("{:.{}g} ± {:.{}g}", value, std::max(static_cast<int>(digits), whole_digits), width,
                     width >= 99.5 && width < 1e6 ? static_cast<int>(decade(width + 0.5)) + 1 : 2);
}

/// Components count only where a part's coefficients, or the force on a body in a stream, are the point.
bool is_key(const ColumnName& name, const Json& summary) {
  if (name.owner.empty()) return name.quantity == "max_speed";
  if (!name.is_component) return true;
  return name.quantity == "force" && !summary.at("final").contains("temperature.mean");
}

}  // namespace

std::string key_figures(const SavedRun& run) {
  const Json& summary = run.summary;
  const Json& means = summary.at("mean");
  Json columns = summary.at("final");
  for (const auto& [column, mean] : means.items()) columns.emplace(column, nullptr);
  TableRows key{
      {"Quantity", "Mean", summary.at("status") == "diverged" ? "Last recorded" : "At the end", "Unit"}};
  TableRows others = key;
  for (const auto& [column, last] : columns.items()) {
    if (column == "time" || column == "step") continue;
    const ColumnName name(column);
    const ShownUnit unit = run.units.of(name);
    (is_key(name, summary) ? key : others)
        .push_back(
            {escaped(column),
             mean_text(means.value(column, Json()), summary.at("mean_error").value(column, Json()), unit),
             number_text(last, unit), unit.symbol});
  }
  for (TableRows* rows : {&key, &others}) {
    for (std::vector<std::string>& row : *rows) {
      if (means.empty()) row.erase(row.begin() + 1);
    }
  }
  const char* note =
      means.empty() && summary.contains("average_from")
          ? "This run ended before its means began, and so has no error bars. Go on with "
            "<code>--resume</code>, past <code>time.average_from</code>."
      : means.empty()
          ? "This run has no means, and so no error bars. Set <code>time.average_from</code> for them."
          : "± is the 95 % confidence interval of the mean. It covers the scatter in time, and not the error "
            "of the grid: for that, compare with a run on finer cells.";
  const std::string on_limit =
      summary.at("final").size() < most_reported_columns
          ? ""
          : fmt::format(" Only the first {} columns are shown; summary.json has all.", most_reported_columns);
  return element("p class=\"aside\"", note + on_limit) + html_table(key) +
         folded("All other columns", html_table(others));
}

std::string balance_table(const SavedRun& run) {
  const Json& summary = run.summary;
  TableRows rows{{"Of", "In", "Out", "Stored", "Unit", "Imbalance"}};
  for (const auto& [name, balance] : summary.at("balances").items()) {
    const Json& imbalance = balance.at("imbalance");
    const ShownUnit unit = run.units.instead_of(balance.at("unit"));
    rows.push_back({escaped(name), number_text(balance.at("in"), unit), number_text(balance.at("out"), unit),
                    number_text(balance.at("stored"), unit), escaped(unit.symbol),
                    imbalance.is_number() ? fmt::format("{:.2f} %", 100 * imbalance.get<double>()) : ""});
  }
  if (rows.size() == 1) return "";
  const char* note =
      "Heat counts from the reference temperature, so a supply of cooler air stands under Out.";
  return html_table(rows) +
         (summary.at("balances").contains("heat") ? element("p class=\"aside\"", note) : "");
}

}  // namespace lbm
