#include <fmt/format.h>

#include "io/pictures/chart.hpp"
#include "io/study/study_report.hpp"

namespace lbm {
namespace {

const std::vector<Colour> comfort_colours{
    {44, 123, 182}, {171, 217, 233}, {255, 240, 170}, {253, 174, 97}, {215, 25, 28}};
const std::vector<Colour> safety_colours{{225, 236, 225}, {253, 174, 97}, {215, 25, 28}};

std::string figure_of_classes(const ComfortMap& map, const std::vector<int>& found,
                              const std::vector<WindClass>& classes, const std::vector<Colour>& colours,
                              const std::string& caption) {
  constexpr int most_pixels = 900;
  const Cell counts = map.image.points.end;
  const int stride = ceil_div(std::ranges::max(counts), most_pixels);
  Image image(ceil_div(counts[0], stride), ceil_div(counts[1], stride));
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      const int own = found[map.image.points.number({x * stride, y * stride, 0})];
      image.at(x, y) = own < 0 ? no_air_colour : colours[own];
    }
  }
  const auto axis_along = [&](int axis, int pixels) {
    const double low = map.image.origin[axis] - map.image.spacing / 2;
    return Axis{fmt::format("{} (m)", "xy"[axis]), low, low + map.image.spacing * stride * pixels};
  };
  Chart chart(axis_along(0, image.width()), axis_along(1, image.height()), true);
  chart.add_image(image);

  const auto air = static_cast<double>(std::ssize(found) - std::ranges::count(found, -1));
  std::vector<std::vector<std::string>> rows{{caption, "Wind", "Area"}};
  for (int n = 0; n < std::ssize(classes); ++n) {
    const bool is_last = n + 1 == std::ssize(classes);
    const WindClass& limit = classes[is_last ? n - 1 : n];
    rows.push_back({swatch(colours[n], classes[n].name),
                    fmt::format("over {:g} m/s for {} {:g} % of the time", limit.speed,
                                is_last ? "more than" : "at most", 100 * limit.share),
                    fmt::format("{:.1f} %", 100 * static_cast<double>(std::ranges::count(found, n)) /
                                                std::max(air, 1.0))});
  }
  return html_figure(chart.svg(), html_table(rows));
}

}  // namespace

std::string comfort_figures(const std::vector<ComfortMap>& maps, const WindCriteria& criteria) {
  if (maps.empty())
    return element("p class=\"warning\"", "There is no map until the runs for all directions have finished.");
  std::string html = element("p class=\"aside\"",
                             fmt::format("By {}, from the mean speed in each run and the wind rose. North is "
                                         "up. Grey is built on, or outside the domain of some run.",
                                         criteria.name));
  for (const ComfortMap& map : maps) {
    if (!map.label.empty()) html += element("h3", escaped(map.label));
    if (map.is_empty()) {
      html += element("p class=\"warning\"", empty_map_message);
      continue;
    }
    html += figure_of_classes(map, map.comfort, criteria.comfort, comfort_colours, "Comfort") +
            figure_of_classes(map, map.safety, criteria.safety, safety_colours, "Safety");
  }
  return html;
}

}  // namespace lbm
