#pragma once

#include <functional>
#include <span>
#include <vector>

#include "solver/base/frame.hpp"

namespace lbm {

/// A quantity that may vary from place to place, or in time.
struct Profile {
  double constant = 0;
  /// If one is set, it replaces the constant. Any thread may call them. The first gives a value for each
  /// point, the second for each time, and the third for each point at one time.
  std::function<std::vector<double>(std::span<const Vec3>)> of_space;
  std::function<std::vector<double>(std::span<const double>)> of_time;
  std::function<std::vector<double>(std::span<const Vec3>, double)> of_space_and_time;
  /// That of the points, for messages.
  Frame frame;
  /// The numbers in its formula. Taken as times, they are where it may do something brief.
  std::vector<double> marks;

  bool varies_in_space() const { return of_space || of_space_and_time; }
  bool varies_in_time() const { return of_time || of_space_and_time; }
  bool is_constant() const { return !varies_in_space() && !varies_in_time(); }
  bool is_zero() const { return is_constant() && constant == 0; }

  /// Of one that does not vary in space.
  std::vector<double> at_times(std::span<const double> times) const {
    return of_time ? of_time(times) : std::vector(times.size(), constant);
  }
  std::vector<double> at(std::span<const Vec3> points, double time = 0) const {
    if (varies_in_space()) return of_space ? of_space(points) : of_space_and_time(points, time);
    return std::vector<double>(points.size(), of_time ? of_time({&time, 1}).front() : constant);
  }
};

/// It varies in the ways that its terms do.
Profile weighted_sum(double first_weight, const Profile& first, double second_weight, const Profile& second);

}  // namespace lbm
