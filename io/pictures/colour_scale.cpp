#include "io/pictures/colour_scale.hpp"

#include <algorithm>
#include <cmath>

namespace lbm {
namespace {

/// Points of viridis (van der Walt and Smith 2015), and of Moreland's (2009) map from cool to warm.
const std::vector<Colour> rising_colours{{68, 1, 84},    {71, 45, 123},  {59, 82, 139},
                                         {44, 114, 142}, {33, 145, 140}, {40, 174, 128},
                                         {94, 201, 98},  {173, 220, 48}, {253, 231, 37}};
const std::vector<Colour> diverging_colours{
    {59, 76, 192}, {141, 176, 254}, {221, 221, 221}, {244, 154, 123}, {180, 4, 38}};

Colour colour_in_map(const std::vector<Colour>& map, double share) {
  const double place = (share > 0 ? std::min(share, 1.0) : 0) * static_cast<double>(map.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), map.size() - 2);
  return blend(map[below], map[below + 1], place - static_cast<double>(below));
}

}  // namespace

ColourScale::ColourScale(std::string label, std::vector<float> values, Kind kind)
    : axis_{std::move(label), 0, 1}, kind_(kind) {
  std::erase_if(values, [](float value) { return !std::isfinite(value); });
  if (values.empty()) return;
  const auto quantile = [&](double share) {
    const auto place = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
    std::nth_element(values.begin(), place, values.end());
    return static_cast<double>(*place);
  };
  axis_.low = kind == Kind::from_zero ? 0 : quantile(0.002);
  axis_.high = quantile(0.998);
}

Colour ColourScale::colour_of(double value) const {
  const bool diverges = kind_ == Kind::diverging;
  const double share =
      diverges && axis_.low < 0 && axis_.high > 0
          ? 0.5 + 0.5 * std::clamp(value, axis_.low, axis_.high) / std::max(-axis_.low, axis_.high)
      : axis_.high > axis_.low ? axis_.share(value)
                               : 0.5;
  return colour_in_map(diverges ? diverging_colours : rising_colours, share);
}

std::vector<Colour> ColourScale::bar() const {
  std::vector<Colour> colours(128);
  for (int i = 0; i < std::ssize(colours); ++i)
    colours[i] = colour_of(std::lerp(axis_.low, axis_.high, (i + 0.5) / static_cast<double>(colours.size())));
  return colours;
}

}  // namespace lbm
