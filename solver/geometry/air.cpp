#include "solver/geometry/air.hpp"

#include <fmt/core.h>

#include "solver/face_cells.hpp"
#include "solver/geometry/disjoint_sets.hpp"
#include "solver/geometry/region_borders.hpp"
#include "solver/geometry/sight.hpp"
#include "solver/parallel.hpp"

namespace lbm {
namespace {

/// The stages of filling one block's regions. Each leaves all ranks with the same verdicts.
class Filler {
 public:
  Filler(const Setup& setup, const Block& block, const std::vector<Surface>& surfaces, const Cuts& cuts,
         const Regions& regions)
      : setup_(setup),
        block_(block),
        surfaces_(surfaces),
        cuts_(cuts),
        regions_(regions),
        borders_(block, regions),
        fillings_(regions.count()) {}

  std::vector<Filling> fill(const Patches& patches) {
    exclude_lone_cells();
    exclude_enclosed();
    number_bodies();
    exclude_unreached(patches);
    return std::move(fillings_);
  }

 private:
  static constexpr Index no_part = std::numeric_limits<int>::max();

  bool is_cut(const Cell& cell, int direction) const {
    return contains(cuts_.directions_at(block_.grid.offset(cell)), direction);
  }

  /// A lone cell has its centre on a surface or in a crack.
  void exclude_lone_cells() {
    std::vector<Index> parts(regions_.count(), no_part);
    for (const Cut& cut : cuts_.all()) {
      Index& part = parts[regions_.region_at(block_.grid.cell_at(cut.offset))];
      part = std::min<Index>(part, cut.part);
    }
    std::vector<Index> is_lone(regions_.count());
    for (Index region = 0; region < regions_.count(); ++region) {
      is_lone[region] = parts[region] != no_part && regions_.cell_count(region) == 1 ? 1 : 0;
    }
    borders_.spread_least(parts);
    borders_.spread_least(is_lone);
    for (Index region = 0; region < regions_.count(); ++region) {
      fillings_[region] = {is_lone[region] == 0,
                           parts[region] == no_part ? 0 : static_cast<int>(parts[region])};
    }
  }

  void exclude_enclosed() {
    std::vector<Index> enclosing(regions_.count(), no_part);
    is_outside_.resize(regions_.count());
    for (int part = 0; part < std::ssize(surfaces_); ++part) {
      const std::optional<Vec3>& air_at = setup_.domain.air_at;
      const std::vector<int> hollow = air_at ? surfaces_[part].bodies_round(*air_at) : std::vector<int>{};
      parallel_for(regions_.count(), [&](Index region) {
        if (!fillings_[region].is_air || enclosing[region] != no_part) return;
        const Vec3 point = setup_.domain.centre(block_.to_whole(regions_.first_cell(region)));
        const std::vector<int> bodies = surfaces_[part].bodies_round(point);
        if (!std::includes(hollow.begin(), hollow.end(), bodies.begin(), bodies.end()))
          enclosing[region] = part;
        if (bodies != hollow) is_outside_[region] = 1;
      });
    }
    borders_.spread_least(enclosing);
    for (Index region = 0; region < regions_.count(); ++region) {
      if (enclosing[region] != no_part) fillings_[region] = {false, static_cast<int>(enclosing[region])};
    }
  }

  /// Joins the air across periodic faces.
  void number_bodies() {
    DisjointSets sets(regions_.count());
    for (int face = 0; face < face_count; ++face) {
      if (block_.whole.sides[face] != Side::periodic) continue;
      for_cells_at_face(block_, face, [&](const Cell& cell) {
        if (is_cut(cell, outward(face))) return;
        const Index here = regions_.region_at(cell);
        const Index there = regions_.region_at(block_.grid.follow(cell, outward(face)).cell);
        if (fillings_[here].is_air && fillings_[there].is_air) sets.join(here, there);
      });
    }
    std::vector<Index> first_cells(regions_.count(), std::numeric_limits<Index>::max());
    for (Index region = 0; region < regions_.count(); ++region) {
      Index& first = first_cells[representatives_.emplace_back(sets.find(region))];
      first = std::min(first, block_.whole.box().number(block_.to_whole(regions_.first_cell(region))));
    }
    borders_.spread_least(first_cells, representatives_);
    for (Index region = 0; region < regions_.count(); ++region) {
      fillings_[region].body = first_cells[representatives_[region]];
    }
  }

