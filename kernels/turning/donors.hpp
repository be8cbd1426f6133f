// The cells of one overset grid from which those of the other are interpolated. All of it is in single
// precision.
#pragma once

#include "kernels/turning/frame.hpp"

namespace lbm {

/// The cumulants up to second order, with the air's velocity in the resting frame. The lattice lacks three of
/// the ten of third order, so those cannot be turned.
struct DonatedAir {
  float density_excess;
  Triple<float> velocity;
  /// C200 and C011, and then those of the other two axes.
  Triple<float> normal, shear;

  template <class Real>
  LBM_INLINE static DonatedAir of(const Cumulants<Real>& state, const Local<Real>& local) {
    DonatedAir air{static_cast<float>(state.density_excess()), {}, {}, {}};
    const Triple<Real> u = air_velocity(state, local);
    LBM_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const auto [a, b, c] = turn(axis);
      air.velocity[axis] = static_cast<float>(u[axis]);
      air.normal[axis] = static_cast<float>(state[2 * a]);
      air.shear[axis] = static_cast<float>(state[b + c]);
    }
    return air;
  }

  template <class Real>
  LBM_INLINE Cumulants<Real> state(const Triple<Real>& acceleration) const {
    Cumulants<Real> k{};
    k.density_excess() = density_excess;
    LBM_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const auto [a, b, c] = turn(axis);
      k[a] = fma(Real(-0.5), acceleration[axis], Real{velocity[axis]});
      k[2 * a] = normal[axis];
      k[b + c] = shear[axis];
    }
    return k;
  }

  LBM_INLINE void add(float weight, const DonatedAir& other) {
    density_excess = fma(weight, other.density_excess, density_excess);
    LBM_UNROLL
    for (int a = 0; a < 3; ++a) {
      velocity[a] = fma(weight, other.velocity[a], velocity[a]);
      normal[a] = fma(weight, other.normal[a], normal[a]);
      shear[a] = fma(weight, other.shear[a], shear[a]);
    }
  }

  /// `turned(vector)` gives a vector along other axes.
  template <class Turned>
  LBM_INLINE void change_axes(const Turned& turned) {
    velocity = turned(velocity);
    const Triple<Triple<float>> half{turned(Triple<float>{normal[0], shear[2], shear[1]}),
                                     turned(Triple<float>{shear[2], normal[1], shear[0]}),
                                     turned(Triple<float>{shear[1], shear[0], normal[2]})};
    LBM_UNROLL
    for (int a = 0; a < 3; ++a) {
      const Triple<float> row = turned(Triple<float>{half[0][a], half[1][a], half[2][a]});
      normal[a] = row[a];
      shear[(a + 2) % 3] = row[(a + 1) % 3];
    }
  }
};

/// One grid's fields. Without scalars, their count is zero.
struct OversetGrid {
  Field field;
  Medium medium;
  BodyForce body;
  ScalarField scalars;
  /// By boundary cell.
  const Directions* cuts;

  LBM_INLINE Directions cut(Index at) const {
    const bool is_boundary = (field.mask.groups[group_of(at)].boundary >> place_in_group(at) & 1U) != 0;
    return is_boundary ? cuts[field.mask.boundary_number(at)] : 0;
  }
  template <class Machine>
  LBM_INLINE DonatedAir air(Index at) const {
    return DonatedAir::of(typename Machine::View(field).load(at), medium.local<typename Machine::Real>(at));
  }
  LBM_INLINE float& scalar(Index at, int number) const { return scalars.array(scalars.value(number))[at]; }
};

// Both kinds of donors offer `find(cell)`, which gives a negative place if there is none, and for a place its
// `cut`, its `air` and a `scalar`. Their cells lie at the arm `cell - centre`.

/// Those of the turning grid, which every rank has whole.
struct TurningDonors : OversetGrid {
  Triple<float> centre;
  const FrameState* frame;

