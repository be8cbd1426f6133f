#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "io/report/figures.hpp"
#include "solver/base/vec3.hpp"

namespace lbm {
namespace {

constexpr std::size_t most_split_parts = 20;
constexpr std::size_t most_solid_rows = 25;

std::string solid_table(const std::string& part, const Json& split, const ShownUnit& unit,
                        const PrivateNames& private_names) {
  const bool has_means = !split.at("mean").empty();
  const std::vector<Vec3> forces = split.at(has_means ? "mean" : "final");
  std::vector<std::size_t> order(forces.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t solid) { return length(forces[solid]); });
  if (order.empty()) return "";
  // All have the same last digit, so that they can be seen to add up.
  const double largest = unit.value(length(forces[order.front()]));
  const int decimals =
      largest > 0 ? std::clamp(3 - static_cast<int>(std::floor(std::log10(largest))), 0, 15) : 0;
  std::vector<std::vector<std::string>> rows{
      {"Solid", unit.label("Along x"), unit.label("Along y"), unit.label("Along z")}};
  const auto add_row = [&](const std::string& name, const Vec3& force) {
    rows.push_back({name});
    const double scale = std::pow(10.0, decimals);
    for (const double along : force)
      rows.back().push_back(
          fmt::format("{:.{}f}", std::round(scale * unit.value(along)) / scale + 0.0, decimals));
  };
  Vec3 total{};
  Vec3 others{};
  for (const std::size_t solid : order) {
    total = total + forces[solid];
    const std::string name = split.at("names").at(solid);
    if (rows.size() <= most_solid_rows) {
      add_row(name.empty() ? "<i>The rest</i>" : escaped(private_names.removed_from(name)), forces[solid]);
    } else {
      others = others + forces[solid];
    }
  }
  if (order.size() > most_solid_rows)
    add_row(fmt::format("<i>{} more, in summary.json</i>", order.size() - most_solid_rows), others);
  add_row("<b>Whole part</b>", total);
  return element("h3", (has_means ? "Mean force on " : "Final force on ") + escaped(part)) +
         element("div class=\"numbers\"", html_table(rows));
}

}  // namespace

std::string solid_tables(const SavedRun& run, const PrivateNames& private_names) {
  if (!run.summary.contains("solid_forces")) return "";
  std::string html;
  for (std::size_t count = 0; const auto& [part, split] : run.summary.at("solid_forces").items()) {
    if (++count > most_split_parts)
      return html + element("p class=\"aside\"", "More parts are in summary.json.");
    html += solid_table(part, split, run.units.instead_of("N"), private_names);
  }
  return html.empty() ? ""
                      : element("p class=\"aside\"",
                                "Pressure counts from the ambient one, on the side that the air touches.") +
                            html;
}

}  // namespace lbm
