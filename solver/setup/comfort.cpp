#include "solver/setup/comfort.hpp"

#include <algorithm>
#include <cmath>

namespace lbm {

double draught_rate(double temperature, double mean_speed, double rms_speed) {
  constexpr double unfelt = 0.05;
  if (mean_speed <= unfelt) return 0;
  // The mean speed times the intensity of turbulence in per cent is 100 times the rms.
  return std::clamp((34 - temperature) * std::pow(mean_speed - unfelt, 0.62) * (37 * rms_speed + 3.14), 0.0,
                    100.0);
}

double relative_air_speed(const Comfort& comfort, double speed) {
  return speed + 0.3 * std::max(0.0, comfort.metabolism - 1);
}

double predicted_mean_vote(const Comfort& comfort, double temperature, double speed) {
  const double metabolism = 58.15 * comfort.metabolism;
  const double insulation = 0.155 * comfort.clothing;
  const double clothed_area = insulation <= 0.078 ? 1 + 1.29 * insulation : 1.05 + 0.645 * insulation;
  const double vapour_pressure = 1000 * comfort.humidity * std::exp(16.6536 - 4030.183 / (temperature + 235));
  const double radiant = comfort.radiant_temperature.value_or(temperature);
  const double skin = 35.7 - 0.028 * metabolism;

  const auto fourth_power = [](double celsius) { return std::pow(celsius + 273, 4); };
  const auto dry_loss = [&](double surface) {
    const double film =
        std::max(2.38 * std::sqrt(std::sqrt(std::abs(surface - temperature))), 12.1 * std::sqrt(speed));
    return clothed_area *
           (3.96e-8 * (fourth_power(surface) - fourth_power(radiant)) + film * (surface - temperature));
  };
  // The clothing's surface passes on what it gets from the skin. The secant method finds its temperature.
  const auto imbalance = [&](double surface) { return skin - insulation * dry_loss(surface) - surface; };
  double surface = skin;
  double earlier = temperature - 1;
  double earlier_imbalance = imbalance(earlier);
  for (int round = 0; round < 30 && std::abs(surface - earlier) > 1e-5; ++round) {
    const double now = imbalance(surface);
    const double step = now * (surface - earlier) / (earlier_imbalance - now);
    earlier = surface;
    earlier_imbalance = now;
    surface += step;
  }

  const double through_skin = 3.05e-3 * (5733 - 6.99 * metabolism - vapour_pressure);
  const double sweat = 0.42 * std::max(0.0, metabolism - 58.15);
  const double breath = metabolism * (1.7e-5 * (5867 - vapour_pressure) + 0.0014 * (34 - temperature));
  return (0.303 * std::exp(-0.036 * metabolism) + 0.028) *
         (metabolism - through_skin - sweat - breath - dry_loss(surface));
}

double percentage_dissatisfied(double mean_vote) {
  const double squared = mean_vote * mean_vote;
  return 100 - 95 * std::exp(-(0.03353 * squared + 0.2179) * squared);
}

}  // namespace lbm
