#pragma once

#include <vector>

#include "kernels/refinement/strands.hpp"

namespace lbm {

/// Numbers the links of some cells from zero. `links` is the member that has their directions.
template <class Entry>
std::vector<Strand> list_strands(const std::vector<Entry>& cells, Directions Entry::*links) {
  std::vector<Strand> strands(ceil_div<std::size_t>(cells.size(), Strand::bundle_size) * direction_count);
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    Strand* const bundle = &strands[cell / Strand::bundle_size * direction_count];
    for (int i = 0; i < direction_count; ++i)
      bundle[i].cells |= (contains(cells[cell].*links, i) ? 1U : 0U) << cell % Strand::bundle_size;
  }
  for (std::size_t i = 1; i < strands.size(); ++i)
    strands[i].first = strands[i - 1].first + count_bits(strands[i - 1].cells);
  return strands;
}

}  // namespace lbm
