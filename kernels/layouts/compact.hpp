#pragma once

#include "kernels/grid/field.hpp"
#include "kernels/layouts/words.hpp"

namespace lbm {

inline constexpr int compact_cell_bytes = sizeof(Words<float>);
inline constexpr int compact_group_bytes = group_size * compact_cell_bytes;

/// Moments to add to what streams into a boundary cell, by kept entry. The sweep adds them before it rounds
/// the third order: a cell that still lacks its cut links is far from equilibrium, and would round badly.
using Correction = std::array<float, kept_count>;

/// Those of some consecutive boundary cells. The last moments stand apart, so that the rest of each fills the
/// 64 bytes in which a GPU moves memory.
struct CorrectionGroup {
  struct alignas(16) Most : std::array<float, kept_count - 1> {};

  std::array<Most, group_size> most;
  std::array<float, group_size> last;
};

/// A field's corrections, by the numbers of its boundary cells.
class Corrections {
 public:
  LBM_INLINE explicit Corrections(const Field& field)
      : groups_(static_cast<CorrectionGroup*>(field.corrections)) {}

  LBM_INLINE CorrectionGroup::Most& most(std::uint32_t number) const {
    return groups_[number / group_size].most[number % group_size];
  }
  LBM_INLINE float& last(std::uint32_t number) const {
    return groups_[number / group_size].last[number % group_size];
  }

  LBM_INLINE Correction get(std::uint32_t number) const {
    const CorrectionGroup::Most some = most(number);
    Correction correction;
    LBM_UNROLL
    for (int n = 0; n < kept_count; ++n) correction[n] = n + 1 < kept_count ? some[n] : last(number);
    return correction;
  }

  LBM_INLINE void put(std::uint32_t number, const Correction& correction) const {
    CorrectionGroup::Most some;
    LBM_UNROLL
    for (int n = 0; n + 1 < kept_count; ++n) some[n] = correction[n];
    most(number) = some;
    last(number) = correction.back();
  }

 private:
  CorrectionGroup* groups_;
};

/// The state before collision in 56 bytes a cell, group by group. `Packing` arranges the words of a group in
/// the way that suits a device: it has a type `Group`, `get(group, place, words)` and `put(words, group,
/// place)`. Solid cells hold zeros.
template <class Packing>
class Compact {
 public:
  using Real = float;
  struct alignas(8) Record : Words<Real> {};
  static constexpr Index cell_bytes = compact_cell_bytes;
  static constexpr Index correction_bytes = sizeof(Correction);

  LBM_INLINE static Index bytes(const CellMap& cells) { return cells.group_count() * compact_group_bytes; }

  LBM_INLINE explicit Compact(const Field& field)
      : groups_(static_cast<Group*>(field.data)), corrections_(field), mask_(field.mask) {}

  /// A row is one stream of memory, which needs no help.
  LBM_INLINE void look_ahead(Index /*offset*/) const {}

  template <class T = Real>
  LBM_INLINE Cumulants<T> load(Index offset) const {
    Words<T> words;
    Packing::get(groups_[group_of(offset)], place_in_group(offset), words);
    return unpack(words);
  }

  template <class T>
  LBM_INLINE Cumulants<T> load(const Scattered<T>& offsets) const {
    Words<T> words;
    for (int l = 0; l < lane_count<T>; ++l) {
      const Record one = record(offsets[l]);
      LBM_UNROLL
      for (int n = 0; n < word_count; ++n) set_lane(words[n], l, one[n]);
    }
    return unpack(words);
  }

  LBM_INLINE void store(Index offset, const Cumulants<Real>& state) const { restore(offset, {pack(state)}); }

  LBM_INLINE Record record(Index offset) const {
    Record words;
    Packing::get(groups_[group_of(offset)], place_in_group(offset), words);
    return words;
  }

  LBM_INLINE void restore(Index offset, Record words) const {
    Packing::put(words, groups_[group_of(offset)], place_in_group(offset));
  }

  /// With the cumulants above third order at zero.
  LBM_INLINE Populations<Real> populations(Index offset) const { return to_populations(load(offset)); }

  template <class T>
  LBM_INLINE void correct(const Scattered<T>& where, int count, const Populations<T>& change,
                          std::uint32_t repeated) const {
    const Moments<T> moments = to_moments(change);
    for (int l = 0; l < count; ++l) {
      const std::uint32_t number = mask_.boundary_number(where[l]);
      Correction correction = (repeated >> l & 1U) != 0 ? corrections_.get(number) : Correction{};
      LBM_UNROLL
      for (int n = 0; n < kept_count; ++n) correction[n] += lane(moments[kept_entry(n)], l);
      corrections_.put(number, correction);
    }
  }

 private:
  using Group = typename Packing::Group;
  static_assert(sizeof(Group) == compact_group_bytes);

  Group* groups_;
  Corrections corrections_;
  CellMask mask_;
};

}  // namespace lbm
