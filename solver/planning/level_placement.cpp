#include "solver/planning/level_placement.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "solver/base/diagnostics.hpp"
#include "solver/base/text.hpp"
#include "solver/geometry/swept_body.hpp"
#include "solver/planning/automatic_levels.hpp"
#include "solver/planning/flow_paths.hpp"
#include "solver/planning/tagging.hpp"

namespace lbm {

namespace {

/// With the bands that `auto` lays round bodies, as far as no count of cells limits them.
std::vector<Refinement> foreseeable_refinements(const Setup& setup) {
  std::vector<Refinement> all = setup.refinements;
  const auto [level, most_cells] = setup.automatic_refinement.value_or(AutomaticRefinement{});
  for (int part = 0; part < std::ssize(setup.parts) && level > 0 && !most_cells; ++part) {
    if (!is_body(setup, part)) continue;
    all.push_back({.name = "auto", .level = level.value_or(0), .parts = {{part, ""}}});
    for (const Refinement& box : wake_of(setup, part, level.value_or(0), 1)) all.push_back(box);
  }
  return all;
}

double box_volume(const Bounds& box) {
  return box.is_empty() ? 0 : box.size()[0] * box.size()[1] * box.size()[2];
}

double rough_cells(const Setup& setup, const Refinement& refinement) {
  const Lattice lattice = setup.domain.lattice(refinement.level);
  const double band = std::max<double>(usual_band_cells, refinement.distance / lattice.cell_size) *
                      surface_cells(setup, refinement);
  // Round what is small, a distance makes a ball.
  double filled = 1;
  for (const double side : lattice.size()) filled *= std::min(refinement.distance, side);
  if (refinement.shape) {
    filled += std::min(box_volume(refinement.shape->bounds().overlap(lattice.bounds())),
                       Surface(*refinement.shape, Holes::close).volume());
  }
  return std::min(band + filled / lattice.volume(), box_volume(lattice.bounds()) / lattice.volume());
}

/// A count with a finest cell is only a limit.
double rough_automatic_cells(const Setup& setup) {
  const auto [level, most_cells] = setup.automatic_refinement.value_or(AutomaticRefinement{});
  return level ? 0 : most_cells.value_or(0);
}

}  // namespace

void refuse_count(double cells, const std::string& what) {
  throw ResourceError(
      fmt::format("{} would take some {:.2g} cells, far more than the memory holds. Check the units of "
                  "`refine`, or take larger cells there.",
                  what, two_digits_down(cells)));
}

void place_levels(Setup& setup, const Geometry& resting, const Device& device, const Ranks& ranks) {
  if (!setup.asks_for_levels()) return;
  std::optional<Geometry> whole;
  const Geometry& geometry =
      spinning_groups(setup).empty() ? resting : whole.emplace(setup, Geometry::TurningParts::standing);
  constexpr double least_bytes_per_cell = 112;
  const double room = ranks.greatest(static_cast<double>(device.free_bytes())) / device.sharing().device *
                      ranks.count() / least_bytes_per_cell;
  for (const Refinement& refinement : foreseeable_refinements(setup)) {
    if (surface_cells(setup, refinement) > room || rough_cells(setup, refinement) > 10 * room)
      refuse_count(rough_cells(setup, refinement), "refine." + refinement.name);
  }
  if (rough_automatic_cells(setup) > 10 * room) refuse_count(rough_automatic_cells(setup), "refine.auto");

  Tags tags;
  for (const Refinement& refinement : setup.refinements) {
    if (refinement.level == 0) continue;
    const CellSet cells = tag_cells(setup, geometry, refinement, setup.domain.bounds(), ranks);
    if (cells.empty())
      throw SetupError("refine." + refinement.name,
                       "this lies outside the domain. Move it, check its `unit`, or remove it.");
    add_tags(tags, refinement.level, cells);
  }
  std::vector<CellSet> covered = setup.automatic_refinement
                                     ? place_levels_automatically(setup, geometry, tags, ranks)
                                     : nest_levels(setup, geometry, std::move(tags), ranks);
  if (const double cells = estimate_active_cells(setup, geometry, covered); cells > 10 * room)
    refuse_count(cells, "The levels");
  setup.keep_levels(std::move(covered));
}

double rough_refined_cells(const Setup& setup) {
  double cells = 0;
  for (const Refinement& refinement : foreseeable_refinements(setup)) cells += rough_cells(setup, refinement);
  if (const auto& automatic = setup.automatic_refinement; automatic && automatic->most_cells) {
    const Lattice finest = setup.domain.lattice(automatic->finest_level.value_or(finest_possible_level));
    cells += std::min(*automatic->most_cells, box_volume(finest.bounds()) / finest.volume());
  }
  return cells;
}

}  // namespace lbm
