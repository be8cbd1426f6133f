#include "solver/geometry/air.hpp"

#include <fmt/core.h>

#include "solver/face_cells.hpp"
#include "solver/geometry/disjoint_sets.hpp"
#include "solver/geometry/region_borders.hpp"
#include "solver/geometry/sight.hpp"
#include "solver/parallel.hpp"
#include "solver/text.hpp"

namespace lbm {
namespace {

/// The stages of filling one block's regions. Each leaves all ranks with the same verdicts.
class Filler {
 public:
  Filler(const Setup& setup, const Block& block, const Cuts& cuts, const Regions& regions)
      : setup_(setup),
        block_(block),
        cuts_(cuts),
        regions_(regions),
        borders_(block, regions),
        fillings_(regions.count()) {}

  std::vector<Filling> fill(const std::vector<Shells>& shells) {
    exclude_lone_cells();
    exclude_enclosed(shells);
    number_bodies();
    exclude_unreached();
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

  void exclude_enclosed(const std::vector<Shells>& shells) {
    std::vector<Index> enclosing(regions_.count(), no_part);
    for (int part = 0; part < std::ssize(shells); ++part) {
      for (const Shell& shell : shells[part].closed) {
        if (setup_.domain.air_at && shell.encloses(*setup_.domain.air_at)) continue;
        parallel_for(regions_.count(), [&](Index region) {
          if (!fillings_[region].is_air || enclosing[region] != no_part) return;
          if (shell.encloses(setup_.domain.centre(block_.to_whole(regions_.first_cell(region)))))
            enclosing[region] = part;
        });
      }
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

  void exclude_unreached() {
    std::vector<Index> is_unreached(regions_.count(), 1);
    const auto reach = [&](const Cell& cell) {
      is_unreached[representatives_[regions_.region_at(cell)]] = 0;
    };
    const std::optional<Vec3>& air_at = setup_.domain.air_at;
    if (air_at && block_.own_in_whole().holds(setup_.domain.nearest_cell(*air_at)))
      reach(air_cell_at(*air_at));
    bool has_inlet = false;
    for (int face = 0; face < face_count && !air_at; ++face) {
      const BoundaryCondition* boundary = setup_.boundary_at(face);
      if (boundary == nullptr || boundary->type != BoundaryType::inlet) continue;
      has_inlet = true;
      for_cells_at_face(block_, face, [&](const Cell& cell) {
        if (!is_cut(cell, outward(face))) reach(cell);
      });
    }
    if (!air_at && !has_inlet) return;
    borders_.spread_least(is_unreached, representatives_);
    for (Index region = 0; region < regions_.count(); ++region) {
      if (is_unreached[representatives_[region]] != 0) fillings_[region].is_air = false;
    }
  }

  Cell air_cell_at(const Vec3& point) const {
    const auto neighbours = visible_neighbours(setup_, block_, cuts_, point, [&](const Cell& cell) {
      return fillings_[regions_.region_at(cell)].is_air;
    });
    if (neighbours.empty()) {
      throw SetupError("domain.air_at",
                       fmt::format("{} lies in a space narrower than a cell. Move it into the "
                                   "open air, or take smaller cells.",
                                   point_text(point)));
    }
    const auto is_farther = [](const Neighbour& a, const Neighbour& b) { return a.weight < b.weight; };
    return std::max_element(neighbours.begin(), neighbours.end(), is_farther)->cell;
  }

  const Setup& setup_;
  const Block& block_;
  const Cuts& cuts_;
  const Regions& regions_;
  RegionBorders borders_;
  std::vector<Filling> fillings_;
  /// For each region, the first in this block that is of the same body.
  std::vector<Index> representatives_;
};

}  // namespace

std::vector<Filling> fill_regions(const Setup& setup, const Block& block, const std::vector<Shells>& shells,
                                  const Cuts& cuts, const Regions& regions) {
  return Filler(setup, block, cuts, regions).fill(shells);
}

}  // namespace lbm