  LBM_INLINE Index find(const Cell& cell) const {
    if (!field.cells.grid.holds(cell)) return -1;
    const Index at = field.cells.offset(cell);
    return field.mask.is_solid(at) ? -1 : at;
  }
  template <class Machine>
  LBM_INLINE DonatedAir air(Index at, const Triple<float>& arm) const {
    DonatedAir own = OversetGrid::air<Machine>(at);
    const Triple<float> carried = cross_product(frame->pose.omega, arm);
    LBM_UNROLL
    for (int a = 0; a < 3; ++a) own.velocity[a] += carried[a];
    return own;
  }
};

/// Copies of the resting grid's, which the ranks send each other.
struct RestingDonors {
  /// The scalars follow.
  struct Record {
    DonatedAir air;
    Directions cut;
  };
  static constexpr int record_words = sizeof(Record) / sizeof(float);

  /// For each cell of the box, the number of its record.
  Box box;
  const int* numbers;
  Triple<float> centre;
  float* records;
  int scalar_count;

  LBM_INLINE float* words(Index number) const { return records + number * (record_words + scalar_count); }
  LBM_INLINE Record& record(Index number) const { return *reinterpret_cast<Record*>(words(number)); }

  LBM_INLINE Index find(const Cell& cell) const { return box.holds(cell) ? numbers[box.number(cell)] : -1; }
  LBM_INLINE Directions cut(Index number) const { return record(number).cut; }
  template <class Machine>
  LBM_INLINE DonatedAir air(Index number, const Triple<float>& /*arm*/) const {
    return record(number).air;
  }
  LBM_INLINE float& scalar(Index number, int scalar) const { return words(number)[record_words + scalar]; }
};

/// Makes the records of a rank's own donors.
struct CopyDonors {
  OversetGrid grid;
  const Index* offsets;
  Index count;
  RestingDonors donors;
  Index first_record;

  template <class Machine>
  LBM_INLINE Index items() const {
    return count;
  }

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    const Index at = offsets[item];
    donors.record(first_record + item) = {grid.air<Machine>(at), grid.cut(at)};
    for (int n = 0; n < grid.scalars.scalar_count; ++n)
      donors.scalar(first_record + item, n) = grid.scalar(at, n);
  }
};

/// The eight cells round a point, for trilinear interpolation.
template <class Donors>
class DonorStencil {
 public:
  /// `away` is the normal of a wall that may part them, or zero.
  LBM_INLINE DonorStencil(const Donors& donors, const Triple<float>& arm, const Triple<float>& away)
      : donors_(donors) {
    LBM_UNROLL
    for (int a = 0; a < 3; ++a) {
      const float place = arm[a] + donors.centre[a];
      const float below = ::floorf(place + negligible);
      first_[a] = static_cast<int>(below);
      shares_[a] = place - below < negligible ? 0 : place - below;
      const bool is_parted = shares_[a] > 0 && abs(away[a]) > 0.2F * size_of(away);
      home_[a] = (is_parted ? away[a] > 0 : shares_[a] > 0.5F) ? 1 : 0;
    }
    const Index home = size_of(away) > 0 ? donors.find(first_ + home_) : -1;
    hidden_ = home >= 0 ? donors.cut(home) : 0;
  }

  /// Calls `visit(place, weight, arm)` for those that are air on the point's side of the wall.
  template <class Visit>
  LBM_INLINE void for_each(const Visit& visit) const {
    LBM_ROLLED
    for (int corner = 0; corner < 8; ++corner) {
      const Cell step{corner & 1, corner >> 1 & 1, corner >> 2};
      float weight = 1;
      Triple<float> arm;
      LBM_UNROLL
      for (int a = 0; a < 3; ++a) {
        weight *= step[a] == 1 ? shares_[a] : 1 - shares_[a];
        arm[a] = static_cast<float>(first_[a] + step[a]) - donors_.centre[a];
      }
      if (weight == 0 || contains(hidden_, direction_of(step - home_))) continue;
      if (const Index place = donors_.find(first_ + step); place >= 0) visit(place, weight, arm);
    }
  }

 private:
  /// An axis along the grid leaves each point in its plane of cells, but for rounding.
  static constexpr float negligible = 1e-3F;

  const Donors& donors_;
  Cell first_{}, home_{};
  Triple<float> shares_{};
  Directions hidden_ = 0;
};

}  // namespace lbm
