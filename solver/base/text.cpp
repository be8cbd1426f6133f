#include "solver/base/text.hpp"

#include <fmt/format.h>

namespace lbm {
namespace {

/// Map coordinates need more digits than others.
std::string coordinate_text(double value) {
  return fmt::format("{:.{}g}", value, std::abs(value) < 1e4 ? 6 : 9);
}

double second_digit(double value) { return std::pow(10.0, std::floor(std::log10(value)) - 1); }

}  // namespace

std::string point_text(const Vec3& point) {
  return fmt::format("({}, {}, {}) m", coordinate_text(point[0]), coordinate_text(point[1]),
                     coordinate_text(point[2]));
}

std::string size_text(const Vec3& size) {
  return fmt::format("{:.4g} x {:.4g} x {:.4g} m", size[0], size[1], size[2]);
}

std::string bytes_text(double bytes) {
  constexpr std::array prefixes{"k", "M", "G", "T", "P", "E"};
  std::size_t prefix = 0;
  for (bytes /= 1000; bytes >= 999.5 && prefix + 1 < prefixes.size(); bytes /= 1000) ++prefix;
  return fmt::format("{:.3g} {}B", bytes, prefixes[prefix]);
}

std::string duration_text(double seconds) {
  constexpr double day = 86400;
  if (seconds >= 3 * day) return fmt::format("{:.{}f} days", seconds / day, seconds < 10 * day ? 1 : 0);
  const auto whole = std::llround(seconds);
  if (whole >= 3600) return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
  if (whole >= 60) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{:.1f} s", seconds);
}

double two_digits_down(double value) {
  return std::floor(value / second_digit(value) + 1e-9) * second_digit(value);
}

double two_digits_up(double value) {
  return std::ceil(value / second_digit(value) - 1e-9) * second_digit(value);
}

}  // namespace lbm
