// How the CPU's threads share work and sums.
#pragma once

#include <omp.h>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

#include "kernels/base/exact_sum.hpp"

namespace lbm::LBM_ISA {

/// Still air decays into denormal numbers, on which x86 processors are up to a hundred times slower.
class FlushDenormals {
#if defined(__x86_64__)
 public:
  FlushDenormals() { _mm_setcsr(saved_ | flush_results | flush_inputs); }
  ~FlushDenormals() { _mm_setcsr(saved_); }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;

 private:
  static constexpr unsigned flush_results = 0x8000;
  static constexpr unsigned flush_inputs = 0x40;
  unsigned saved_ = _mm_getcsr();
#endif
};

/// Hands out unbroken stretches of the items, as `work(thread, begin, end)`. They shrink towards the end,
/// down to `least`, so that all threads finish together even if some cores are slower or busy.
template <class Work>
void share_out(Index items, Index least, int threads, const Work& work) {
  const Index smallest = threads == 1 ? items : lesser(least, ceil_div<Index>(items, threads));
  Index next = 0;
#pragma omp parallel num_threads(threads) if (items > 1)
  {
    [[maybe_unused]] const FlushDenormals flush;
    for (Index begin = __atomic_load_n(&next, __ATOMIC_RELAXED); begin < items;) {
      const Index share = (items - begin) / (2 * threads);
      const Index end = lesser(items, begin + (share > smallest ? share : smallest));
      if (!__atomic_compare_exchange_n(&next, &begin, end, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
      work(omp_get_thread_num(), begin, end);
      begin = end;
    }
  }
}

/// Keeps one thread's share of the sums that it met last, so that threads seldom touch the shared ones.
class Tally {
 public:
  Tally() = default;
  ~Tally() {
    for (Slot& slot : slots_) hand_in(slot);
  }
  Tally(const Tally&) = delete;
  Tally& operator=(const Tally&) = delete;

  void add(ExactSum& target, const ExactSum& sum) {
    Slot& slot = slots_[reinterpret_cast<std::uintptr_t>(&target) / sizeof(ExactSum) % slots_.size()];
    if (slot.target != &target) {
      hand_in(slot);
      slot = {&target, {}};
    }
    slot.sum.add(sum);
  }

 private:
  struct Slot {
    ExactSum* target = nullptr;
    ExactSum sum;
  };

  static void hand_in(const Slot& slot) {
    if (slot.target != nullptr) slot.target->add_atomically(slot.sum);
  }

  std::array<Slot, 128> slots_{};
};

}  // namespace lbm::LBM_ISA
