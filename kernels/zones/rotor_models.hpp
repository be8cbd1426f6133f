// Rotors as forces on the air, in lattice units: a line of elements for each blade, or a disc.
#pragma once

#include <numbers>

#include "kernels/base/exact_sum.hpp"
#include "kernels/base/time_table.hpp"
#include "kernels/base/vectors.hpp"

namespace lbm {

/// A rotor turns right-handed about its axis, from `first` towards `second`, and blows along it.
struct RotorModel {
  /// In widths: where the Gaussian that spreads a force is cut off.
  static constexpr float reach = 2.5F;

  /// In the whole grid.
  Triple<double> hub;
  Triple<float> axis, first, second;
  /// The Gaussian's, and the radii between which the rotor acts.
  float width, root, tip;
  TimeTableEntry speed;

  /// None on a disc. The elements stand blade by blade, and from the root outwards.
  int blades = 0, elements_per_blade = 0, first_element = 0;
  /// Of the angle from one blade to the next.
  float spacing_cosine = 1, spacing_sine = 0;
  /// The start of its polar, in the list of all.
  int first_angle = 0;

  /// Of a disc: what it is to give, and one over the sums of its DiscShares.
  TimeTableEntry thrust, torque;
  float per_thrust = 0, per_torque = 0;

  LBM_INLINE float element_length() const { return (tip - root) / static_cast<float>(elements_per_blade); }
  LBM_INLINE float radius_of(int place) const {
    return fma(static_cast<float>(place) + 0.5F, element_length(), root);
  }

  LBM_INLINE float gaussian(float distance_squared) const {
    const float exponent = distance_squared / (width * width);
    return exponent < reach * reach ? ::expf(-exponent) : 0;
  }

  /// A vector in its plane.
  LBM_INLINE Triple<float> in_plane(float along_first, float along_second) const {
    return {fma(along_first, first[0], along_second * second[0]),
            fma(along_first, first[1], along_second * second[1]),
            fma(along_first, first[2], along_second * second[2])};
  }
};

struct RotorState {
  /// Of the first blade.
  double angle = 0, cosine = 1, sine = 0;
  double speed = 0;
  /// Of a disc.
  double thrust = 0, torque = 0;
};

/// The way in which one blade points.
struct Heading {
  float cosine, sine;

  LBM_INLINE explicit Heading(const RotorState& state)
      : cosine(static_cast<float>(state.cosine)), sine(static_cast<float>(state.sine)) {}

  LBM_INLINE void go_to_next_blade(const RotorModel& rotor) {
    const float turned = fma(cosine, rotor.spacing_cosine, -sine * rotor.spacing_sine);
    sine = fma(sine, rotor.spacing_cosine, cosine * rotor.spacing_sine);
    cosine = turned;
  }
  LBM_INLINE Triple<float> outwards(const RotorModel& rotor) const { return rotor.in_plane(cosine, sine); }
  LBM_INLINE Triple<float> ahead(const RotorModel& rotor) const { return rotor.in_plane(-sine, cosine); }
};

/// A short piece of a blade.
struct BladeElement {
  static constexpr int neighbours = 8;

  int rotor, blade, place;
  float chord, twist;
  /// The downwash that the grid misses here, for unit circulation of each element from `neighbours` nearer
  /// the root to as many nearer the tip.
  std::array<float, 2 * neighbours + 1> missed_downwash;
  /// The share of its circulation's change that this follows in a step.
  float relaxation;
};

struct ElementState {
  /// On the air: along the axis, and the way that the blade moves at a positive speed.
  double thrust = 0, pull = 0;
  /// One over the sum of its Gaussian in the air.
  double per_weight = 0;
  /// Smoothed. Steps write the two in turn, as the neighbours read it.
  double even_circulation = 0, odd_circulation = 0;
};

/// Over the air round an element, weighted by its Gaussian.
struct ElementSums {
  ExactSum weight, axial_speed, swirl_speed;
};

/// A polar has so many of these, evenly from -pi to pi.
struct PolarPoint {
  static constexpr int count = 1441;

