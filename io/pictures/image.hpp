#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace lbm {

using Colour = std::array<std::uint8_t, 3>;
inline constexpr Colour white{255, 255, 255};
inline constexpr Colour black{0, 0, 0};
inline constexpr Colour no_air_colour{130, 130, 130};

/// From the first at 0 to the second at 1.
Colour blend(const Colour& from, const Colour& to, double share);
/// "#1f77b4"
std::string css_of(const Colour& colour);

/// White at first. Rows count from the bottom.
class Image {
 public:
  Image(int width, int height)
      : width_(width), height_(height), pixels_(static_cast<std::size_t>(width) * height, white) {}

  int width() const { return width_; }
  int height() const { return height_; }
  Colour& at(int x, int y) { return pixels_[static_cast<std::size_t>(y) * width_ + x]; }
  /// The bytes of a file.
  std::string png() const;

 private:
  int width_, height_;
  std::vector<Colour> pixels_;
};

}  // namespace lbm
