#pragma once

#include "io/pictures/chart.hpp"

namespace lbm {

/// The colours that stand for the values of a field.
class ColourScale {
 public:
  enum class Kind : std::uint8_t { from_zero, rising, diverging };

  /// Spans the finite values but for a few extreme ones, which would take up most of the colours.
  ColourScale(std::string label, std::vector<float> values, Kind kind);

  const Axis& axis() const { return axis_; }
  /// A diverging scale that spans zero is pale there.
  Colour colour_of(double value) const;
  /// Evenly from the low end to the high one.
  std::vector<Colour> bar() const;

 private:
  Axis axis_;
  Kind kind_;
};

}  // namespace lbm
