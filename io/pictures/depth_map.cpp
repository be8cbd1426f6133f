#include "io/pictures/depth_map.hpp"

namespace lbm {
namespace {

double extent_along(const Bounds& box, const Vec3& way) {
  return dot(box.size(), {std::abs(way[0]), std::abs(way[1]), std::abs(way[2])});
}

}  // namespace

DepthMap::DepthMap(const Bounds& box, const Vec3& towards_eye, int longest_side)
    : box_(box),
      eye_(normalized(towards_eye)),
      right_(normalized(cross({0, 0, 1}, eye_))),
      up_(cross(eye_, right_)),
      pixel_size_(std::max(extent_along(box, right_), extent_along(box, up_)) / longest_side),
      width_(static_cast<int>(extent_along(box, right_) / pixel_size_) + 3),
      height_(static_cast<int>(extent_along(box, up_) / pixel_size_) + 3),
      pixels_(count()) {}

Vec3 DepthMap::point_at(int x, int y, double nearness) const {
  return box_.centre() + (pixel_size_ * (x - 0.5 * (width_ - 1)) * right_ +
                          pixel_size_ * (y - 0.5 * (height_ - 1)) * up_ + nearness * eye_);
}

void DepthMap::draw(const Triangle& corners, int surface, int triangle) {
  Triangle seen;
  for (int i = 0; i < 3; ++i) {
    const Vec3 arm = in_view(corners[i] - box_.centre());
    seen[i] = {arm[0] / pixel_size_ + 0.5 * (width_ - 1), arm[1] / pixel_size_ + 0.5 * (height_ - 1), arm[2]};
  }
  const Bounds reach =
      bounds_of(seen).overlap({{0, 0, -Bounds::far}, {width_ - 1.0, height_ - 1.0, Bounds::far}});
  if (std::ceil(reach.min[0]) > reach.max[0] || std::ceil(reach.min[1]) > reach.max[1]) return;
  const Vec3 u = seen[1] - seen[0];
  const Vec3 v = seen[2] - seen[0];
  const double area = u[0] * v[1] - u[1] * v[0];
  if (std::abs(area) < 1e-12) return;
  const Triple<float> normal = to_floats((area > 0 ? 1 : -1) * normalized(area_vector(corners)));
  const Bounds shown = box_.grown(0.01 * pixel_size_);
  for (int y = static_cast<int>(std::ceil(reach.min[1])); y <= reach.max[1]; ++y) {
    // The corners' weights are linear along a row, so a sliver costs no more than the pixels that it covers.
    const double a = (-seen[0][0] * v[1] - (y - seen[0][1]) * v[0]) / area;
    const double b = ((y - seen[0][1]) * u[0] + seen[0][0] * u[1]) / area;
    const double a_slope = v[1] / area;
    const double b_slope = -u[1] / area;
    double first = reach.min[0];
    double last = reach.max[0];
    for (const auto& [start, slope] :
         {std::pair{a, a_slope}, {b, b_slope}, {1 - a - b, -a_slope - b_slope}}) {
      if (slope > 0) first = std::max(first, -start / slope - 1e-6);
      if (slope < 0) last = std::min(last, -start / slope + 1e-6);
    }
    if (first > last) continue;
    for (int x = static_cast<int>(std::ceil(first)); x <= last; ++x) {
      const double nearness = seen[0][2] + (a + x * a_slope) * u[2] + (b + x * b_slope) * v[2];
      Pixel& pixel = pixels_[y * width_ + x];
      if (nearness > pixel.nearness && nearness < pixel.limit && shown.contains(point_at(x, y, nearness)))
        pixel = {nearness, pixel.limit, normal, surface, triangle};
    }
  }
}

void DepthMap::peel(int pixel) { pixels_[pixel] = {.limit = pixels_[pixel].nearness - 1e-3 * pixel_size_}; }

bool DepthMap::are_joined(int pixel, int other) const {
  const Pixel& here = pixels_[pixel];
  const Pixel& there = pixels_[other];
  if (here.surface != there.surface) return false;
  if (here.surface == Pixel::nothing || here.triangle == there.triangle) return true;
  const Vec3 step = point_at(other) - point_at(pixel);
  return std::max(std::abs(dot(step, normal_of(here))), std::abs(dot(step, normal_of(there)))) <
         2 * pixel_size_;
}

}  // namespace lbm
