#include "io/pictures/chart.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace lbm {
namespace {

constexpr double chart_width = 550, left_margin = 84, top_margin = 8, bottom_margin = 42, bar_height = 56;
constexpr double widest_frame = 440;

/// An axis of one value would have no scale.
Axis widened(Axis axis) {
  const double least = std::max(1e-6 * std::abs(axis.high), axis.high == 0 && axis.low == 0 ? 1.0 : 1e-300);
  if (axis.high - axis.low >= least) return axis;
  return {axis.label, axis.low - least, axis.high + least};
}

/// Multiples of 1, 2 or 5 times a power of ten, about `spacing` pixels apart.
std::vector<double> ticks_of(const Axis& axis, double pixels, double spacing) {
  const double rough = (axis.high - axis.low) * std::min(0.7, spacing / pixels);
  const double decade = std::pow(10.0, std::floor(std::log10(rough)));
  const double step = decade * (rough < 1.5 * decade   ? 1
                                : rough < 3.5 * decade ? 2
                                : rough < 7.5 * decade ? 5
                                                       : 10);
  std::vector<double> ticks;
  const double first = std::ceil(axis.low / step - 1e-6);
  for (int i = 0; i < 30 && (first + i) * step <= axis.high + 1e-6 * step; ++i)
    ticks.push_back((first + i) * step + 0.0);
  return ticks;
}

std::string label_at(double x, double y, const char* anchor, const std::string& text) {
  return element(fmt::format(R"(text x="{:.1f}" y="{:.1f}" text-anchor="{}")", x, y, anchor), escaped(text));
}

std::string outline(const std::string& path) {
  return fmt::format(R"(<path d="{}" fill="none" stroke="#57606a"/>)", path);
}

/// Below a strip whose lower edge lies at y.
std::string horizontal_axis(const Axis& axis, double width, double y) {
  std::string svg = label_at(width / 2, y + 34, "middle", axis.label);
  for (const double tick : ticks_of(axis, width, 75)) {
    const double x = width * axis.share(tick);
    svg += outline(fmt::format("M{:.1f} {:.1f}v4", x, y)) +
           label_at(x, y + 17, "middle", fmt::format("{:.9g}", tick));
  }
  return svg;
}

std::string vertical_axis(const Axis& axis, double height) {
  std::string svg =
      element("g transform=\"rotate(-90)\"", label_at(-height / 2, 14 - left_margin, "middle", axis.label));
  for (const double tick : ticks_of(axis, height, 42)) {
    const double y = height * (1 - axis.share(tick));
    svg += outline(fmt::format("M0 {:.1f}h-4", y)) + label_at(-7, y + 4, "end", fmt::format("{:.9g}", tick));
  }
  return svg;
}

std::string image_at(const Image& image, double y, double width, double height) {
  return fmt::format(
      R"(<image y="{:.1f}" width="{:.1f}" height="{:.1f}" preserveAspectRatio="none" href="{}"/>)", y, width,
      height, data_url(image));
}

std::string colour_bar_at(double y, const Axis& scale, const std::vector<Colour>& colours) {
  Image strip(static_cast<int>(colours.size()), 1);
  for (int i = 0; i < strip.width(); ++i) strip.at(i, 0) = colours[i];
  return image_at(strip, y, widest_frame, 12) + horizontal_axis(widened(scale), widest_frame, y + 12);
}

}  // namespace

Chart::Chart(Axis x, Axis y, bool is_to_scale)
    : x_(is_to_scale ? std::move(x) : widened(x)),
      y_(is_to_scale ? std::move(y) : widened(y)),
      width_(widest_frame),
      height_(200) {
  if (!is_to_scale) return;
  // A sliver is stretched until it can be seen.
  constexpr double thinnest = 30;
  const double slope = (y_.high - y_.low) / (x_.high - x_.low);
  height_ = std::clamp(widest_frame * slope, thinnest, 400.0);
  width_ = std::clamp(height_ / slope, thinnest, widest_frame);
}

void Chart::add_image(const Image& image) { inside_ += image_at(image, 0, width_, height_); }

void Chart::add_line(const std::vector<double>& xs, const std::vector<double>& ys, const Colour& colour) {
  std::string path;
  for (std::size_t i = 0; i < xs.size(); ++i) {
    if (!std::isfinite(ys[i])) continue;
    // Browsers drop a line that reaches too far.
    const double level = std::clamp(1 - y_.share(ys[i]), -100.0, 100.0);
    path += fmt::format("{}{:.1f} {:.1f}", i > 0 && std::isfinite(ys[i - 1]) ? ' ' : 'M',
                        width_ * x_.share(xs[i]), height_ * level);
  }
  inside_ += fmt::format(
      R"(<path d="{}h0" fill="none" stroke="{}" stroke-width="1.4" stroke-linecap="round" stroke-linejoin="round"/>)",
      path, css_of(colour));
}

void Chart::add_band(double x, double low, double high, const Colour& colour) {
  const double thickness = std::max(1.0, height_ * (y_.share(high) - y_.share(low)));
  inside_ +=
      fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="{}" opacity="0.35"/>)",
                  width_ * x_.share(x), height_ * (1 - y_.share((low + high) / 2)) - thickness / 2, width_,
                  thickness, css_of(colour));
}

