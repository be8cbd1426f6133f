#pragma once

#include "kernels/base/atomics.hpp"

namespace lbm {

/// Copies a few words between the device and page-locked host memory. A GPU's copy engine takes far longer to
/// hand over to the kernels and back than to do that.
struct CopyWords {
  static constexpr bool reads_flow = false;

  void* to;
  const void* from;
  Index bytes;

  template <class Machine>
  LBM_INLINE Index items() const {
    return bytes / Index{sizeof(Word)};
  }

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    static_cast<Word*>(to)[item] = static_cast<const Word*>(from)[item];
  }
};

/// Copies slots of some 32-bit words from one array to another. A list gives their numbers, as places along
/// x; without one they follow each other.
struct CopySlots {
  static constexpr bool reads_flow = false;

  std::uint32_t* to;
  const Triple<int>* to_slots;
  const std::uint32_t* from;
  const Triple<int>* from_slots;
  Index count;
  int words;

  template <class Machine>
  LBM_INLINE Index items() const {
    return count;
  }

  template <class Machine>
  LBM_INLINE void run(Index item, typename Machine::Tally& /*tally*/) const {
    const Index target = words * (to_slots != nullptr ? to_slots[item][0] : item);
    const Index source = words * (from_slots != nullptr ? from_slots[item][0] : item);
    for (int n = 0; n < words; ++n) to[target + n] = from[source + n];
  }
};

}  // namespace lbm
