#pragma once

#include "kernels/layouts/compact.hpp"

namespace lbm::cuda {

/// A cell's words as three pieces of 16 bytes and one of 8, each beside the same one of the rest of its
/// group. A warp then moves a row with four wide accesses, and a lone cell touches four sectors of memory,
/// not 14.
struct QuadPacking {
  struct Group {
    float4 a[group_size], b[group_size], c[group_size];
    float2 d[group_size];
  };

  LBM_INLINE static void get(const Group& group, int place, Words<float>& words) {
    const float4 a = group.a[place];
    const float4 b = group.b[place];
    const float4 c = group.c[place];
    const float2 d = group.d[place];
    words = {a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w, c.x, c.y, c.z, c.w, d.x, d.y};
  }

  LBM_INLINE static void put(const Words<float>& w, Group& group, int place) {
    write_once(group.a[place], {w[0], w[1], w[2], w[3]});
    write_once(group.b[place], {w[4], w[5], w[6], w[7]});
    write_once(group.c[place], {w[8], w[9], w[10], w[11]});
    write_once(group.d[place], {w[12], w[13]});
  }

 private:
  /// Leaves the cache to the rims that neighbouring tiles read twice.
  template <class T>
  LBM_INLINE static void write_once(T& target, const T& value) {
#if defined(__CUDA_ARCH__)
    __stcs(&target, value);
#else
    target = value;
#endif
  }
};

}  // namespace lbm::cuda