  void exclude_unreached(const Patches& patches) {
    std::vector<Index> is_unreached(regions_.count(), 1);
    const auto reach = [&](const Cell& cell) {
      is_unreached[representatives_[regions_.region_at(cell)]] = 0;
    };
    const std::optional<Vec3>& air_at = setup_.domain.air_at;
    if (air_at && block_.own_in_whole().holds(setup_.domain.nearest_cell(*air_at)))
      reach(air_cell_at(*air_at));
    if (!air_at && std::none_of(setup_.boundaries.begin(), setup_.boundaries.end(), lets_air_in)) return;
    if (!air_at) find_entries(patches, reach);
    borders_.spread_least(is_unreached, representatives_);
    for (Index region = 0; region < regions_.count(); ++region) {
      Filling& filling = fillings_[region];
      if (is_unreached[representatives_[region]] == 0) continue;
      filling.is_pocket = filling.is_air && is_outside_[region] == 0;
      filling.is_air = false;
    }
  }

  void find_entries(const Patches& patches, const std::function<void(const Cell&)>& reach) const {
    const auto try_hit = [&](const Cell& cell, const Hit& hit) {
      const int boundary = patches[patches.patch_at(hit)].boundary;
      if (boundary != Patches::no_boundary && lets_air_in(setup_.boundaries[boundary])) reach(cell);
    };
    for (int face = 0; face < face_count; ++face) {
      if (!patches.is_claimed(face)) continue;
      for_cells_at_face(block_, face, [&](const Cell& cell) {
        if (!is_cut(cell, outward(face)))
          try_hit(cell, patches.hit_at_face(block_, cell, outward(face), face));
      });
    }
    for (const Cut& cut : cuts_.all()) {
      if (moving_axes(cut.direction) != 1 || !patches.is_claimed(surface_of_part(cut.part))) continue;
      const Cell cell = block_.grid.cell_at(cut.offset);
      if (block_.own.holds(cell) && fillings_[regions_.region_at(cell)].is_air)
        try_hit(cell, patches.hit_of(block_, cut));
    }
  }

  Cell air_cell_at(const Vec3& point) const {
    const auto neighbours =
        visible_neighbours(setup_.domain, block_, surfaces_, point,
                           [&](const Cell& cell) { return fillings_[regions_.region_at(cell)].is_air; });
    if (neighbours.empty()) {
      throw SetupError("domain.air_at",
                       fmt::format("{} lies in a space narrower than a cell. Move it into the "
                                   "open air, or take smaller cells.",
                                   setup_.domain.place_text(point)));
    }
    const auto is_farther = [](const Neighbour& a, const Neighbour& b) { return a.weight < b.weight; };
    return std::max_element(neighbours.begin(), neighbours.end(), is_farther)->cell;
  }

  const Setup& setup_;
  const Block& block_;
  const std::vector<Surface>& surfaces_;
  const Cuts& cuts_;
  const Regions& regions_;
  RegionBorders borders_;
  std::vector<Filling> fillings_;
  /// For each region, whether it lies outside a body that holds the air.
  std::vector<char> is_outside_;
  /// For each region, the first in this block that is of the same body.
  std::vector<Index> representatives_;
};

}  // namespace

std::vector<Filling> fill_regions(const Setup& setup, const Block& block,
                                  const std::vector<Surface>& surfaces, const Patches& patches,
                                  const Cuts& cuts, const Regions& regions) {
  return Filler(setup, block, surfaces, cuts, regions).fill(patches);
}

}  // namespace lbm
