// Walls, inlets and outlets: a sparse list of air cells, the links that a surface cuts, and the rules for
// what comes back along them.
#pragma once

#include "kernels/boundaries/outlets.hpp"
#include "kernels/boundaries/wall_model.hpp"

namespace lbm {

struct alignas(8) CutLink {
  static constexpr float fraction_unit = 0x1p-15F;

  /// At a wall or an inlet, 6 w_i c_i . u at full speed: the mass that its motion takes out of the air in a
  /// step. At an outlet, the set density here less its mean.
  float wall_term;
  /// The distance from the cell's centre to the surface, in fraction_units of the link's length.
  std::uint16_t cut_fraction;
  std::uint16_t patch;

  /// A link to an outlet needs no fraction. It holds there the outlet's number, and the face of its cell that
  /// is the way out, or `askew`.
  static constexpr int most_outlets = 8192;
  static constexpr int askew = face_count;
  LBM_INLINE void make_outlet(int outlet, int face) {
    cut_fraction = static_cast<std::uint16_t>(8 * outlet + face);
  }
  LBM_INLINE int outlet() const { return cut_fraction / 8; }
  LBM_INLINE int outlet_face() const { return cut_fraction % 8; }
};

/// Next to a finer level, some of what a cut link carries does not meet the wall, but goes on into that
/// level. Both numbers are in eighths.
struct OpenShare {
  std::int8_t parcels = 0;
  /// Those that go straight on, less those that bounce first. This share of the wall term is mass that the
  /// link does not take out of the air.
  std::int8_t net = 0;

  LBM_INLINE float share() const { return 0.125F * static_cast<float>(parcels); }
  LBM_INLINE float net_share() const { return 0.125F * static_cast<float>(net); }
};

struct alignas(16) BoundaryCell {
  Index offset;
  /// The cell's links stand together in the list, in order of direction.
  Index first_link;
  /// Directions, away from the cell, in which its links are cut.
  Directions cut;
  /// Those of them that end in an outlet.
  Directions outlet;
  /// Those with air behind the surface, which the sweep streams straight through it.
  Directions leaking;
  /// The way out of its askew links to outlets, at any length.
  Triple<std::int8_t> oblique_normal{};
  /// Whether it also trades populations with another level.
  bool is_at_interface = false;

  /// The place in the list of a link, or of the first of a set.
  LBM_INLINE Index link_along(int direction) const {
    return first_link + count_bits(cut & (bit(direction) - 1));
  }
  LBM_INLINE Index link_among(Directions some) const {
    return first_link + count_bits(cut & ((some & -some) - 1));
  }

  /// The unit normal of the outlet that a link ends in.
  LBM_INLINE Triple<float> outward_normal(const CutLink& link) const {
    if (link.outlet_face() != CutLink::askew) return face_normal(link.outlet_face());
    const Triple<float> way{static_cast<float>(oblique_normal[0]), static_cast<float>(oblique_normal[1]),
                            static_cast<float>(oblique_normal[2])};
    const float scale = reciprocal(size_of(way));
    return {scale * way[0], scale * way[1], scale * way[2]};
  }
};

/// A wall's velocity u gives its links wall terms whose sum, as vectors, is M u with M = sum 6 w c c. This
/// inverts the part A of M that lies along the wall as A / (A^2 + e^2), which leaves out a direction in which
/// the links have no hold.
LBM_INLINE Triple<float> wall_velocity(const WallPiece& wall, const BoundaryCell& cell,
                                       const CutLink* links) {
  constexpr float e_squared = 1e-6F;
  Triple<float> terms{};
  Triple<Triple<float>> m{};
  for_each_link(wall.links, [&](int i) LBM_INLINE_LAMBDA {
    const float term = links[cell.link_along(i)].wall_term;
    LBM_UNROLL
    for (int a = 0; a < 3; ++a) {
      if (component(i, a) == 0) continue;
      terms[a] += static_cast<float>(component(i, a)) * term;
      LBM_UNROLL
      for (int b = 0; b < 3; ++b) {
        if (component(i, b) != 0)
          m[a][b] += static_cast<float>(6 * weight(i) * component(i, a) * component(i, b));
      }
    }
  });
  const auto times_m = [&](const Triple<float>& v) {
    return Triple<float>{inner_product(m[0], v), inner_product(m[1], v), inner_product(m[2], v)};
  };
  const Triple<float> across = times_m(wall.normal);
  const float held = inner_product(across, wall.normal);
  const float trace = m[0][0] + m[1][1] + m[2][2] - held;
  const float squares = inner_product(m[0], m[0]) + inner_product(m[1], m[1]) + inner_product(m[2], m[2]) -
                        2 * inner_product(across, across) + held * held;
  const float determinant = 0.5F * (trace * trace - squares);
  const float rest = e_squared - determinant;
  const float scale = reciprocal(fma(rest, rest, e_squared * trace * trace));
  const Triple<float> along = wall.tangential(terms);
  Triple<float> velocity = wall.tangential(times_m(along));
  LBM_UNROLL
  for (int a = 0; a < 3; ++a) velocity[a] = scale * fma(determinant * trace, along[a], rest * velocity[a]);
  return velocity;
}

/// The velocity of some air less that of the wall.
template <class Real>
LBM_INLINE Triple<float> relative_to_wall(const Triple<Real>& air, const WallPiece& wall,
                                          const BoundaryCell& cell, const CutLink* links, float drive) {
  const Triple<float> own = wall.moves ? wall_velocity(wall, cell, links) : Triple<float>{};
  return {fma(-drive, own[0], static_cast<float>(air[0])), fma(-drive, own[1], static_cast<float>(air[1])),
          fma(-drive, own[2], static_cast<float>(air[2]))};
}

/// A stretch of the list of boundary cells.
struct Boundary {
  const BoundaryCell* cells;
  Index first_cell, cell_count;
  const CutLink* links;
  const Outlet* outlets;
  /// One for each cell; null without walls.
  const WallCell* walls = nullptr;
  float viscosity = 0;
  MassDefects mass_defects;
  /// One for each link; null without a finer level.
  const OpenShare* open_shares = nullptr;
};

/// A link that is cut nearer than half way extrapolates, which makes a little energy. Where the viscosity is
/// too low to take that away, still air would stir itself, so the cut moves out towards half way. Such air is
/// far too thin to be resolved at any speed that matters.
LBM_INLINE float least_cut_fraction(float viscosity) {
  constexpr float damping_viscosity = 1e-3F;
  return 0.5F - (0.5F / damping_viscosity) * viscosity;
}

/// Single-node interpolated bounce-back (Geier, Schoenherr, Pasquali and Krafczyk 2015): the population that
/// returns along a cut link. It needs no second air cell, so it works in the narrowest gap.
/// `leaving_before` and `leaving` head for the wall, before and after collision; `receding` heads away.
template <class T>
LBM_INLINE T bounce_back(T fraction, T leaving_before, T leaving, T receding, T displacement) {
  return fma(fraction, leaving + receding - leaving_before, leaving_before - displacement) *
         reciprocal(T(1) + fraction);
}

}  // namespace lbm
