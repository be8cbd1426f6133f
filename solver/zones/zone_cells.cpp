#include "solver/zones/zone_cells.hpp"

#include <cmath>

#include "solver/base/parallel.hpp"
#include "solver/ranks/exact_total.hpp"
#include "solver/zones/rotor_list.hpp"

namespace lbm {
namespace {

class ZonePlacer {
 public:
  ZonePlacer(const Setup& setup, const Voxels& voxels, const Zone& zone, const Line& axis)
      : voxels_(voxels),
        block_(voxels.block),
        crossings_(zone, axis, setup, block_.lattice),
        near_(cells_near(voxels, crossings_.reach())) {}

  /// The faces at which a zone's middle ends: in the open air, and at walls.
  struct Rim {
    Index open = 0, walled = 0;
  };

  /// This level's share of the zone.
  struct Share {
    ZoneCells cells;
    bool has_gates;
    Rim rim;
  };

  Share place() const {
    ZoneCells result;
    Rim rim;
    result.passage =
        parallel_collect<ZoneCell>(std::ssize(near_), [&](Index i, std::vector<ZoneCell>& found) {
          const std::optional<Passage> passage =
              voxels_.is_active(near_[i]) ? passage_at(near_[i]) : std::nullopt;
          if (!passage) return;
          const auto [gates, own_rim] = look_round(near_[i], *passage);
#pragma omp atomic
          rim.open += own_rim.open;
#pragma omp atomic
          rim.walled += own_rim.walled;
          if (passage->cover > 0 || passage->is_in_middle())
            found.push_back({near_[i], *passage, gates, aperture_of(voxels_, near_[i])});
        });
    std::vector<double> shares;
    std::vector<double> true_shares;
    std::vector<double> carrying;
    bool has_gates = false;
    for (const ZoneCell& each : result.passage) {
      if (!block_.own.holds(each.cell)) continue;
      shares.push_back(each.passage.share);
      true_shares.push_back(each.passage.share * each.aperture.volume);
      carrying.push_back(each.passage.share *
                         dot(each.aperture.carriage(each.passage.axis), each.passage.axis));
      result.has_thickness = result.has_thickness || each.passage.thickness > 0;
      has_gates = has_gates || each.gates != 0;
    }

    result.area = exact_totals(shares, block_.ranks).net;
    result.true_area = exact_totals(true_shares, block_.ranks).net;
    result.carrying_area = exact_totals(carrying, block_.ranks).net;
    result.has_thickness = block_.ranks.any(result.has_thickness);
    return {std::move(result),
            block_.ranks.any(has_gates),
            {block_.ranks.sum(rim.open), block_.ranks.sum(rim.walled)}};
  }

 private:
  Vec3 centre(const Cell& cell) const { return block_.centre(cell); }
  std::optional<Passage> passage_at(const Cell& cell) const { return crossings_.at(centre(cell)); }

  /// A cell's gates, and its part of the rim.
  std::pair<std::uint8_t, Rim> look_round(const Cell& cell, const Passage& own) const {
    std::uint8_t gates = 0;
    Rim rim;
    const bool has_rim = own.level >= -0.5 && own.level < 0.5;
    for (int face = 0; face < face_count && block_.own.holds(cell) && own.is_in_middle(); ++face) {
      const int direction = outward(face);
      const Arrival next = block_.grid.follow(cell, direction);
      const bool is_open = voxels_.is_open(cell, direction);
      rim.walled += has_rim && !is_open ? 1 : 0;
      if (next.direction != direction || !is_open) continue;
      const std::optional<Passage> other = passage_at(next.cell);
      // Along a slanted axis a shape thins out before it ends.
      rim.open += has_rim && (!other || other->thickness < own.thickness / 2 - 1e-3) ? 1 : 0;
      if (other && other->is_in_middle() && (other->level < 0) != (own.level < 0) &&
          (dot(link_vector(direction), own.axis + other->axis) > 0) == (own.level < 0)) {
        gates |= 1U << face;
      }
    }
    return {gates, rim};
  }

