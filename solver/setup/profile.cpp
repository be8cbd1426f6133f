#include "solver/setup/profile.hpp"

#include "solver/base/parallel.hpp"

namespace lbm {

Profile weighted_sum(double first_weight, const Profile& first, double second_weight, const Profile& second) {
  const auto join = [=](std::vector<double> a, const std::vector<double>& b) {
    for (std::size_t i = 0; i < a.size(); ++i) a[i] = first_weight * a[i] + second_weight * b[i];
    return a;
  };
  const auto at = [=](std::span<const Vec3> points, double time) {
    return join(first.at(points, time), second.at(points, time));
  };
  const bool in_space = first.varies_in_space() || second.varies_in_space();
  const bool in_time = first.varies_in_time() || second.varies_in_time();
  const std::vector<double> marks = joined<double>({first.marks, second.marks});
  if (in_space && in_time) return {.of_space_and_time = at, .marks = marks};
  if (in_space) return {.of_space = [at](std::span<const Vec3> points) { return at(points, 0); }};
  if (!in_time) return {first_weight * first.constant + second_weight * second.constant};
  return {
      .of_time =
          [=](std::span<const double> times) { return join(first.at_times(times), second.at_times(times)); },
      .marks = marks};
}

}  // namespace lbm
