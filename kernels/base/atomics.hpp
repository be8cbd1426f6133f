// Updates of memory that other threads may share. All are independent of the order in which they happen.
#pragma once

#include "kernels/base/number.hpp"

namespace lbm {

/// CUDA's atomics take this type, which is not std::uint64_t on Linux.
using Word = unsigned long long;

LBM_INLINE void atomic_add(Word& target, Word value) {
#if defined(__CUDA_ARCH__)
  atomicAdd(&target, value);
#else
  __atomic_fetch_add(&target, value, __ATOMIC_RELAXED);
#endif
}

LBM_INLINE void atomic_max(Word& target, Word value) {
#if defined(__CUDA_ARCH__)
  if (value > *static_cast<volatile Word*>(&target)) atomicMax(&target, value);
#else
  Word seen = __atomic_load_n(&target, __ATOMIC_RELAXED);
  while (value > seen &&
         !__atomic_compare_exchange_n(&target, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
#endif
}

}  // namespace lbm
