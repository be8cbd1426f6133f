#pragma once

#include <algorithm>
#include <vector>

#include "kernels/base/number.hpp"

namespace lbm {

/// Sorts items by their cells' offsets, and keeps the order of those in one cell. `starts` says where each
/// cell's items begin, and where those of the last one end.
template <class T>
void group_by_cell(std::vector<std::pair<Index, T>> placed, std::vector<Index>& offsets,
                   std::vector<Index>& starts, std::vector<T>& items) {
  std::stable_sort(placed.begin(), placed.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  for (const auto& [offset, item] : placed) {
    if (offsets.empty() || offsets.back() != offset) {
      offsets.push_back(offset);
      starts.push_back(std::ssize(items));
    }
    items.push_back(item);
  }
  starts.push_back(std::ssize(items));
}

}  // namespace lbm
