#pragma once

#include "kernels/base/clock.hpp"
#include "kernels/boundaries/cut_links.hpp"
#include "kernels/flow/medium.hpp"
#include "kernels/grid/field.hpp"

namespace lbm {

/// What crosses one cut link in a step.
template <class Real>
struct Crossing {
  CutLink link;
  Real leaving;
  Real returning;
  /// The mass that the air is meant to gain. At a wall this differs from returning - leaving by what
  /// interpolation leaks.
  Real inflow;
  /// What the wall model's slip adds to the link's wall term.
  Real slip = 0;
  OpenShare open{};

  /// With what a finer level takes in through the same link.
  LBM_INLINE Real whole_inflow() const { return inflow - Real(open.net_share()) * inflow; }
};

/// Collides as many consecutive boundary cells as the machine has lanes, and applies the link rules to them.
template <class Machine>
class LinkPopulations {
 public:
  using Real = typename Machine::Real;
  using Pack = typename Machine::Pack;
  static constexpr int width = lane_count<Pack>;

  LBM_INLINE static Index batch_count(const Boundary& boundary) {
    return ceil_div<Index>(boundary.cell_count, width);
  }

  LBM_INLINE LinkPopulations(const Field& field, const Medium& medium, const Boundary& boundary,
                             const Clock& clock, Index batch)
      : cells_(boundary.cells + boundary.first_cell + batch * width),
        walls_(boundary.walls == nullptr ? nullptr : boundary.walls + (cells_ - boundary.cells)),
        links_(boundary.links),
        outlets_(boundary.outlets),
        open_shares_(boundary.open_shares),
        count_(static_cast<int>(lesser<Index>(width, boundary.cell_count - batch * width))),
        drive_(static_cast<Real>(clock.drive())),
        stretch_(static_cast<float>(clock.stretch)),
        least_fraction_(least_cut_fraction(stretch_ * boundary.viscosity)) {
    for (int l = 0; l < width; ++l) {
      const BoundaryCell& cell = cells_[lesser(l, count() - 1)];
      offsets_[l] = cell.offset;
      prefetch(links_ + cell.first_link);
      prefetch(field.mask.groups + group_of(cell.offset));
    }
    const Cumulants<Pack> state = typename Machine::View(field).template load<Pack>(offsets_);
    const Local<Pack> local = medium.local<Pack>(offsets_);
    density_excess_ = state.density_excess();
    pressure_ = air_pressure(state);
    velocity_ = air_velocity(state, local);
    normal_stresses_ = {state[2 * place_value(0)], state[2 * place_value(1)], state[2 * place_value(2)]};
    acceleration_ = local.acceleration;
    before_ = to_populations(state);
    const Cumulants<Pack> collided = collide(state, local);
    after_ = to_populations(collided);
    if (walls_ != nullptr) apply_wall_law(field, stretch_ * boundary.viscosity, state, collided);
  }

  LBM_INLINE int count() const { return width == 1 ? 1 : count_; }
  LBM_INLINE const Scattered<Pack>& offsets() const { return offsets_; }
  LBM_INLINE BoundaryCell cell(int l) const { return cells_[l]; }
  LBM_INLINE Real density_excess(int l) const { return lane(density_excess_, l); }
  LBM_INLINE Real pressure(int l) const { return lane(pressure_, l); }
  LBM_INLINE Triple<Real> velocity(int l) const { return lanes_at(velocity_, l); }

  /// Null without walls.
  LBM_INLINE const WallCell* walls() const { return walls_; }
  LBM_INLINE bool is_modelled(int l) const { return (modelled_ >> l & 1U) != 0; }
  LBM_INLINE const Triple<float>& slip(int l) const { return slips_[l]; }
  /// See added_shear.
  LBM_INLINE const Triple<float>& shear(int l) const { return shears_[l]; }

