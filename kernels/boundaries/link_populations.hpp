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

  LBM_INLINE Real leak() const { return (returning - leaving) - inflow; }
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
      const BoundaryCell& cell = read_entry(cells_ + lesser(l, count() - 1));
      offsets_[l] = cell.offset;
      prefetch(links_ + cell.first_link);
      prefetch(links_ + cell.first_link + count_bits(cell.cut) - 1);
      prefetch(field.mask.groups + group_of(cell.offset));
      if (walls_ == nullptr) continue;
      prefetch(&walls_[lesser(l, count() - 1)].links);
      prefetch(&walls_[lesser(l, count() - 1)].slip_ways);
    }
    const Cumulants<Pack> state = typename Machine::View(field).template load<Pack>(offsets_);
    // The law comes first, while a GPU has registers for the whole of a WallCell.
    if (walls_ != nullptr) apply_wall_law(field, state, stretch_ * boundary.viscosity);
    const Local<Pack> local = medium.local<Pack>(offsets_);
    density_excess_ = state.density_excess();
    pressure_ = air_pressure(state);
    velocity_ = air_velocity(state, local);
    normal_stresses_ = {state[2 * place_value(0)], state[2 * place_value(1)], state[2 * place_value(2)]};
    acceleration_ = local.acceleration;
    const Cumulants<Pack> collided = collide(state, local);
    for (int l = 0; l < count(); ++l) {
      if (is_modelled(l)) shears_[l] = added_shear(wall(l), effects_[l], passed_stress(l, state, collided));
    }
    before_ = to_populations(state);
    after_ = to_populations(collided);
  }

  LBM_INLINE int count() const { return width == 1 ? 1 : count_; }
  LBM_INLINE const Scattered<Pack>& offsets() const { return offsets_; }
  LBM_INLINE BoundaryCell cell(int l) const { return read_entry(cells_ + l); }
  LBM_INLINE Real density_excess(int l) const { return lane(density_excess_, l); }
  LBM_INLINE Real pressure(int l) const { return lane(pressure_, l); }
  LBM_INLINE Triple<Real> velocity(int l) const { return lanes_at(velocity_, l); }

  LBM_INLINE OutletCell<Real> outlet_cell(int l, const BoundaryCell& cell) const {
    return {density_excess(l), velocity(l), lanes_at(normal_stresses_, l), cell.is_at_interface};
  }

  LBM_INLINE bool has_walls() const { return walls_ != nullptr; }
  /// With no links if the cell has none.
  LBM_INLINE const WallPiece& wall(int l) const { return pieces_[l]; }
  LBM_INLINE bool is_modelled(int l) const { return effects_[l].share != 0; }
  LBM_INLINE const Triple<float>& slip(int l) const { return effects_[l].slip; }
  LBM_INLINE const WallEffect& effect(int l) const { return effects_[l]; }
  /// See added_shear.
  LBM_INLINE const Triple<float>& shear(int l) const { return shears_[l]; }

  /// Whether `bounce` is all that happens at the cell's cut links.
  LBM_INLINE bool only_bounces(const BoundaryCell& cell) const {
    return cell.outlet == 0 && !has_open_shares(cell);
  }

  LBM_INLINE Crossing<Real> cross(int l, const BoundaryCell& cell, int direction) const {
    if (contains(cell.outlet, direction)) return cross_outlet(l, cell, direction);
    Crossing<Real> crossing = bounce(l, direction, links_[cell.link_along(direction)]);
    crossing.open = open_share(cell, direction);
    // The interface takes its share out of a plain bounce-back.
    const Real plain = crossing.leaving - (crossing.slip - crossing.inflow);
    crossing.returning = fma(Real(crossing.open.share()), plain - crossing.returning, crossing.returning);
    return crossing;
  }

  LBM_INLINE Crossing<Real> cross_outlet(int l, const BoundaryCell& cell, int direction) const {
    const CutLink link = links_[cell.link_along(direction)];
    const Real leaving = lane(after_[direction], l);
    const Real entering = enter_from_outlet(opposite(direction), cell.outward_normal(link),
                                            stretch_ * stretch_ * link.wall_term, outlets_[link.outlet()],
                                            outlet_cell(l, cell), leaving);
    return {link, leaving, entering, entering - leaving, 0, open_share(cell, direction)};
  }

  /// At a wall or an inlet.
  LBM_INLINE Crossing<Real> bounce(int l, int direction, const CutLink& link) const {
    const auto along_link = [direction](const auto& vector) {
      auto sum = vector[0] * 0;
      bool is_first = true;
      LBM_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        if (component(direction, axis) == 0) continue;
        const auto term = component(direction, axis) > 0 ? vector[axis] : -vector[axis];
        sum = is_first ? term : sum + term;
        is_first = false;
      }
      return sum;
    };
    const bool is_wall = contains(wall(l).links, direction);
    const Real displacement = drive_ * Real(link.wall_term);
    // The rule matches the cell's momentum to the wall's, and that lags the velocity by half a step's force.
    const Real lag = Real(3 * weight(direction)) * along_link(lanes_at(acceleration_, l));
    const float slip = is_wall ? static_cast<float>(6 * weight(direction)) * along_link(effects_[l].slip) : 0;
    const Real given = Real(link.cut_fraction) * Real(CutLink::fraction_unit);
    const Real most = wall(l).is_at_edge ? 1 - least_fraction_ : 2;
    const Real fraction = is_wall ? lesser(greater(given, least_fraction_), most) : given;
    const Real leaving = lane(after_[direction], l);
    const Real returning = bounce_back(fraction, lane(before_[direction], l), leaving,
                                       lane(after_[opposite(direction)], l), displacement - (lag - slip));
    return {link, leaving, returning, -displacement, slip};
  }

 private:
  LBM_INLINE static Triple<Real> lanes_at(const Triple<Pack>& packs, int l) {
    return {lane(packs[0], l), lane(packs[1], l), lane(packs[2], l)};
  }

  LBM_INLINE bool has_open_shares(const BoundaryCell& cell) const {
    return cell.is_at_interface && open_shares_ != nullptr;
  }
  LBM_INLINE OpenShare open_share(const BoundaryCell& cell, int direction) const {
    return has_open_shares(cell) ? open_shares_[cell.link_along(direction)] : OpenShare{};
  }

  LBM_INLINE void apply_wall_law(const Field& field, const Cumulants<Pack>& state, float viscosity) {
    Scattered<Pack> places = offsets_;
    for (int l = 0; l < count(); ++l) {
      const WallCell& wall = read_entry(walls_ + l);
      pieces_[l] = wall;
      if (wall.links != 0) places[l] = wall.sample;
    }
    const Cumulants<Pack> samples = typename Machine::View(field).template load<Pack>(places);
    for (int l = 0; l < count(); ++l) {
      const WallCell& wall = read_entry(walls_ + l);
      if (wall.links == 0) continue;
      const Triple<Real> air = lanes_at({samples.velocity(0), samples.velocity(1), samples.velocity(2)}, l);
      const auto lead = [&](int a) { return static_cast<float>(air[a] - lane(state.velocity(a), l)); };
      effects_[l] = wall_effect(wall, viscosity,
                                relative_to_wall(air, wall, cell(l), links_, static_cast<float>(drive_)),
                                {lead(0), lead(1), lead(2)});
    }
  }

  /// See added_shear.
  LBM_INLINE Triple<float> passed_stress(int l, const Cumulants<Pack>& state,
                                         const Cumulants<Pack>& collided) const {
    Triple<float> passed{};
    LBM_UNROLL
    for (int a = 0; a < 3; ++a) {
      LBM_UNROLL
      for (int b = 0; b < 3; ++b) {
        const int place = place_value(a) + place_value(b);
        passed[a] = fma(static_cast<float>(lane(state[place], l) + lane(collided[place], l)),
                        wall(l).normal[b], passed[a]);
      }
    }
    return passed;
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
  std::array<WallPiece, width> pieces_{};
  std::array<WallEffect, width> effects_{};
  std::array<Triple<float>, width> shears_{};
  Populations<Pack> before_;
  Populations<Pack> after_;
};

}  // namespace lbm
