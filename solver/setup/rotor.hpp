#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "solver/setup/profile.hpp"

namespace lbm {

/// Blades that act on the air as forces, in the middle of their zone. They turn right-handed about its axis,
/// and blow along that.
struct Rotor {
  struct Section {
    double radius, chord;
    /// Between the chord and the plane in which the blades turn.
    double twist;
  };
  struct Coefficients {
    double angle, lift, drag;
  };

  /// The radii between which it acts.
  double root = 0, tip = 0;
  /// In radians a second. Only a disc may lack it.
  std::optional<Profile> speed;
  /// None on a disc. Radii and angles rise.
  int blades = 0;
  std::vector<Section> sections;
  std::vector<Coefficients> polar;
  /// What a disc puts on the air.
  Profile thrust, torque;

  /// Of the Gaussian whose flow is most like a real section's (Martinez-Tossas, Churchfield and Meneveau
  /// 2017).
  static constexpr double best_width_per_chord = 0.25;
  /// That of its widest section.
  double best_width() const {
    return sections.empty() ? 0
                            : best_width_per_chord * std::ranges::max(sections, {}, &Section::chord).chord;
  }
};

}  // namespace lbm
