#include "solver/boundaries/inlet_pieces.hpp"

#include "solver/base/disjoint_sets.hpp"

namespace lbm {

InletPieces::InletPieces(const VoxelLevels& levels, const std::vector<BoundaryPoint>& sites, int level)
    : lattice_(levels[level].block.lattice) {
  std::set<Cell> own;
  for (const BoundaryPoint& site : sites) {
    if (moving_axes(site.direction) == 1)
      own.insert(lattice_.nearest_cell(levels[site.hit.level].block.centre(site.cell)));
  }
  for (const Cell& cell : levels.front().block.ranks.gather<Cell>(std::vector(own.begin(), own.end())))
    pieces_[cell] = 0;
  for (int number = 0; auto& [cell, piece] : pieces_) piece = number++;
  DisjointSets sets(static_cast<int>(pieces_.size()));
  for (const auto& [cell, number] : pieces_) {
    for (int i = 0; i < rest_direction; ++i) {
      const auto other = pieces_.find(cell + Cell{component(i, 0), component(i, 1), component(i, 2)});
      if (other != pieces_.end()) sets.join(number, other->second);
    }
  }
  std::map<Index, int> numbers;
  for (auto& [cell, piece] : pieces_) piece = numbers.emplace(sets.find(piece), numbers.size()).first->second;
  count_ = static_cast<int>(numbers.size());
}

int InletPieces::piece_at(const Vec3& point, int reach) const {
  const Cell home = lattice_.nearest_cell(point);
  if (const auto found = pieces_.find(home); found != pieces_.end()) return found->second;
  const Box round = Box{home, home + Cell{1, 1, 1}}.grown({reach, reach, reach});
  std::pair<double, int> nearest{Bounds::far, -1};
  for (Index n = 0; n < round.count(); ++n) {
    if (const auto found = pieces_.find(round.cell(n)); found != pieces_.end())
      nearest = std::min(nearest, {length(lattice_.centre(found->first) - point), found->second});
  }
  return nearest.second;
}

void sharpen_rims(const VoxelLevels& levels, const std::vector<int>& site_pieces,
                  const std::vector<ExactSum>& true_areas, std::vector<BoundaryPoint>& sites) {
  constexpr int rounds = 8;
  // Cells on a rim blow through their straight links, which carry more momentum for their mass.
  constexpr double nominal_share = 0.9;
  constexpr double highest_power = 8;
  const auto count = static_cast<int>(true_areas.size());
  std::vector<Range> powers(count, {1, highest_power});
  // The first round asks whether the covers will do as they are.
  for (int round = 0; round < rounds; ++round) {
    const auto power_of = [&](int piece) {
      return round == 0 ? 1 : std::sqrt(powers[piece].lowest * powers[piece].highest);
    };
    std::vector<std::array<ExactSum, 2>> flow_and_momentum(count);
    for (std::size_t n = 0; n < sites.size(); ++n) {
      const BoundaryPoint& site = sites[n];
      if (moving_axes(site.direction) != 1) continue;
      const double area = levels[site.hit.level].block.lattice.area_share() *
                          std::abs(dot(site.hit.normal, link_vector(site.direction)));
      const double speed = std::pow(site.cover, power_of(site_pieces[n]));
      flow_and_momentum[site_pieces[n]][0].add(area * speed);
      flow_and_momentum[site_pieces[n]][1].add(area * speed * speed);
    }
    levels.front().block.ranks.add_up(std::span(flow_and_momentum));
    for (int piece = 0; piece < count; ++piece) {
      const auto& [flow, momentum] = flow_and_momentum[piece];
      const bool is_enough =
          true_areas[piece].value() * momentum.value() >= nominal_share * flow.value() * flow.value();
      (is_enough ? powers[piece].highest : powers[piece].lowest) = power_of(piece);
    }
  }
  // Each piece keeps its fastest cell, so that none of them fades below the rounding.
  std::vector<double> widest(count);
  for (std::size_t n = 0; n < sites.size(); ++n)
    widest[site_pieces[n]] = std::max(widest[site_pieces[n]], sites[n].cover);
  const std::vector<double> of_ranks = levels.front().block.ranks.gather<double>(widest);
  for (std::size_t n = 0; n < of_ranks.size(); ++n)
    widest[n % count] = std::max(widest[n % count], of_ranks[n]);
  for (std::size_t n = 0; n < sites.size(); ++n) {
    const int piece = site_pieces[n];
    sites[n].link_weight =
        std::pow(sites[n].cover / widest[piece], powers[piece].highest - 1) * sites[n].link_weight;
  }
}

}  // namespace lbm
