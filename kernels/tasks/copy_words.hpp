#pragma once

#include "kernels/atomics.hpp"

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

}  // namespace lbm
