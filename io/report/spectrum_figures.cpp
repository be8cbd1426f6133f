#include <algorithm>

#include <fmt/format.h>

#include "io/report/figures.hpp"
#include "io/results/table.hpp"

namespace lbm {

std::string spectrum_figures(const std::filesystem::path& file, const SavedRun& run) {
  constexpr std::size_t most_spectra = 12;
  constexpr Colour colour{0, 114, 178};
  const Json peaks = run.summary.value("main_frequency", Json::object());
  if (peaks.empty() || !std::filesystem::exists(file)) return "";
  const std::vector<Series> all = read_series(file, most_reported_columns);
  std::string html;
  std::vector<std::vector<std::string>> rows{{"Quantity", "Main frequency (Hz)"}};
  for (std::size_t charts = 0; const auto& [column, density] : all) {
    if (!peaks.contains(column) || density.empty()) continue;
    const double peak = peaks.at(column);
    rows.push_back({escaped(column), fmt::format("{:.4g}", peak)});
    const ColumnName name(column);
    if (name.owner.empty() || name.quantity == "moment" || ++charts > most_spectra) continue;
    std::vector<double> frequencies = all.front().values;
    std::erase_if(frequencies, [&](double frequency) { return frequency > 5 * peak; });
    if (frequencies.empty()) continue;
    const ShownUnit shown = run.units.of(name);
    const std::string unit = shown.symbol.empty() ? "1/Hz" : "(" + shown.symbol + ")²/Hz";
    std::vector<double> densities(density.begin(), density.begin() + std::ssize(frequencies));
    for (double& value : densities) value /= shown.factor * shown.factor;
    Chart chart({"frequency (Hz)", 0, frequencies.back()},
                {"density, " + unit, 0, 1.04 * std::ranges::max(densities)}, false);
    chart.add_line(frequencies, densities, colour);
    html += html_figure(chart.svg(), swatch(colour, fmt::format("{}: {:.4g} Hz", column, peak)));
  }
  return element("p class=\"aside\"",
                 "Of the history's rows, over the time that was averaged; spectra.csv has all.") +
         html + folded("All main frequencies", html_table(rows));
}

}  // namespace lbm
