#pragma once

#include "kernels/flow/moments.hpp"
#include "kernels/grid/field.hpp"

namespace lbm {

/// The 27 x Z x Y x X field of populations before collision, less their weights.
template <std::floating_point Number>
class Distributions {
 public:
  using Real = Number;
  using Record = Populations<Real>;
  static constexpr Index cell_bytes = direction_count * sizeof(Real);
  static constexpr Index correction_bytes = 0;

  /// The distance between two directions' arrays. An odd number of 256-byte blocks keeps the 27 values of a
  /// cell out of each other's cache sets when the grid's sides are powers of two.
  LBM_INLINE static Index stride(const CellMap& cells) {
    constexpr Index block = 256 / sizeof(Real);
    return (ceil_div(cells.size(), block) | 1) * block;
  }

  LBM_INLINE static Index bytes(const CellMap& cells) {
    return direction_count * stride(cells) * Index{sizeof(Real)};
  }

  LBM_INLINE explicit Distributions(const Field& field)
      : data_(static_cast<Real*>(field.data)), stride_(stride(field.cells)), mask_(field.mask) {}

  LBM_INLINE Real* array(int direction) const { return data_ + direction * stride_; }

  /// A CPU's prefetcher cannot follow 27 streams by itself.
  LBM_INLINE void look_ahead(Index offset) const {
    constexpr Index distance = 256 / sizeof(Real);
    LBM_UNROLL
    for (int i = 0; i < direction_count; ++i) prefetch(array(i) + lesser(offset + distance, stride_));
  }

  /// Neighbours stream into solid cells like into any other; what lies there is ignored.
  template <class T = Real, class Where>
  LBM_INLINE Populations<T> populations(const Where& where) const {
    const std::uint32_t solid = mask_.solid(where);
    Populations<T> f;
    LBM_UNROLL
    for (int i = 0; i < direction_count; ++i) {
      read(f[i], array(i), where);
      f[i] = zero_where(solid, f[i]);
    }
    return f;
  }

  template <class T = Real, class Where>
  LBM_INLINE Cumulants<T> load(const Where& where) const {
    return to_cumulants(to_moments(populations<T>(where)));
  }

  LBM_INLINE void store(Index offset, const Cumulants<Real>& state) const {
    restore(offset, to_populations(state));
  }

  LBM_INLINE Record record(Index offset) const { return populations(offset); }

  LBM_INLINE void restore(Index offset, Record f) const {
    LBM_UNROLL
    for (int i = 0; i < direction_count; ++i) array(i)[offset] = f[i];
  }

  template <class T>
  LBM_INLINE void correct(const Scattered<T>& where, int count, const Populations<T>& change,
                          std::uint32_t /*repeated*/) const {
    for (int l = 0; l < count; ++l) {
      // All loads come before the first store, so that they wait for memory together.
      Populations<Real> old{};
      LBM_UNROLL
      for (int i = 0; i < direction_count; ++i) {
        if (lane(change[i], l) != 0) old[i] = array(i)[where[l]];
      }
      LBM_UNROLL
      for (int i = 0; i < direction_count; ++i) {
        if (lane(change[i], l) != 0) array(i)[where[l]] = old[i] + lane(change[i], l);
      }
    }
  }

 private:
  Real* data_;
  Index stride_;
  CellMask mask_;
};

/// Where the populations of one row go, in y and z: the row of the x-resting population of each of the nine
/// lines along x. Those that move in x lie one array before and after it.
template <class Real>
struct RowTarget {
  Real* array;
  CellMap::Row row;
  bool survives;
};

template <class Real, bool Dense>
LBM_INLINE RowTarget<Real> row_target(const Field& to, const Cell& start, int line) {
  const Arrival arrival = to.cells.grid.follow(start, 3 * line + 1);
  return {Distributions<Real>(to).array(arrival.direction),
          to.cells.row_if<Dense>(arrival.cell[1], arrival.cell[2]), arrival.survives};
}

}  // namespace lbm