  /// `number` counts the cell's cut links before this one.
  LBM_INLINE Crossing<Real> cross(int l, const BoundaryCell& cell, int direction, int number) const {
    const CutLink link = links_[cell.first_link + number];
    const Real leaving = lane(after_[direction], l);
    const OpenShare open = cell.is_at_interface && open_shares_ != nullptr
                               ? open_shares_[cell.first_link + number]
                               : OpenShare{};
    if (contains(cell.outlet, direction)) {
      const Real entering = enter_from_outlet(
          opposite(direction), cell.outward_normal(link), stretch_ * stretch_ * link.wall_term,
          outlets_[link.outlet()],
          {density_excess(l), velocity(l), lanes_at(normal_stresses_, l), cell.is_at_interface}, leaving);
      return {link, leaving, entering, entering - leaving, 0, open};
    }
    const Real displacement = drive_ * Real(link.wall_term);
    // The rule matches the cell's momentum to the wall's, and that lags the velocity by half a step's force.
    Real lag = 0;
    float slip = 0;
    LBM_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (component(direction, axis) == 0) continue;
      lag = fma(Real(3 * weight(direction) * component(direction, axis)), lane(acceleration_[axis], l), lag);
      slip =
          fma(static_cast<float>(6 * weight(direction) * component(direction, axis)), slips_[l][axis], slip);
    }
    Real fraction = Real(link.cut_fraction) * Real(CutLink::fraction_unit);
    if (contains(wall_links_[l], direction)) {
      fraction = greater(fraction, least_fraction_);
      if (walls_[l].is_at_edge) fraction = lesser(fraction, 1 - least_fraction_);
    } else {
      slip = 0;
    }
    Real returning = bounce_back(fraction, lane(before_[direction], l), leaving,
                                 lane(after_[opposite(direction)], l), displacement - (lag - slip));
    // The interface takes its share out of a plain bounce-back.
    if (open.parcels != 0)
      returning = fma(Real(open.share()), leaving - (displacement + slip) - returning, returning);
    return {link, leaving, returning, -displacement, slip, open};
  }

 private:
  LBM_INLINE static Triple<Real> lanes_at(const Triple<Pack>& packs, int l) {
    return {lane(packs[0], l), lane(packs[1], l), lane(packs[2], l)};
  }

  LBM_INLINE void apply_wall_law(const Field& field, float viscosity, const Cumulants<Pack>& state,
                                 const Cumulants<Pack>& collided) {
    Scattered<Pack> places = offsets_;
    Directions any = 0;
    for (int l = 0; l < count(); ++l) {
      any |= wall_links_[l] = walls_[l].links;
      if (wall_links_[l] != 0) places[l] = walls_[l].sample;
    }
    if (any == 0) return;
    const Cumulants<Pack> samples = typename Machine::View(field).template load<Pack>(places);
    for (int l = 0; l < count(); ++l) {
      const WallCell& wall = walls_[l];
      if (wall.links == 0) continue;
      const Triple<Real> air = lanes_at({samples.velocity(0), samples.velocity(1), samples.velocity(2)}, l);
      const WallEffect effect = wall_effect(
          wall, viscosity, relative_to_wall(air, wall, cells_[l], links_, static_cast<float>(drive_)));
      if (effect.share == 0) continue;
      modelled_ |= 1U << l;
      Triple<float> passed{};
      LBM_UNROLL
      for (int a = 0; a < 3; ++a) {
        LBM_UNROLL
        for (int b = 0; b < 3; ++b) {
          const int place = place_value(a) + place_value(b);
          passed[a] = fma(static_cast<float>(lane(state[place], l) + lane(collided[place], l)),
                          wall.normal[b], passed[a]);
        }
      }
      slips_[l] = effect.slip;
      shears_[l] = added_shear(wall, effect, passed);
    }
  }

  const BoundaryCell* cells_;
  const WallCell* walls_;
  const CutLink* links_;
  const Outlet* outlets_;
  const OpenShare* open_shares_;
  int count_;
  Real drive_;
  float stretch_;
  Real least_fraction_;
  Scattered<Pack> offsets_;
  Pack density_excess_;
  Pack pressure_;
  Triple<Pack> velocity_;
  Triple<Pack> normal_stresses_;
  Triple<Pack> acceleration_;
  std::array<Directions, width> wall_links_{};
  std::uint32_t modelled_ = 0;
  std::array<Triple<float>, width> slips_{}, shears_{};
  Populations<Pack> before_;
  Populations<Pack> after_;
};

}  // namespace lbm
