#pragma once

#include <cuda_fp16.h>

#include "kernels/layouts/compact.hpp"

namespace lbm::cuda {

/// A cell's 14 words as three of 16 bytes and one of 8, each beside the same one of the rest of its group. A
/// warp then moves a row with four wide accesses, and a lone cell touches four sectors of memory, not 14.
struct QuadPacking {
  struct Words {
    float4 a, b, c;
    float2 d;
  };

  struct Group {
    float4 a[CellGroup::size], b[CellGroup::size], c[CellGroup::size];
    float2 d[CellGroup::size];
  };
  static_assert(sizeof(Group) == compact_group_bytes);

  LBM_INLINE static Words fetch(const Group& group, int place) {
    return {group.a[place], group.b[place], group.c[place], group.d[place]};
  }

  /// Leaves the cache to the rims that neighbouring tiles read twice.
  template <class T>
  LBM_INLINE static void write_once(T& target, const T& value) {
#if defined(__CUDA_ARCH__)
    __stcs(&target, value);
#else
    target = value;
#endif
  }

  LBM_INLINE static void put(Group& group, int place, const Words& words) {
    write_once(group.a[place], words.a);
    write_once(group.b[place], words.b);
    write_once(group.c[place], words.c);
    write_once(group.d[place], words.d);
  }

  LBM_INLINE static Cumulants<float> unpack(const Words& w) {
    const std::array<float, 14> words{w.a.x, w.a.y, w.a.z, w.a.w, w.b.x, w.b.y, w.b.z,
                                      w.b.w, w.c.x, w.c.y, w.c.z, w.c.w, w.d.x, w.d.y};
    Cumulants<float> k{};
    LBM_UNROLL
    for (int n = 0; n < float_count; ++n) k[kept_entry(n)] = words[n];
    LBM_UNROLL
    for (int n = 0; n < half_count; ++n) {
      const __half2 pair = same_bits<__half2_raw>(words[float_count + n / 2]);
      k[kept_entry(float_count + n)] =
          (n % 2 == 0 ? __low2float(pair) : __high2float(pair)) * (1 / half_scale);
    }
    return k;
  }

  LBM_INLINE static Words pack(const Cumulants<float>& k) {
    const auto kept = [&](int n) { return k[kept_entry(n)]; };
    const auto pair = [&](int n) {
      const __half2 halves =
          __floats2half2_rn(kept(n) * half_scale, n + 1 < kept_count ? kept(n + 1) * half_scale : 0.0F);
      return same_bits<float>(__half2_raw(halves));
    };
    return {{kept(0), kept(1), kept(2), kept(3)},
            {kept(4), kept(5), kept(6), kept(7)},
            {kept(8), kept(9), pair(10), pair(12)},
            {pair(14), pair(16)}};
  }

  template <class T>
  LBM_INLINE static Cumulants<float> load(const char* data, Index offset) {
    return unpack(fetch(reinterpret_cast<const Group*>(data)[group_of(offset)], place_in_group(offset)));
  }

  template <class T>
  LBM_INLINE static Cumulants<float> load(const char* data, const Scattered<float>& offsets) {
    return load<T>(data, offsets[0]);
  }

  LBM_INLINE static void store(char* data, Index offset, const Cumulants<float>& state) {
    put(reinterpret_cast<Group*>(data)[group_of(offset)], place_in_group(offset), pack(state));
  }
};

}  // namespace lbm::cuda
