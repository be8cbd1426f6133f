#include "solver/zones/zone_cells.hpp"

#include <cmath>

#include "solver/geometry/shape_cells.hpp"
#include "solver/parallel.hpp"
#include "solver/ranks/exact_total.hpp"

namespace lbm {
namespace {

class ZonePlacer {
 public:
  ZonePlacer(const Setup& setup, const Voxels& voxels, const Zone& zone, const Line& axis)
      : setup_(setup),
        voxels_(voxels),
        block_(voxels.block),
        zone_(zone),
        crossings_(zone, axis, setup),
        near_(cells_near(setup.domain, block_, block_.grid.box(), crossings_.reach())) {}

  /// Nothing if no air can pass.
  std::optional<ZoneCells> place() const {
    ZoneCells result;
    Index open_rim = 0;
    result.passage =
        parallel_collect<ZoneCell>(std::ssize(near_), [&](Index i, std::vector<ZoneCell>& found) {
          const std::optional<Passage> passage =
              voxels_.is_air(near_[i]) ? passage_at(near_[i]) : std::nullopt;
          if (!passage) return;
          const auto [gates, is_rim] = look_round(near_[i], *passage);
#pragma omp atomic
          open_rim += is_rim ? 1 : 0;
          if (passage->cover > 0 || passage->is_in_middle()) found.push_back({near_[i], *passage, gates});
        });
    std::vector<double> shares;
    bool has_gates = false;
    for (const ZoneCell& each : result.passage) {
      if (!block_.own.holds(each.cell)) continue;
      shares.push_back(each.passage.share);
      result.thickness = std::max(result.thickness, each.passage.thickness);
      has_gates = has_gates || each.gates != 0;
    }
    if (!block_.ranks.any(has_gates)) return std::nullopt;
    result.area = exact_totals(shares, block_.ranks).net;
    result.thickness = block_.ranks.greatest(result.thickness);
    // A free rim is about four times the root of the area long.
    result.is_ducted = static_cast<double>(block_.ranks.sum(open_rim)) < std::sqrt(result.area);
    if (result.is_ducted && zone_.porous)
      result.area_ratio = result.area / (result.area + area_between_cells());
    return result;
  }

 private:
  Vec3 centre(const Cell& cell) const { return setup_.domain.centre(block_.to_whole(cell)); }
  std::optional<Passage> passage_at(const Cell& cell) const { return crossings_.at(centre(cell)); }

  /// A cell's gates, and whether the zone's middle ends beside it in the open air.
  std::pair<std::uint8_t, bool> look_round(const Cell& cell, const Passage& own) const {
    std::uint8_t gates = 0;
    bool is_rim = false;
    for (int face = 0; face < face_count && block_.own.holds(cell) && own.is_in_middle(); ++face) {
      const int direction = outward(face);
      const Arrival next = block_.grid.follow(cell, direction);
      if (next.direction != direction || !voxels_.is_open(cell, direction)) continue;
      const std::optional<Passage> other = passage_at(next.cell);
      is_rim = is_rim || (!other && own.level >= -0.5 && own.level < 0.5);
      if (other && other->is_in_middle() && (other->level < 0) != (own.level < 0) &&
          (dot(link_vector(direction), own.axis + other->axis) > 0) == (own.level < 0)) {
        gates |= 1U << face;
      }
    }
    return {gates, is_rim};
  }

  bool is_at_part(const Cell& cell) const {
    if (voxels_.is_air(cell)) return voxels_.cuts.directions_at(block_.grid.offset(cell)) != 0;
    for (int i = 0; i < direction_count; ++i) {
      if (voxels_.is_air(block_.grid.follow(cell, i).cell)) return true;
    }
    return false;
  }

  /// What whole cells miss of the zone's area along the parts that bound it.
  double area_between_cells() const {
    constexpr int points = 61;
    const auto missed = parallel_collect<double>(std::ssize(near_), [&](Index i, std::vector<double>& found) {
      const Cell& cell = near_[i];
      if (!block_.own.holds(cell) || !is_at_part(cell)) return;
      double sum = voxels_.is_air(cell) ? -points * passage_at(cell).value_or(Passage{}).share : 0;
      for (int n = 0; n < points; ++n) {
        const Vec3 shift = (1.0 / points) * to_vec3({n, n * 23 % points, n * 41 % points}) -
                           (0.5 - 0.5 / points) * Vec3{1, 1, 1};
        const Vec3 point = centre(cell) + setup_.domain.cell_size * shift;
        const double share = crossings_.at(point).value_or(Passage{}).share;
        if (share > 0 && !visible_air(setup_, voxels_, point).empty()) sum += share;
      }
      found.push_back(sum / points);
    });
    return exact_totals(missed, block_.ranks).net;
  }

  const Setup& setup_;
  const Voxels& voxels_;
  const Block& block_;
  const Zone& zone_;
  Crossings crossings_;
  std::vector<Cell> near_;
};

/// Without an axis of its own, it takes the thinnest way that the air cannot go round, or else the thinnest.
ZoneCells place_passage(const Setup& setup, const Voxels& voxels, const Zone& zone) {
  std::optional<ZoneCells> best;
  for (const Line& axis : zone.axis ? std::vector{*zone.axis} : ways_through(zone.shape)) {
    std::optional<ZoneCells> placed = ZonePlacer(setup, voxels, zone, axis).place();
    if (placed && (!best || placed->is_ducted)) best = std::move(placed);
    if (best && best->is_ducted) break;
  }
  if (best) return std::move(*best);
  throw SetupError("zones." + zone.name,
                   "no air can pass through this zone: it lies outside the air or flat on a wall, or is "
                   "narrower than a cell. Move or widen it.");
}

/// A shape that holds no cell's centre acts on the cells that it touches.
std::vector<Cell> source_cells(const Setup& setup, const Voxels& voxels, const Zone& zone) {
  const Surface shape(zone.shape, Holes::close);
  for (const double reach : {usual_reach(shape), 0.5 + 1e-6, 0.87}) {
    std::vector<Cell> cells = air_cells_in(setup.domain, voxels, shape, reach);
    if (voxels.block.ranks.any(!cells.empty())) return cells;
  }
  throw SetupError(
      "zones." + zone.name,
      "there is no air in this zone: it lies inside a solid or outside the domain. Move it; or, to heat "
      "a part, give a wall on it a `power`.");
}

}  // namespace

std::vector<ZoneCells> place_zones(const Setup& setup, const Voxels& voxels) {
  std::vector<ZoneCells> all;
  for (const Zone& zone : setup.zones) {
    ZoneCells& cells = all.emplace_back();
    if (zone.fan || zone.porous || !zone.removes.empty()) cells = place_passage(setup, voxels, zone);
    if (!zone.sources.empty()) cells.volume = source_cells(setup, voxels, zone);
    if (zone.porous && zone.porous->is_per_metre && cells.thickness == 0) {
      throw SetupError(
          "zones." + zone.name + ".porous",
          "these coefficients are for each metre, and the zone has no thickness. Give it its true "
          "one, however small, or use a `curve`.");
    }
  }
  return all;
}

}  // namespace lbm
