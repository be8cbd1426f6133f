// Scalars between two levels. The fine one finds what crosses, in each of its steps, and the coarse one takes
// exactly that, from a flux register (Berger and Colella 1989).
#pragma once

#include "kernels/boundaries/outlets.hpp"
#include "kernels/scalars/face_rules.hpp"
#include "kernels/scalars/particles.hpp"

namespace lbm {

/// The side of a fine cell that lies open to a coarse one, as one of the two sees it.
struct InterfaceFace {
  /// Among all faces.
  std::uint32_t number;
  /// The cell's own.
  std::uint8_t face;
  /// From the coarse cell's centre to the face's, in quarters of that cell; zero along the normal.
  Triple<std::int8_t> offset;
};

/// The cells of one level that have such faces.
struct FaceTask {
  ScalarField scalars;
  const Clock* clock;
  const Index* offsets;
  /// Where each cell's faces begin, and those of the last one end.
  const Index* starts;
  const InterfaceFace* faces;
  Index count;
  /// A record for each face: what the coarse cell offers, and what crosses into the fine one.
  float *offered, *crossed;

  enum Offered : int { potential, momentum, first_value };
  enum Crossed : int { mass, first_amount };

  LBM_INLINE float* offered_at(const InterfaceFace& face) const {
    return offered + Index{face.number} * (first_value + scalars.scalar_count);
  }
  LBM_INLINE float* crossed_at(const InterfaceFace& face) const {
    return crossed + Index{face.number} * (first_amount + scalars.scalar_count);
  }

  template <class Machine>
  LBM_INLINE Index items() const {
    return count;
  }
};

/// On the coarse level: gives each face the state behind it, with the values moved to its place by limited
/// slopes.
struct OfferScalars : FaceTask {
  Field field;
  Medium medium;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    using Real = typename Machine::Real;
    const Index at = offsets[item];
    const Cumulants<Real> state = typename Machine::View(field).load(at);
    const Triple<Real> u = air_velocity(state, medium.local<Real>(at));
    const float surplus =
        scalars.array(ScalarField::mass_excess)[at] - static_cast<float>(state.density_excess());
    for (Index n = starts[item]; n < starts[item + 1]; ++n) {
      float* const record = offered_at(faces[n]);
      record[potential] =
          fma(proportional_gain + integral_gain, surplus, scalars.array(ScalarField::slow_potential)[at]);
      record[momentum] =
          static_cast<float>((1 + state.density_excess()) * inner_product(face_normal(faces[n].face), u));
    }
    for (int scalar = 0; scalar < scalars.scalar_count; ++scalar) {
      const float* const values = scalars.array(scalars.value(scalar));
      const Triple<float> slopes{slope(values, at, 0), slope(values, at, 1), slope(values, at, 2)};
      for (Index n = starts[item]; n < starts[item + 1]; ++n) {
        const auto& [x, y, z] = faces[n].offset;
        offered_at(faces[n])[first_value + scalar] =
            fma(0.25F, inner_product(slopes, Triple<float>{float(x), float(y), float(z)}), values[at]);
      }
    }
  }

 private:
  LBM_INLINE float slope(const float* values, Index at, int axis) const {
    if ((scalars.faces[group_of(at)].flat[axis][1] >> place_in_group(at) & 1U) != 0) return 0;
    const Cell cell = scalars.cells.cell_at(at);
    return limited_slope(values[at] - values[beside(cell, axis, -1)],
                         values[beside(cell, axis, 1)] - values[at]);
  }

  LBM_INLINE Index beside(const Cell& cell, int axis, int sign) const {
    return scalars.cells.offset(scalars.cells.grid.follow(cell, along(axis, sign)).cell);
  }
};

/// The two centres are one and a half fine cells apart.
inline constexpr float per_interface_distance = 2.0F / 3;

/// On the fine level, after its own fluxes: moves the mass that crosses the faces.
struct CrossWithMass : FaceTask {
  static constexpr bool reads_flow = false;

  float steps;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    if (clock->has_stopped) return;
    const Index at = offsets[item];
    for (Index n = starts[item]; n < starts[item + 1]; ++n) {
      const float* const coarse = offered_at(faces[n]);
      const int face = faces[n].face;
      const float inward = static_cast<float>(-face_sign(face)) *
                           scalars.array(ScalarField::first_momentum + face_axis(face))[at];
      const float flow = steps * fma(per_interface_distance, inward - coarse[momentum], coarse[momentum]);
      const float inflow =
          fma(per_interface_distance, coarse[potential] - scalars.array(ScalarField::potential)[at], flow);
      crossed_at(faces[n])[mass] = inflow;
      scalars.array(ScalarField::mass_excess)[at] += inflow;
    }
  }
};

/// On the fine level: adds to a scalar's change what that mass, diffusion and drift bring.
struct CrossWithScalar : FaceTask {
  static constexpr bool reads_flow = false;

  int scalar;
  /// The molecular diffusivity times the steps.
  float conductance;
  Drift drift;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    if (clock->has_stopped) return;
    const Index at = offsets[item];
    const float own = scalars.array(scalars.value(scalar))[at];
    const float eddy = scalars.array(ScalarField::eddy_diffusivity)[at];
    const float diffusion = per_interface_distance * face_conductance(conductance, eddy, eddy);
    float gain = 0;
    for (Index n = starts[item]; n < starts[item + 1]; ++n) {
      const float* const coarse = offered_at(faces[n]);
      float* const record = crossed_at(faces[n]);
      const float fall = drift.out_of(faces[n].face);
      const float through =
          gain_through_face(-record[mass], diffusion, coarse[first_value + scalar] - own, 0.0F, 0.0F) -
          fall * (fall > 0 ? own : coarse[first_value + scalar]);
      record[first_amount + scalar] = record[mass] * own + through;
      gain += through;
    }
    scalars.array(ScalarField::change)[at] += gain / (1 + scalars.array(ScalarField::mass_excess)[at]);
  }
};

/// On the coarse level: notes in its flux register what has crossed.
struct RegisterFluxes : FaceTask {
  static constexpr bool reads_flow = false;

  /// One over the number of a cell's children.
  float per_child;

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    if (clock->has_stopped) return;
    const Index at = offsets[item];
    for (Index n = starts[item]; n < starts[item + 1]; ++n) {
      const float* const record = crossed_at(faces[n]);
      scalars.registered_mass()[at] -= per_child * record[mass];
      for (int scalar = 0; scalar < scalars.scalar_count; ++scalar) {
        const float own = scalars.array(scalars.value(scalar))[at];
        scalars.registered_gain(scalar)[at] +=
            per_child * (record[mass] * own - record[first_amount + scalar]);
      }
    }
  }
};

/// In the coarse level's own step: empties the register's mass into the cells, or else a scalar's gain into
/// its change.
struct EmptyRegister {
  static constexpr bool reads_flow = false;
  static constexpr int of_mass = -1;

  ScalarField scalars;
  const Clock* clock;
  const Index* offsets;
  Index count;
  int scalar;

  template <class Machine>
  LBM_INLINE Index items() const {
    return count;
  }

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    if (clock->has_stopped) return;
    const Index at = offsets[item];
    float& excess = scalars.array(ScalarField::mass_excess)[at];
    float& registered = (scalar == of_mass ? scalars.registered_mass() : scalars.registered_gain(scalar))[at];
    if (scalar == of_mass) excess += registered;
    if (scalar != of_mass) scalars.array(ScalarField::change)[at] += registered / (1 + excess);
    registered = 0;
  }
};

}  // namespace lbm
