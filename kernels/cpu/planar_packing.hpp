#pragma once

#include "kernels/cpu/lanes.hpp"
#include "kernels/layouts/compact.hpp"

namespace lbm::LBM_ISA {

/// Within a group, each of the 17 values lies beside the same one of the other cells, ready for vectors. A
/// row is still one stream of memory, where a prefetcher would lose track of 17.
struct PlanarPacking {
  struct alignas(64) Group {
    std::array<std::array<float, CellGroup::size>, float_count> floats;
    std::array<std::array<hwy::float16_t, CellGroup::size>, half_count> halves;
  };
  static_assert(sizeof(Group) == compact_group_bytes);

  template <class T>
  LBM_INLINE static Cumulants<T> unpack(const Group& group, int place) {
    Cumulants<T> k{};
    LBM_UNROLL
    for (int n = 0; n < float_count; ++n) read(k[kept_entry(n)], group.floats[n].data(), place);
    LBM_UNROLL
    for (int n = 0; n < half_count; ++n) {
      k[kept_entry(float_count + n)] = read_halves<T>(&group.halves[n][place]) * T(1 / half_scale);
    }
    return k;
  }

  template <class T>
  LBM_INLINE static void pack(const Cumulants<T>& k, Group& group, int place) {
    LBM_UNROLL
    for (int n = 0; n < float_count; ++n) write(k[kept_entry(n)], group.floats[n].data(), place);
    LBM_UNROLL
    for (int n = 0; n < half_count; ++n) {
      write_halves(k[kept_entry(float_count + n)] * T(half_scale), &group.halves[n][place]);
    }
  }

  template <class T>
  LBM_INLINE static Cumulants<T> load(const char* data, Index offset) {
    return unpack<T>(reinterpret_cast<const Group*>(data)[group_of(offset)], place_in_group(offset));
  }

  template <class T>
  LBM_INLINE static Cumulants<T> load(const char* data, const Scattered<T>& offsets) {
    Group gathered;
    for (int l = 0; l < lane_count<T>; ++l) {
      const Group& group = reinterpret_cast<const Group*>(data)[group_of(offsets[l])];
      const int place = place_in_group(offsets[l]);
      LBM_UNROLL
      for (int n = 0; n < float_count; ++n) gathered.floats[n][l] = group.floats[n][place];
      LBM_UNROLL
      for (int n = 0; n < half_count; ++n) gathered.halves[n][l] = group.halves[n][place];
    }
    return unpack<T>(gathered, 0);
  }

  LBM_INLINE static void store(char* data, Index offset, const Cumulants<float>& state) {
    pack(state, reinterpret_cast<Group*>(data)[group_of(offset)], place_in_group(offset));
  }

 private:
  template <class T>
  using Floats = simd::CappedTag<float, lane_count<T>>;
  template <class T>
  using Halves = simd::Rebind<hwy::float16_t, Floats<T>>;

  template <class T>
  LBM_INLINE static T read_halves(const hwy::float16_t* halves) {
    const auto floats = simd::PromoteTo(Floats<T>(), simd::LoadU(Halves<T>(), halves));
    if constexpr (std::same_as<T, float>) {
      return simd::GetLane(floats);
    } else {
      return T(floats);
    }
  }

  template <class T>
  LBM_INLINE static void write_halves(T value, hwy::float16_t* halves) {
#if defined(__x86_64__) && !defined(__F16C__)
    // Without the instruction, Highway truncates. Veltkamp's splitting rounds to a half's 11 bits first.
    const T spread = value * T(0x1p13F + 1);
    value = spread - (spread - value);
#endif
    if constexpr (std::same_as<T, float>) {
      simd::StoreU(simd::DemoteTo(Halves<T>(), simd::Set(Floats<T>(), value)), Halves<T>(), halves);
    } else {
      simd::StoreU(simd::DemoteTo(Halves<T>(), value.vector), Halves<T>(), halves);
    }
  }
};

}  // namespace lbm::LBM_ISA
