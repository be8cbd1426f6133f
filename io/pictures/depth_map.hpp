#pragma once

#include <vector>

#include "solver/surfaces/mesh.hpp"

namespace lbm {

/// What each pixel of a view sees of some triangles, along parallel rays with z upwards. Its memory does not
/// grow with their number. Rows count from the bottom.
class DepthMap {
 public:
  struct Pixel {
    static constexpr int nothing = -1;

    /// Along the way to the eye.
    double nearness = -Bounds::far;
    /// What lies this near, or nearer, is passed through.
    double limit = Bounds::far;
    /// Towards the eye's side.
    Triple<float> normal{};
    int surface = nothing, triangle = nothing;
  };

  /// Shows what lies in a box, on so many pixels along the longer side.
  DepthMap(const Bounds& box, const Vec3& towards_eye, int longest_side);

  void draw(const Triangle& corners, int surface, int triangle);
  /// Forgets what a pixel sees, so that drawing again finds what lies behind.
  void peel(int pixel);

  int width() const { return width_; }
  int height() const { return height_; }
  int count() const { return width_ * height_; }
  double pixel_size() const { return pixel_size_; }
  const Pixel& operator[](int pixel) const { return pixels_[pixel]; }
  Vec3 point_at(int pixel) const { return point_at(pixel % width_, pixel / width_, pixels_[pixel].nearness); }
  /// To the right, upwards, and towards the eye.
  Vec3 in_view(const Vec3& vector) const {
    return {dot(vector, right_), dot(vector, up_), dot(vector, eye_)};
  }
  /// Whether two neighbours see one surface, with no step between them.
  bool are_joined(int pixel, int other) const;

 private:
  Vec3 point_at(int x, int y, double nearness) const;

  Bounds box_;
  Vec3 eye_, right_, up_;
  double pixel_size_;
  int width_, height_;
  std::vector<Pixel> pixels_;
};

inline Vec3 normal_of(const DepthMap::Pixel& pixel) {
  return {pixel.normal[0], pixel.normal[1], pixel.normal[2]};
}

}  // namespace lbm
