// Quantities as messages spell them.
#pragma once

#include <string>

#include "solver/base/vec3.hpp"

namespace lbm {

/// "(1, 2.5, 0) m"
std::string point_text(const Vec3& point);

/// "1 x 2.5 x 3 m"
std::string size_text(const Vec3& size);

/// "12.3 GB"
std::string bytes_text(double bytes);
/// "1 h 05 min", "3 min 20 s" or "4.2 s"
std::string duration_text(double seconds);

/// Rounds a positive number to two digits, so that a suggested value stays on the safe side of its limit.
double two_digits_down(double value);
double two_digits_up(double value);

}  // namespace lbm
