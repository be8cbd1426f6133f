#include "solver/refinement/slope_samples.hpp"

#include <algorithm>

#include "solver/base/parallel.hpp"

namespace lbm {

SlopeSamples::SlopeSamples(const LevelPair& pair, const Block& coarse, const Block& fine,
                           const std::vector<Cell>& rim, InterfaceList& list)
    : pair_(pair), grid_(coarse.whole) {
  find(coarse.ranks, rim);
  list.slots.samples = std::ssize(sampled_);
  for (const auto& [kind, turned] : sampled_) {
    const Cell cell{turned[2], turned[1], turned[0]};
    if (kind == active) list.samples.push_back(cell - coarse.origin);
    if (kind == active) ++list.coarse_samples;
    if (kind == covered) list.samples.push_back(scaled({cell, cell}, pair.ratio).begin - fine.origin);
    if (kind == of_others) foreign_.push_back(cell);
  }
  parallel_for(std::ssize(rim), [&](Index i) {
    for (int face = 0; face < face_count; ++face) {
      const Arrival next = grid_.follow(rim[i], outward(face));
      const bool is_mirrored = next.survives && next.direction != outward(face);
      const std::optional<Cell> neighbour = neighbour_at(rim[i], face);
      list.rim[i].neighbours[face] = is_mirrored ? RimCell::mirrored
                                     : neighbour ? number_of(*neighbour)
                                                 : RimCell::none;
    }
  });
}

std::uint32_t SlopeSamples::number_of(const Cell& cell) const {
  return static_cast<std::uint32_t>(std::ranges::lower_bound(sampled_, order_of(cell)) - sampled_.begin());
}

SlopeSamples::Order SlopeSamples::order_of(const Cell& cell) const {
  const Kind own = pair_.coarse.is_own(cell) && pair_.coarse.is_active(cell) ? active : covered;
  return {pair_.coarse.is_own(cell) ? own : of_others, {cell[2], cell[1], cell[0]}};
}

std::optional<Cell> SlopeSamples::neighbour_at(const Cell& cell, int face) const {
  const Arrival next = grid_.follow(cell, outward(face));
  if (next.cell == cell || contains(pair_.coarse.cut_links(cell), outward(face))) return std::nullopt;
  return pair_.coarse.is_active(next.cell) || pair_.coarse.is_covered_by_air(next.cell)
             ? std::optional(next.cell)
             : std::nullopt;
}

void SlopeSamples::find(const Ranks& ranks, const std::vector<Cell>& rim) {
  std::vector<Cell> wanted;
  for (const Cell& cell : rim) {
    for (int face = 0; face < face_count; ++face) {
      const std::optional<Cell> next = neighbour_at(cell, face);
      if (next) sampled_.push_back(order_of(*next));
      if (next && !pair_.coarse.is_own(*next)) wanted.push_back(*next);
    }
  }
  for (const Cell& cell : ranks.gather<Cell>(wanted)) {
    if (pair_.coarse.is_own(cell)) sampled_.push_back(order_of(cell));
  }
  std::ranges::sort(sampled_);
  sampled_.erase(std::unique(sampled_.begin(), sampled_.end()), sampled_.end());
}

}  // namespace lbm