  const Voxels& voxels_;
  const Block& block_;
  Crossings crossings_;
  std::vector<Cell> near_;
};

/// One for each level; nothing if no air can pass along that axis.
std::optional<std::vector<ZoneCells>> place_along(const Setup& setup, const VoxelLevels& levels,
                                                  const Zone& zone, const Line& axis) {
  constexpr std::array areas{&ZoneCells::area, &ZoneCells::true_area, &ZoneCells::carrying_area};
  std::vector<ZoneCells> by_level;
  ZoneCells whole;
  double open_rim = 0;
  double walled_rim = 0;
  bool has_gates = false;
  for (const Voxels& voxels : levels) {
    ZonePlacer::Share share = ZonePlacer(setup, voxels, zone, axis).place();
    for (const auto area : areas) whole.*area += share.cells.*area * voxels.block.lattice.area_share();
    open_rim += static_cast<double>(share.rim.open) * std::sqrt(voxels.block.lattice.area_share());
    walled_rim += static_cast<double>(share.rim.walled) * std::sqrt(voxels.block.lattice.area_share());
    whole.has_thickness = whole.has_thickness || share.cells.has_thickness;
    has_gates = has_gates || share.has_gates;
    by_level.push_back(std::move(share.cells));
  }
  if (!has_gates) return std::nullopt;
  for (const Voxels& voxels : levels) {
    ZoneCells& cells = by_level[voxels.level()];
    for (const auto area : areas) cells.*area = whole.*area / voxels.block.lattice.area_share();
    cells.has_thickness = whole.has_thickness;
    cells.is_ducted = 3 * open_rim <= walled_rim;
  }
  return by_level;
}

/// Without an axis of its own, it takes the thinnest way that the air cannot go round, or else the thinnest.
std::vector<ZoneCells> place_passage(const Setup& setup, const VoxelLevels& levels, const Zone& zone) {
  std::optional<std::vector<ZoneCells>> best;
  for (const Line& axis : zone.axis ? std::vector{*zone.axis} : ways_through(zone.shape)) {
    std::optional<std::vector<ZoneCells>> placed = place_along(setup, levels, zone, axis);
    if (placed && (!best || placed->front().is_ducted)) best = std::move(placed);
    if (best && best->front().is_ducted) break;
  }
  if (best) return std::move(*best);
  throw SetupError("zones." + zone.name,
                   "no air can pass through this zone: it lies outside the air or flat on a wall, or is "
                   "narrower than a cell. Move or widen it.");
}

void place_sources(const Setup& setup, const VoxelLevels& levels, const Zone& zone,
                   std::vector<ZoneCells>& by_level) {
  Index count = 0;
  for (std::size_t level = 0;
       ShapeCells & each : place_shape(setup, levels, Surface(zone.shape, Holes::close))) {
    count += each.count;
    by_level[level++].volume = std::move(each);
  }
  if (count > 0) return;
  throw SetupError(
      "zones." + zone.name,
      "there is no air in this zone: it lies inside a solid or outside the domain. Move it; or, to heat "
      "a part, give a wall on it a `power`.");
}

}  // namespace

std::vector<std::vector<ZoneCells>> place_zones(const Setup& setup, const VoxelLevels& levels) {
  std::vector<std::vector<ZoneCells>> all(levels.size());
  for (const Zone& zone : setup.zones) {
    std::vector<ZoneCells> by_level =
        zone.has_passage() ? place_passage(setup, levels, zone) : std::vector<ZoneCells>(levels.size());
    if (zone.rotor) {
      for (std::size_t level = 0; std::vector<Cell> & cells : place_rotor(zone, levels))
        by_level[level++].swept = std::move(cells);
    }
    if (!zone.sources.empty()) place_sources(setup, levels, zone, by_level);
    for (std::size_t level = 0; level < levels.size(); ++level)
      all[level].push_back(std::move(by_level[level]));
    if (zone.porous && zone.porous->is_per_metre && !all.front().back().has_thickness) {
      throw SetupError(
          "zones." + zone.name + ".porous",
          "these coefficients are for each metre, and the zone has no thickness. Give it its true "
          "one, however small, or use a `curve`.");
    }
  }
  return all;
}

}  // namespace lbm
