// A block of cells: its size, and what lies beyond its sides.
#pragma once

#include "kernels/grid/box.hpp"
#include "kernels/grid/directions.hpp"

namespace lbm {

/// What lies beyond a side. It is never stored: `Grid::hop` finds the cell that stands for it, so periodic
/// and slip faces cost neither memory nor a copy. Copies of another rank's cells are ordinary cells of the
/// grid, with a closed side behind them.
enum class Side : std::uint8_t {
  closed,    ///< the rest state; cut links say what really crosses
  periodic,  ///< the cells at the far end
  mirror,    ///< the mirror image of the cells inside
};

/// The six sides: x_min, x_max, y_min, y_max, z_min, z_max.
inline constexpr int face_count = 6;

LBM_INLINE constexpr int face_of(int axis, int sign) { return 2 * axis + (sign > 0 ? 1 : 0); }
LBM_INLINE constexpr int face_axis(int face) { return face / 2; }
LBM_INLINE constexpr int face_sign(int face) { return face % 2 == 0 ? -1 : 1; }

/// The direction that leaves a box straight through a face.
LBM_INLINE constexpr int outward(int face) { return along(face_axis(face), face_sign(face)); }

/// Where streaming along one axis takes a population, and how it moves afterwards. A closed side turns it
/// back like a mirror but empties it, so that streaming fills every slot exactly once.
struct Hop {
  int position;
  int velocity;
  bool survives;
};

/// The same for all three axes.
struct Arrival {
  Cell cell;
  int direction;
  bool survives;
};

struct Grid {
  /// Rows are padded to whole cache lines and whole vectors. The padding counts as solid.
  static constexpr int row_alignment = 16;

  Triple<int> cells{};
  std::array<Side, face_count> sides{};

  LBM_INLINE int pitch() const { return round_up(cells[0], row_alignment); }
  LBM_INLINE Index plane() const { return Index{pitch()} * cells[1]; }
  LBM_INLINE Index padded_count() const { return plane() * cells[2]; }
  LBM_INLINE Index count() const { return Index{cells[0]} * cells[1] * cells[2]; }
  LBM_INLINE Box box() const { return {{}, cells}; }
  LBM_INLINE Rows rows() const { return box().rows(); }

  LBM_INLINE Index offset(const Cell& cell) const {
    return (Index{cell[2]} * cells[1] + cell[1]) * pitch() + cell[0];
  }

  LBM_INLINE Cell cell_at(Index offset) const {
    return {static_cast<int>(offset % pitch()), static_cast<int>(offset / pitch() % cells[1]),
            static_cast<int>(offset / plane())};
  }

  LBM_INLINE bool holds(int axis, int position) const { return position >= 0 && position < cells[axis]; }
  LBM_INLINE bool holds(const Cell& cell) const {
    return holds(0, cell[0]) && holds(1, cell[1]) && holds(2, cell[2]);
  }

  LBM_INLINE Hop hop(int axis, int position, int velocity) const {
    if (velocity == 0 || holds(axis, position + velocity)) return {position + velocity, velocity, true};
    const Side side = velocity > 0 ? sides[face_of(axis, 1)] : sides[face_of(axis, -1)];
    if (side == Side::periodic) return {cells[axis] - 1 - position, velocity, true};
    return {position, -velocity, side == Side::mirror};
  }

  /// The cell that stands for a place from -1 to n along an axis. Its velocity is -1 if it is mirrored.
  LBM_INLINE Hop image(int axis, int position) const {
    if (holds(axis, position)) return {position, 1, true};
    const int sign = position < 0 ? -1 : 1;
    const Hop ghost = hop(axis, position < 0 ? 0 : cells[axis] - 1, sign);
    return {ghost.position, ghost.velocity * sign, ghost.survives};
  }

  LBM_INLINE Arrival follow(const Cell& cell, int direction) const {
    const Hop x = hop(0, cell[0], component(direction, 0));
    const Hop y = hop(1, cell[1], component(direction, 1));
    const Hop z = hop(2, cell[2], component(direction, 2));
    return {{x.position, y.position, z.position},
            direction_of({x.velocity, y.velocity, z.velocity}),
            x.survives && y.survives && z.survives};
  }
};

}  // namespace lbm