void Chart::add_streamlines(const std::vector<Streamline>& lines) {
  constexpr double shortest_leg = 4, arrow_spacing = 110, arrow_length = 5.5;
  std::string path;
  std::string arrows;
  for (const Streamline& line : lines) {
    PicturePoint last{width_ * line.front()[0], height_ * (1 - line.front()[1])};
    path += fmt::format("M{:.1f} {:.1f}", last[0], last[1]);
    double to_arrow = 12;
    for (const PicturePoint& point : line) {
      const PicturePoint leg{width_ * point[0] - last[0], height_ * (1 - point[1]) - last[1]};
      const double size = std::hypot(leg[0], leg[1]);
      if (size < shortest_leg) continue;
      last = {last[0] + leg[0], last[1] + leg[1]};
      path += fmt::format(" {:.1f} {:.1f}", last[0], last[1]);
      to_arrow -= size;
      if (to_arrow > 0) continue;
      to_arrow = arrow_spacing;
      const double x = arrow_length * leg[0] / size;
      const double y = arrow_length * leg[1] / size;
      arrows += fmt::format("M{:.1f} {:.1f}l{:.1f} {:.1f} {:.1f} {:.1f}z", last[0], last[1], -x - 0.4 * y,
                            -y + 0.4 * x, 0.8 * y, -0.8 * x);
    }
  }
  // The dark rim shows them on pale colours.
  inside_ += fmt::format(
      R"(<g fill="none" stroke-linejoin="round"><path d="{0}" stroke="#000" stroke-opacity="0.4" stroke-width="1.9"/>)"
      R"(<path d="{0}" stroke="#fff" stroke-width="0.7"/>)"
      R"(<path d="{1}" fill="#fff" stroke="#000" stroke-opacity="0.4" stroke-width="0.5"/></g>)",
      path, arrows);
}

void Chart::add_colour_bar(const Axis& scale, const std::vector<Colour>& colours) {
  colour_bar_ = colour_bar_at(height_ + bottom_margin + 4, scale, colours);
}

std::string Chart::svg() const {
  const double height = top_margin + height_ + bottom_margin + (colour_bar_.empty() ? 0 : bar_height);
  return element(fmt::format(R"(svg role="img" width="{0}" height="{1:.0f}" viewBox="{2} {3} {0} {1:.0f}")",
                             chart_width, height, -left_margin, -top_margin),
                 element(fmt::format(R"(svg width="{:.1f}" height="{:.1f}")", width_, height_), inside_) +
                     outline(fmt::format("M0 0H{:.1f}V{:.1f}H0z", width_, height_)) +
                     horizontal_axis(x_, width_, height_) + vertical_axis(y_, height_) + colour_bar_);
}

std::string view_svg(const Image& image, const std::array<PicturePoint, 3>& axes, const Axis& scale,
                     const std::vector<Colour>& colours) {
  constexpr double tallest = 380, arm = 24;
  const double width = widest_frame + left_margin / 2;
  const double height = std::min(tallest, width * image.height() / image.width());
  std::string svg = fmt::format(R"(<image class="smooth" x="{}" width="{}" height="{:.1f}" href="{}"/>)",
                                -left_margin / 4, width, height, data_url(image));
  const PicturePoint origin{-left_margin / 2 - 4, height + 14};
  for (int axis = 0; axis < 3; ++axis) {
    const auto [x, y] = axes[axis];
    const double to_label = arm + 8 / std::max(0.1, std::hypot(x, y));
    svg += outline(fmt::format("M{:.1f} {:.1f}l{:.1f} {:.1f}", origin[0], origin[1], arm * x, -arm * y)) +
           label_at(origin[0] + to_label * x, origin[1] - to_label * y + 4, "middle", {"xyz"[axis]});
  }
  return element(fmt::format(R"(svg role="img" width="{0}" height="{1:.0f}" viewBox="{2} {3} {0} {1:.0f}")",
                             chart_width, top_margin + height + 8 + bar_height, -left_margin, -top_margin),
                 svg + colour_bar_at(height + 10, scale, colours));
}

}  // namespace lbm
