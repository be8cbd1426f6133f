#pragma once

#include "kernels/field.hpp"
#include "kernels/moments.hpp"

namespace lbm {

/// The collision reads only the 17 cumulants up to third order, so they are a cell's whole state. Density,
/// velocity and stress are floats. The seven of third order are small and short-lived, and are halves.
inline constexpr int float_count = 10;
inline constexpr int half_count = 7;
inline constexpr int kept_count = float_count + half_count;
inline constexpr int compact_cell_bytes = 56;
inline constexpr int compact_group_bytes = CellGroup::size * compact_cell_bytes;

/// Halves then keep their full precision from 2 down to 2e-9.
inline constexpr float half_scale = 0x1p15F;

/// The n-th of the kept entries: the floats, then the halves.
LBM_INLINE constexpr int kept_entry(int n) {
  constexpr std::array<int, kept_count> entries{0, 1, 3, 9, 2, 6, 18, 4, 10, 12, 5, 7, 11, 13, 15, 19, 21};
  return entries[n];
}

/// Moments to add to what streams into a boundary cell, by kept entry. The sweep adds them before it rounds
/// to halves: a cell that still lacks its cut links is far from equilibrium, and would round badly.
struct alignas(16) Correction {
  std::array<float, kept_count> moments;
};

/// The state before collision in 56 bytes a cell, group by group. `Packing` arranges the bytes of a group in
/// the way that suits a device, with `load<T>(data, where)` and `store(data, offset, cumulants)`. Solid cells
/// hold zeros.
template <class Packing>
class Compact {
 public:
  using Real = float;
  static constexpr Index cell_bytes = compact_cell_bytes;
  static constexpr Index correction_bytes = sizeof(Correction);

  LBM_INLINE static Index bytes(const Grid& grid) { return group_count(grid) * compact_group_bytes; }

  LBM_INLINE explicit Compact(const Field& field)
      : data_(static_cast<char*>(field.data)), corrections_(static_cast<Correction*>(field.corrections)) {}

  template <class T = Real, class Where>
  LBM_INLINE Cumulants<T> load(const Where& where) const {
    return Packing::template load<T>(data_, where);
  }

  LBM_INLINE void store(Index offset, const Cumulants<Real>& state) const {
    Packing::store(data_, offset, state);
  }

  /// With the cumulants above third order at zero.
  LBM_INLINE Populations<Real> populations(Index offset) const { return to_populations(load(offset)); }

  template <class T>
  LBM_INLINE void correct(Index first, const Scattered<T>& /*where*/, int count,
                          const Populations<T>& change) const {
    const Moments<T> moments = to_moments(change);
    for (int l = 0; l < count; ++l) {
      Correction correction{};
      LBM_UNROLL
      for (int n = 0; n < kept_count; ++n) correction.moments[n] = lane(moments[kept_entry(n)], l);
      corrections_[first + l] = correction;
    }
  }

 private:
  char* data_;
  Correction* corrections_;
};

/// The correction of the first boundary cell at or after a place in a group.
LBM_INLINE const Correction* find_correction(const Field& field, const CellGroup& group, int place) {
  const std::uint32_t earlier = group.boundary & ((1U << place) - 1);
#if defined(__CUDA_ARCH__)
  const int count = __popc(earlier);
#else
  const int count = __builtin_popcount(earlier);
#endif
  return static_cast<const Correction*>(field.corrections) + group.first_boundary + count;
}

}  // namespace lbm
