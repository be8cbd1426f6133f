#include <algorithm>
#include <cmath>

#include "io/report/figures.hpp"

namespace lbm {
namespace {

/// Points of viridis (van der Walt and Smith 2015), and of Moreland's (2009) map from cool to warm.
const std::vector<Colour> rising_colours{{68, 1, 84},    {71, 45, 123},  {59, 82, 139},
                                         {44, 114, 142}, {33, 145, 140}, {40, 174, 128},
                                         {94, 201, 98},  {173, 220, 48}, {253, 231, 37}};
const std::vector<Colour> diverging_colours{
    {59, 76, 192}, {141, 176, 254}, {221, 221, 221}, {244, 154, 123}, {180, 4, 38}};
constexpr Colour no_air_colour{130, 130, 130};

Colour colour_at(const std::vector<Colour>& map, double share) {
  const double place = (share > 0 ? std::min(share, 1.0) : 0) * static_cast<double>(map.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), map.size() - 2);
  return blend(map[below], map[below + 1], place - static_cast<double>(below));
}

/// A few extreme points would take up most of the colours.
Axis scale_of(const std::vector<CutPicture>& cuts, std::size_t field, const ColumnName& name) {
  std::vector<float> all;
  for (const CutPicture& cut : cuts) {
    const std::vector<float>& numbers = cut.fields.at(field).numbers;
    std::copy_if(numbers.begin(), numbers.end(), std::back_inserter(all),
                 [](float value) { return std::isfinite(value); });
  }
  if (all.empty()) return {name.label(), 0, 1};
  const auto quantile = [&](double share) {
    const auto place = all.begin() + std::lround(share * static_cast<double>(all.size() - 1));
    std::nth_element(all.begin(), place, all.end());
    return static_cast<double>(*place);
  };
  return {name.label(), name.quantity == "speed" ? 0 : quantile(0.002), quantile(0.998)};
}

/// A signed quantity is pale at zero.
Colour colour_of(double value, const Axis& scale, const ColumnName& name) {
  const bool diverges = name.quantity == "pressure" || name.quantity == "temperature";
  const double share =
      diverges && scale.low < 0 && scale.high > 0
          ? 0.5 + 0.5 * std::clamp(value, scale.low, scale.high) / std::max(-scale.low, scale.high)
      : scale.high > scale.low ? scale.share(value)
                               : 0.5;
  return colour_at(diverges ? diverging_colours : rising_colours, share);
}

std::string figure_of_cut(const CutPicture& cut, const std::vector<float>& numbers, const Axis& scale,
                          const ColumnName& name) {
  Image image(cut.width, cut.height);
  for (int i = 0; i < cut.width * cut.height; ++i)
    image.at(i % cut.width, i / cut.width) =
        std::isfinite(numbers[i]) ? colour_of(numbers[i], scale, name) : no_air_colour;
  std::vector<Colour> bar(128);
  for (int i = 0; i < std::ssize(bar); ++i)
    bar[i] =
        colour_of(std::lerp(scale.low, scale.high, (i + 0.5) / static_cast<double>(bar.size())), scale, name);
  Chart chart(cut.x, cut.y, true);
  chart.add_image(image);
  chart.add_colour_bar(scale, bar);
  return html_figure(chart.svg(), escaped(cut.title));
}

}  // namespace

std::string cut_figures(const std::vector<CutPicture>& cuts) {
  if (cuts.empty()) return "";
  std::string html = element("p class=\"aside\"",
                             "Grey is where there is no air, or a thin wall. The scales leave out the "
                             "highest and lowest 0.2 % of the points.");
  for (std::size_t field = 0; field < cuts.front().fields.size(); ++field) {
    const std::string& column = cuts.front().fields[field].name;
    const ColumnName name(column);
    const Axis scale = scale_of(cuts, field, name);
    html += element(
        "h3", escaped(column.starts_with("mean_") ? "Mean " + name.quantity : "Final " + name.quantity));
    for (const CutPicture& cut : cuts) html += figure_of_cut(cut, cut.fields[field].numbers, scale, name);
  }
  return html;
}

}  // namespace lbm
