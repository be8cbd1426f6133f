#pragma once

#include "io/pictures/html.hpp"
#include "io/pictures/streamlines.hpp"

namespace lbm {

struct Axis {
  /// With its unit.
  std::string label;
  double low, high;

  double share(double value) const { return (value - low) / (high - low); }
};

/// A frame with two axes, as SVG. What is drawn is clipped to the frame.
class Chart {
 public:
  /// With `is_to_scale`, a metre is as long on both axes.
  Chart(Axis x, Axis y, bool is_to_scale);

  /// It fills the frame.
  void add_image(const Image& image);
  void add_line(const std::vector<double>& xs, const std::vector<double>& ys, const Colour& colour);
  /// With arrowheads.
  void add_streamlines(const std::vector<Streamline>& lines);
  /// From x to the right edge, and between two levels.
  void add_band(double x, double low, double high, const Colour& colour);
  /// The colours run evenly from the scale's low end to its high one.
  void add_colour_bar(const Axis& scale, const std::vector<Colour>& colours);
  std::string svg() const;

 private:
  Axis x_, y_;
  /// Of the frame, in pixels.
  double width_, height_;
  std::string inside_, colour_bar_;
};

/// A picture of things in space, as wide as a chart, with how the axes x, y and z appear and a colour bar.
std::string view_svg(const Image& image, const std::array<PicturePoint, 3>& axes, const Axis& scale,
                     const std::vector<Colour>& colours);

}  // namespace lbm
