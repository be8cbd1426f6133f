// Temperature and scalars on the grid, and the air that carries them. They are floats in either precision.
#pragma once

#include "kernels/grid/field.hpp"

namespace lbm {

/// Which faces of an aligned stretch of cells let a scalar through, a bit for each cell.
struct alignas(32) FaceGroup {
  std::array<std::uint16_t, face_count> closed;
  /// For each axis: whether the cell before, the cell itself and the cell after count as uniform along it.
  Triple<Triple<std::uint16_t>> flat;
};

/// Arrays with a number for each stored cell, one after another in one stretch of memory.
struct ScalarField {
  enum Array : int {
    /// The momentum, and the potential whose gradient mends the fluxes. They travel together.
    first_momentum = 0,
    potential = 3,
    /// Takes the potential's place once the fluxes are known.
    change = potential,
    /// The mass that the fluxes have brought, less one, and the slow part of the potential. They are state.
    mass_excess = 4,
    slow_potential,
    /// The mass that leaves through the upper face along each axis.
    first_flux,
    eddy_diffusivity = first_flux + 3,
    first_value
  };

  CellMap cells;
  const FaceGroup* faces;
  float* data;
  Index stride;
  int scalar_count;
  /// The arrays of what a finer level has brought since this one's last step. Null if there is no such level.
  float* flux_register = nullptr;

  LBM_INLINE float* array(int number) const { return data + number * stride; }
  LBM_INLINE float* registered_mass() const { return flux_register; }
  /// The amount, beyond the cell's own value's share of that mass.
  LBM_INLINE float* registered_gain(int scalar) const { return flux_register + (1 + scalar) * stride; }
  /// The numbers of a scalar's arrays. Its remainder is what rounding has not yet let into its value.
  LBM_INLINE int value(int scalar) const { return first_value + scalar; }
  LBM_INLINE int remainder(int scalar) const { return value(scalar) + scalar_count; }
  LBM_INLINE int mean(int scalar) const { return remainder(scalar) + scalar_count; }
};

/// Reads arrays round the cells of a stretch, as many at a time as T holds. What it gives from beyond a
/// closed face has no meaning.
template <class T>
class Stencil {
 public:
  LBM_INLINE Stencil(const ScalarField& field, const Stretch& stretch)
      : faces_(field.faces),
        row_(stretch.row),
        length_(field.cells.grid.cells[0]),
        period_(field.cells.grid.sides[0] == Side::periodic ? period_of(field.cells, stretch.start) : 0) {
    const Grid& grid = field.cells.grid;
    LBM_UNROLL
    for (int axis = 1; axis < 3; ++axis) {
      LBM_UNROLL
      for (int sign = -1; sign <= 1; sign += 2) {
        Cell other = stretch.start;
        LBM_UNROLL
        for (int distance = 1; distance <= 2; ++distance) {
          other[axis] = grid.hop(axis, other[axis], sign).position;
          shifts_[axis - 1][2 + distance * sign] = field.cells.offset(other) - (row_ + stretch.start[0]);
        }
      }
    }
  }

  LBM_INLINE void move_to(int x) {
    x_ = x;
    group_ = faces_[group_of(offset())];
    // With no branch between them, a GPU's loads all wait for memory together.
    LBM_UNROLL
    for (int sign = -1; lane_count<T> == 1 && sign <= 1; sign += 2) {
      const int to_end = sign < 0 ? x : length_ - 1 - x;
      x_shifts_[2 + sign] = sign * (to_end == 0 ? 1 - period_ : 1);
      x_shifts_[2 + 2 * sign] = x_shifts_[2 + sign] + sign * (to_end == 1 || length_ == 1 ? 1 - period_ : 1);
    }
  }
  LBM_INLINE Index offset() const { return row_ + x_; }

  LBM_INLINE T at(const float* array) const { return read_floats<T>(array, offset()); }

  /// Up to two cells away.
  LBM_INLINE T at(const float* array, int axis, int shift) const {
    if (shift == 0) return at(array);
    if (axis > 0) return at(array + shifts_[axis - 1][2 + shift]);
    if constexpr (lane_count<T> == 1) return at(array + x_shifts_[2 + shift]);
    if (period_ == 0 || (x_ + shift >= 0 && x_ + shift + lane_count<T> <= length_)) return at(array + shift);
    Scattered<T> offsets;
    for (int l = 0; l < lane_count<T>; ++l) {
      const int x = x_ + l + shift;
      offsets[l] = row_ + x - ((x + 2 * length_) / length_ - 2) * period_;
    }
    T value(0);
    read(value, array, offsets);
    return value;
  }

  LBM_INLINE T if_open(int axis, int sign, T value) const {
    return zero_where(own_bits(group_.closed[face_of(axis, sign)]), value);
  }
  LBM_INLINE T if_sloped(int axis, int shift, T value) const {
    return zero_where(own_bits(group_.flat[axis][1 + shift]), value);
  }

 private:
  LBM_INLINE std::uint32_t own_bits(std::uint32_t bits) const { return bits >> place_in_group(x_); }

  /// How long a periodic row is in memory; zero if an end is not stored, and so closed.
  LBM_INLINE static int period_of(const CellMap& cells, const Cell& start) {
    const Index first = cells.offset({0, start[1], start[2]});
    const Index last = cells.offset({cells.grid.cells[0] - 1, start[1], start[2]});
    return cells.is_void(first) || cells.is_void(last) ? 0 : static_cast<int>(last - first + 1);
  }

  const FaceGroup* faces_;
  Index row_;
  int length_;
  int period_;
  std::array<std::array<Index, 5>, 2> shifts_{};
  std::array<int, 5> x_shifts_{};
  int x_ = 0;
  FaceGroup group_{};
};

}  // namespace lbm
