// Thermal comfort by ISO 7730. Temperatures are in degrees Celsius, and speeds in m/s.
#pragma once

#include <optional>

namespace lbm {

struct Comfort {
  /// In clo and met.
  double clothing = 0.5, metabolism = 1.2;
  /// Relative, from 0 to 1.
  double humidity = 0.5;
  /// If there is none, that of the air.
  std::optional<double> radiant_temperature;
};

/// The percentage of people whom the draught bothers. `rms_speed` is about the mean.
double draught_rate(double temperature, double mean_speed, double rms_speed);

/// The air's speed relative to a body whose activity moves it: v + 0.3 (M - 1), for a metabolism M over 1
/// met.
double relative_air_speed(const Comfort& comfort, double speed);

/// The predicted mean vote, from -3 for cold to 3 for hot. `speed` is the relative one.
double predicted_mean_vote(const Comfort& comfort, double temperature, double speed);
double percentage_dissatisfied(double mean_vote);

}  // namespace lbm
