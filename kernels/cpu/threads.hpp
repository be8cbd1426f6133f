// How the CPU's threads share work and sums.
#pragma once

#include <omp.h>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

#include "kernels/exact_sum.hpp"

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

/// Gives each thread one unbroken share of the items: `work(thread, begin, end)`.
template <class Work>
void share_out(Index items, int threads, const Work& work) {
#pragma omp parallel num_threads(threads) if (items > 1)
  {
    [[maybe_unused]] const FlushDenormals flush;
    const int thread = omp_get_thread_num();
    const int team = omp_get_num_threads();
    work(thread, items * thread / team, items * (thread + 1) / team);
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
