#include "io/pictures/streamlines.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace lbm {
namespace {

/// Places count in pixels, from the picture's lower left corner.
class StreamlineTracer {
 public:
  StreamlineTracer(int width, int height, std::span<const float> right, std::span<const float> up,
                   double least_speed)
      : size_{width, height},
        velocity_{right, up},
        least_speed_(least_speed),
        gap_(std::max(width, height) / 90.0),
        step_(std::min(0.5 * gap_, 0.9)),
        is_taken_(static_cast<std::size_t>(squares_along(0)) * squares_along(1)) {}

  std::vector<Streamline> trace_all() {
    std::vector<Streamline> lines;
    for (int y = 1; y < squares_along(1); y += 2) {
      for (int x = 1; x < squares_along(0); x += 2) {
        if (Streamline line = trace_through({(x + 0.5) * gap_, (y + 0.5) * gap_}); !line.empty())
          lines.push_back(std::move(line));
      }
    }
    return lines;
  }

 private:
  int squares_along(int axis) const { return static_cast<int>(size_[axis] / gap_) + 1; }

  std::size_t square_at(const PicturePoint& point) const {
    return static_cast<std::size_t>(point[1] / gap_) * squares_along(0) +
           static_cast<std::size_t>(point[0] / gap_);
  }

  bool is_inside(const PicturePoint& point) const {
    return point[0] >= 0 && point[0] < size_[0] && point[1] >= 0 && point[1] < size_[1];
  }

  /// Of unit length.
  std::optional<PicturePoint> direction_at(const PicturePoint& point) const {
    if (!is_inside(point) ||
        std::isnan(velocity_[0][static_cast<int>(point[1]) * size_[0] + static_cast<int>(point[0])]))
      return std::nullopt;
    PicturePoint sum{};
    for (int corner = 0; corner < 4; ++corner) {
      const double x = std::floor(point[0] - 0.5) + (corner & 1);
      const double y = std::floor(point[1] - 0.5) + (corner >> 1);
      const int pixel = std::clamp(static_cast<int>(y), 0, size_[1] - 1) * size_[0] +
                        std::clamp(static_cast<int>(x), 0, size_[0] - 1);
      const double weight = (1 - std::abs(point[0] - 0.5 - x)) * (1 - std::abs(point[1] - 0.5 - y));
      for (const int axis : {0, 1})
        sum[axis] += std::isnan(velocity_[axis][pixel]) ? 0 : weight * velocity_[axis][pixel];
    }
    const double speed = std::hypot(sum[0], sum[1]);
    if (!std::isfinite(speed) || speed <= least_speed_) return std::nullopt;
    return PicturePoint{sum[0] / speed, sum[1] / speed};
  }

  /// By the midpoint rule, until it enters a square that a line has been in.
  Streamline follow(PicturePoint point, double step, std::vector<std::size_t>& taken) {
    Streamline line;
    const std::size_t first_taken = taken.size();
    std::size_t square = square_at(point);
    for (int steps_in_square = 0; steps_in_square * step_ < 4 * gap_; ++steps_in_square) {
      const std::optional<PicturePoint> first = direction_at(point);
      if (!first) break;
      const auto way = direction_at({point[0] + step / 2 * (*first)[0], point[1] + step / 2 * (*first)[1]});
      if (!way) break;
      point = {point[0] + step * (*way)[0], point[1] + step * (*way)[1]};
      if (!direction_at(point)) break;
      if (square_at(point) != square) {
        square = square_at(point);
        // A line may graze the edge of a square that it has just left.
        const bool is_recent = taken.size() >= first_taken + 2 && taken[taken.size() - 2] == square;
        if (is_taken_[square] && !is_recent) break;
        if (!is_recent) steps_in_square = 0;
        is_taken_[square] = true;
        taken.push_back(square);
      }
      line.push_back(point);
    }
    return line;
  }

  /// Empty if it would start beside another, or be a mere dash.
  Streamline trace_through(const PicturePoint& seed) {
    if (!direction_at(seed)) return {};
    for (int near = 0; near < 25; ++near) {
      const int row = near / 5;
      const PicturePoint point{seed[0] + (near % 5 - 2) * gap_, seed[1] + (row - 2) * gap_};
      if (is_inside(point) && is_taken_[square_at(point)]) return {};
    }
    std::vector<std::size_t> taken{square_at(seed)};
    is_taken_[taken.front()] = true;
    Streamline line = follow(seed, -step_, taken);
    std::ranges::reverse(line);
    line.push_back(seed);
    std::ranges::copy(follow(seed, step_, taken), std::back_inserter(line));
    if (static_cast<double>(line.size()) * step_ < 5 * gap_) {
      for (const std::size_t square : taken) is_taken_[square] = false;
      return {};
    }
    for (PicturePoint& point : line) point = {point[0] / size_[0], point[1] / size_[1]};
    return line;
  }

  std::array<int, 2> size_;
  std::array<std::span<const float>, 2> velocity_;
  /// The second is the side of the squares that keep lines apart.
  double least_speed_, gap_, step_;
  std::vector<bool> is_taken_;
};

}  // namespace

std::vector<Streamline> trace_streamlines(int width, int height, std::span<const float> right,
                                          std::span<const float> up, double least_speed) {
  return StreamlineTracer(width, height, right, up, least_speed).trace_all();
}

}  // namespace lbm
