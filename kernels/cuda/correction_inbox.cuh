// A sweep knows early that a cell needs a correction, but has no registers for it until the cell is complete.
// So it orders the correction, and takes it later. An inbox has `pieces` of 16 bytes of shared memory.
#pragma once

#include <cuda_pipeline.h>

#include "kernels/layouts/compact.hpp"

namespace lbm::cuda {

struct CacheInbox {
  static constexpr int pieces = 0;
  float4* unused;

  __device__ __forceinline__ static void order(const Corrections& corrections, std::uint32_t number) {
    prefetch(&corrections.most(number));
    prefetch(&corrections.last(number));
  }
  __device__ __forceinline__ static Correction take(const Corrections& corrections, std::uint32_t number) {
    return corrections.get(number);
  }
};

struct SharedInbox {
  static constexpr int pieces = 5;
  float4* own;

  __device__ __forceinline__ void order(const Corrections& corrections, std::uint32_t number) const {
    const auto* const most = reinterpret_cast<const float4*>(&corrections.most(number));
    LBM_UNROLL
    for (int n = 0; n + 1 < pieces; ++n) __pipeline_memcpy_async(own + n, most + n, sizeof(float4));
    __pipeline_memcpy_async(own + pieces - 1, &corrections.last(number), sizeof(float));
    __pipeline_commit();
  }
  __device__ __forceinline__ Correction take(const Corrections& /*corrections*/,
                                             std::uint32_t /*number*/) const {
    __pipeline_wait_prior(0);
    return *static_cast<const Correction*>(__builtin_assume_aligned(own, sizeof(float4)));
  }
};

}  // namespace lbm::cuda
