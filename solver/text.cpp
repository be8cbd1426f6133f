#include "solver/text.hpp"

#include <fmt/core.h>

namespace lbm {
namespace {

double second_digit(double value) { return std::pow(10.0, std::floor(std::log10(value)) - 1); }

}  // namespace

std::string point_text(const Vec3& point) {
  return fmt::format("({:.6g}, {:.6g}, {:.6g}) m", point[0], point[1], point[2]);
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

double two_digits_down(double value) {
  return std::floor(value / second_digit(value) + 1e-9) * second_digit(value);
}

double two_digits_up(double value) {
  return std::ceil(value / second_digit(value) - 1e-9) * second_digit(value);
}

}  // namespace lbm
