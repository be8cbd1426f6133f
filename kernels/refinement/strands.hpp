// How the links of a list of cells are numbered: bundle by bundle, and in a bundle direction by direction. So
// the threads of a warp, which take neighbouring cells, write neighbouring numbers.
#pragma once

#include "kernels/grid/directions.hpp"

namespace lbm {

/// The links of a bundle of cells that have one direction.
struct alignas(8) Strand {
  static constexpr unsigned bundle_size = 32;

  /// A bit for each cell that has such a link.
  std::uint32_t cells = 0;
  std::uint32_t first = 0;
};

/// The numbers of one cell's links.
class LinkNumbers {
 public:
  LBM_INLINE LinkNumbers(const Strand* strands, std::uint64_t cell)
      : bundle_(strands + cell / Strand::bundle_size * direction_count),
        before_((1U << cell % Strand::bundle_size) - 1) {}

  LBM_INLINE std::uint32_t operator[](int direction) const {
    const Strand& strand = read_entry(bundle_ + direction);
    return strand.first + count_bits(strand.cells & before_);
  }

 private:
  const Strand* bundle_;
  std::uint32_t before_;
};

}  // namespace lbm