  float lift, drag;
};

LBM_INLINE PolarPoint polar_at(const PolarPoint* polar, float incidence) {
  const float turns = incidence * static_cast<float>(0.5 / std::numbers::pi) + 0.5F;
  const float place = (turns - ::floorf(turns)) * (PolarPoint::count - 1);
  const int n = lesser(static_cast<int>(place), PolarPoint::count - 2);
  const float share = place - static_cast<float>(n);
  return {fma(share, polar[n + 1].lift - polar[n].lift, polar[n].lift),
          fma(share, polar[n + 1].drag - polar[n].drag, polar[n].drag)};
}

/// What a cell takes of a disc's load, before the sums are made one.
struct DiscShare {
  float thrust;
  /// Over the cell's distance from the axis.
  float pull;
};

/// The thrust is even over the disc. The swirl is then that of a free vortex, which needs a core.
LBM_INLINE DiscShare disc_share(const RotorModel& rotor, float axial, float radius) {
  const float inside = lesser(rotor.tip - radius, rotor.root > 0 ? radius - rotor.root : 1);
  const float thrust = rotor.gaussian(axial * axial) * greater(0.0F, lesser(1.0F, inside + 0.5F));
  const float core = 0.2F * rotor.tip;
  return {thrust, thrust / fma(radius, radius, core * core)};
}

/// All of a level's rotors.
struct Rotors {
  const RotorModel* models = nullptr;
  RotorState* states = nullptr;
  ElementState* loads = nullptr;

  /// On a cell, at `arm` from the hub.
  LBM_INLINE Triple<float> force(int number, const Triple<float>& arm) const {
    const RotorModel& rotor = models[number];
    const float axial = inner_product(rotor.axis, arm);
    const float x = inner_product(rotor.first, arm);
    const float y = inner_product(rotor.second, arm);
    const Load load = rotor.blades > 0 ? of_blades(number, axial, x, y) : of_disc(number, axial, x, y);
    Triple<float> sum = rotor.in_plane(load.along_first, load.along_second);
    LBM_UNROLL
    for (int a = 0; a < 3; ++a) sum[a] = fma(load.axial, rotor.axis[a], sum[a]);
    return sum;
  }

 private:
  struct Load {
    float axial = 0, along_first = 0, along_second = 0;
  };

  LBM_INLINE Load of_disc(int number, float axial, float x, float y) const {
    const RotorModel& rotor = models[number];
    const DiscShare share = disc_share(rotor, axial, square_root(fma(x, x, y * y)));
    const float pull = static_cast<float>(states[number].torque) * rotor.per_torque * share.pull;
    return {static_cast<float>(states[number].thrust) * rotor.per_thrust * share.thrust, -pull * y, pull * x};
  }

  LBM_INLINE Load of_blades(int number, float axial, float x, float y) const {
    const RotorModel& rotor = models[number];
    const float reach = RotorModel::reach * rotor.width;
    Load load;
    Heading heading(states[number]);
    for (int blade = 0; blade < rotor.blades; ++blade, heading.go_to_next_blade(rotor)) {
      const float along = fma(x, heading.cosine, y * heading.sine);
      const float aside = fma(y, heading.cosine, -x * heading.sine);
      const float off_line = fma(aside, aside, axial * axial);
      if (off_line >= reach * reach) continue;
      const auto first =
          static_cast<int>(greater(0.0F, (along - reach - rotor.root) / rotor.element_length()));
      for (int n = first; n < rotor.elements_per_blade && rotor.radius_of(n) < along + reach; ++n) {
        const ElementState& element = loads[rotor.first_element + blade * rotor.elements_per_blade + n];
        const float gap = along - rotor.radius_of(n);
        const float share = static_cast<float>(element.per_weight) * rotor.gaussian(fma(gap, gap, off_line));
        const float pull = share * static_cast<float>(element.pull);
        load = {fma(share, static_cast<float>(element.thrust), load.axial),
                fma(-pull, heading.sine, load.along_first), fma(pull, heading.cosine, load.along_second)};
      }
    }
    return load;
  }
};

}  // namespace lbm
