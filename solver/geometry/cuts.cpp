#include "solver/geometry/cuts.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace lbm {

Cuts::Cuts(const Grid& grid, std::vector<Cut> cuts)
    : pitch_(grid.pitch()), cuts_(std::move(cuts)), row_starts_(grid.rows().count() + 1) {
  std::sort(cuts_.begin(), cuts_.end(), [](const Cut& a, const Cut& b) {
    return std::tie(a.offset, a.direction, a.fraction, a.is_edge_on, b.squareness, a.part, a.triangle) <
           std::tie(b.offset, b.direction, b.fraction, b.is_edge_on, a.squareness, b.part, b.triangle);
  });
  const auto same_link = [](const Cut& a, const Cut& b) {
    return a.offset == b.offset && a.direction == b.direction;
  };
  cuts_.erase(std::unique(cuts_.begin(), cuts_.end(), same_link), cuts_.end());
  for (const Cut& cut : cuts_) ++row_starts_[cut.offset / pitch_ + 1];
  std::partial_sum(row_starts_.begin(), row_starts_.end(), row_starts_.begin());
}

std::span<const Cut> Cuts::in_row(Index row) const {
  return all().subspan(row_starts_[row], row_starts_[row + 1] - row_starts_[row]);
}

std::span<const Cut> Cuts::at(Index offset) const {
  const std::span<const Cut> row = in_row(offset / pitch_);
  const auto [begin, end] = std::equal_range(row.begin(), row.end(), Cut{offset, 0, 0, 0},
                                             [](const Cut& a, const Cut& b) { return a.offset < b.offset; });
  return {begin, end};
}

Directions Cuts::directions_at(Index offset) const {
  Directions directions = 0;
  for (const Cut& cut : at(offset)) directions |= bit(cut.direction);
  return directions;
}

}  // namespace lbm
