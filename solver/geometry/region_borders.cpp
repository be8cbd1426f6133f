#include "solver/geometry/region_borders.hpp"

namespace lbm {

void RegionBorders::spread_least(std::vector<Index>& values,
                                 const std::vector<Index>& representatives) const {
  const auto value_at = [&](const Cell& cell) -> Index& {
    const Index region = regions_.region_at(cell);
    return values[representatives.empty() ? region : representatives[region]];
  };
  // Each round carries the values one block farther.
  for (bool has_changed = true; block_.ranks.any(has_changed);) {
    has_changed = false;
    halo_.exchange(
        sizeof(Index),
        [&](const Cell& cell, void* bytes) { std::memcpy(bytes, &value_at(cell), sizeof(Index)); },
        [&](const Cell& ghost, const void* bytes) {
          Index offered = 0;
          std::memcpy(&offered, bytes, sizeof offered);
          Index& value = value_at(ghost);
          has_changed = has_changed || offered < value;
          value = std::min(value, offered);
        });
  }
}

}  // namespace lbm
