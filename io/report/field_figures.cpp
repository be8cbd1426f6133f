#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "io/pictures/colour_scale.hpp"
#include "io/report/figures.hpp"

namespace lbm {
namespace {

/// One for all pictures of a field, in the unit that is shown.
template <class Picture>
ColourScale scale_of(const std::vector<Picture>& pictures, std::size_t field, const ColumnName& name,
                     const ShownUnit& unit) {
  std::vector<float> all;
  for (const Picture& picture : pictures) {
    for (const float value : picture.fields[field].numbers)
      all.push_back(static_cast<float>(unit.value(value)));
  }
  using enum ColourScale::Kind;
  const bool diverges = name.quantity == "pressure" || name.quantity == "temperature";
  return {unit.label(name.quantity), std::move(all),
          diverges                   ? diverging
          : name.quantity == "speed" ? from_zero
                                     : rising};
}

Image coloured(int width, int height, const std::vector<float>& numbers, const ColourScale& scale,
               const ShownUnit& unit) {
  Image image(width, height);
  for (int i = 0; i < width * height; ++i)
    image.at(i % width, i / width) =
        std::isfinite(numbers[i]) ? scale.colour_of(unit.value(numbers[i])) : no_air_colour;
  return image;
}

std::string field_heading(const std::string& column, const std::string& ending = "") {
  return element("h3", escaped((column.starts_with("mean_") ? "Mean " : "Final ") +
                               ColumnName(column).quantity + ending));
}

Axis axis_in(const ShownUnit& unit, const Axis& axis) {
  return {unit.label(axis.label.substr(0, axis.label.rfind(" (m)"))), unit.value(axis.low),
          unit.value(axis.high)};
}

/// Its last length is the cut's place.
std::string title_in(const ShownUnit& unit, const std::string& title) {
  const std::size_t end = title.rfind(" m");
  if (end == std::string::npos || end == 0 || unit.factor == 1) return title;
  const std::size_t start = title.rfind(' ', end - 1) + 1;
  return title.substr(0, start) + unit.text(std::strtod(title.c_str() + start, nullptr), 8) +
         title.substr(end + 2);
}

}  // namespace

std::string cut_figures(const std::vector<CutPicture>& cuts, const UserUnits& units) {
  if (cuts.empty()) return "";
  std::string html = element(
      "p class=\"aside\"",
      fmt::format("{}Grey is where there is no air, or a thin wall. The scales leave out the highest and "
                  "lowest 0.2 % of the points.",
                  cuts.front().velocity.empty()
                      ? ""
                      : "Lines follow the velocity within the cut, and leave out what passes through it. "));
  const ShownUnit metre = units.instead_of("m");
  for (std::size_t field = 0; field < cuts.front().fields.size(); ++field) {
    const ColumnName name(cuts.front().fields[field].name);
    const ShownUnit unit = units.of(name);
    const ColourScale scale = scale_of(cuts, field, name, unit);
    html += field_heading(cuts.front().fields[field].name);
    for (const CutPicture& cut : cuts) {
      Chart chart(axis_in(metre, cut.x), axis_in(metre, cut.y), true);
      chart.add_image(coloured(cut.width, cut.height, cut.fields[field].numbers, scale, unit));
      if (name.quantity == "speed" && cut.velocity.size() == 2) {
        chart.add_streamlines(trace_streamlines(cut.width, cut.height, cut.velocity[0].numbers,
                                                cut.velocity[1].numbers,
                                                0.004 * unit.factor * scale.axis().high));
      }
      chart.add_colour_bar(scale.axis(), scale.bar());
      html += html_figure(chart.svg(), escaped(title_in(metre, cut.title)));
    }
  }
  return html;
}

std::string view_figures(const std::vector<ViewPicture>& views, const UserUnits& units) {
  if (views.empty()) return "";
  std::string html = element("p class=\"aside\"",
                             "The near side of anything that encloses the air is cut away. Grey is where the "
                             "grid has no air at the surface.");
  for (std::size_t field = 0; field < views.front().fields.size(); ++field) {
    const ColumnName name(views.front().fields[field].name);
    const ShownUnit unit = units.of(name);
    const ColourScale scale = scale_of(views, field, name, unit);
    html += field_heading(views.front().fields[field].name, " on the surfaces");
    for (const ViewPicture& view : views) {
      Image image = coloured(view.width, view.height, view.fields[field].numbers, scale, unit);
      for (int i = 0; i < view.width * view.height; ++i) {
        Colour& colour = image.at(i % view.width, i / view.width);
        colour = view.shades[i] == 0 ? white : blend(black, colour, view.shades[i] / 255.0);
      }
      html += html_figure(view_svg(image, view.axes, scale.axis(), scale.bar()), escaped(view.title));
    }
  }
  return html;
}

}  // namespace lbm
