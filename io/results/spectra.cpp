#include "io/results/spectra.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>
#include <span>

#include <vtkFFT.h>

namespace lbm {
namespace {

constexpr std::size_t fewest_rows = 32;

/// At as many evenly spaced times.
std::vector<double> resampled(std::span<const double> times, std::span<const double> values) {
  std::vector<double> even;
  for (std::size_t row = 0; even.size() < times.size();) {
    const double time = std::lerp(times.front(), times.back(),
                                  static_cast<double>(even.size()) / static_cast<double>(times.size() - 1));
    while (row + 2 < times.size() && times[row + 1] < time) ++row;
    even.push_back(
        std::lerp(values[row], values[row + 1], (time - times[row]) / (times[row + 1] - times[row])));
  }
  return even;
}

void remove_trend(std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  const auto place = [&](std::size_t i) { return static_cast<double>(i) - (count - 1) / 2; };
  double slope = 0;
  for (std::size_t i = 0; i < values.size(); ++i)
    slope += 12 * place(i) * (values[i] - mean) / (count * (count * count - 1));
  for (std::size_t i = 0; i < values.size(); ++i) values[i] -= mean + slope * place(i);
}

/// One-sided, under a Hann window, and padded with zeros to `length`.
std::vector<double> periodogram(std::vector<double> values, double interval, std::size_t length) {
  double weight = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double window = std::pow(
        std::sin(std::numbers::pi * (static_cast<double>(i) + 0.5) / static_cast<double>(values.size())), 2);
    values[i] *= window;
    weight += window * window;
  }
  values.resize(length);
  std::vector<double> density;
  for (const vtkFFT::ComplexNumber& term : vtkFFT::RFft(values))
    density.push_back(2 * interval / weight * (term.r * term.r + term.i * term.i));
  density.front() /= 2;
  density.back() /= 2;
  return density;
}

/// In bins, of which `bins_per_cycle` make one more cycle in the record. A peak counts if it has swung four
/// times, and has much of the variance near it.
std::optional<double> main_peak(const std::vector<double>& density, double bins_per_cycle) {
  constexpr double least_share = 0.3;
  const auto top = static_cast<std::size_t>(std::ranges::max_element(density) - density.begin());
  const auto bin = static_cast<double>(top);
  if (bin < 3.5 * bins_per_cycle || top + 1 == density.size()) return std::nullopt;
  const double reach = std::max(2 * bins_per_cycle, bin / 10);
  double near = 0;
  for (std::size_t i = 0; i < density.size(); ++i)
    near += std::abs(static_cast<double>(i) - bin) <= reach ? density[i] : 0;
  if (near < least_share * std::accumulate(density.begin(), density.end(), 0.0)) return std::nullopt;
  // The window's own peak is nearly a Gaussian.
  const double below = std::log(density[top - 1] / density[top]);
  const double above = std::log(density[top + 1] / density[top]);
  return bin + 0.5 * (below - above) / (below + above);
}

}  // namespace

Spectra spectra_of(const std::vector<Series>& history, double from) {
  if (history.empty()) return {};
  const std::vector<double>& all_times = history.front().values;
  const auto first = static_cast<std::size_t>(std::ranges::lower_bound(all_times, from) - all_times.begin());
  const std::span<const double> times = std::span(all_times).subspan(first);
  if (times.size() < fewest_rows) return {};
  const double interval = (times.back() - times.front()) / static_cast<double>(times.size() - 1);
  const std::size_t length = std::bit_ceil(times.size());
  const double bin_width = 1 / (static_cast<double>(length) * interval);

  Spectra spectra{{{"frequency"}}};
  for (std::size_t bin = 0; bin <= length / 2; ++bin)
    spectra.table.front().values.push_back(static_cast<double>(bin) * bin_width);
  for (const auto& [name, all_values] : history) {
    const std::span<const double> values = std::span(all_values).subspan(first);
    if (name == "time" || name == "step" ||
        std::ranges::any_of(values, [](double v) { return std::isnan(v); }))
      continue;
    std::vector<double> swings = resampled(times, values);
    remove_trend(swings);
    spectra.table.push_back({name, periodogram(swings, interval, length)});
    // Smaller swings are rounding.
    if (std::ranges::max(swings) <= 1e-6 * std::abs(values.back())) continue;
    if (const auto peak = main_peak(spectra.table.back().values,
                                    static_cast<double>(length) / static_cast<double>(times.size())))
      spectra.main_frequencies.push_back({name, *peak * bin_width});
  }
  return spectra;
}

}  // namespace lbm
