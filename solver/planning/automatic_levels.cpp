#include "solver/planning/automatic_levels.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "solver/base/diagnostics.hpp"
#include "solver/base/parallel.hpp"
#include "solver/planning/features.hpp"
#include "solver/planning/flow_paths.hpp"
#include "solver/planning/tagging.hpp"

namespace lbm {

namespace {

constexpr double cells_across_vent = 12;
/// Of wakes and jets, over their usual size. A count of cells is spent within this range.
constexpr Range extents{0.5, 4};

/// A body in a stream lies whole in the finest level, since a wall that crosses an interface has a step
/// there. Elsewhere the cells follow each feature's own size, and the finest go to those that need them most.
class AutomaticLevels {
 public:
  AutomaticLevels(const Setup& setup, const Geometry& geometry, const Tags& given, const Ranks& ranks)
      : setup_(setup),
        geometry_(geometry),
        given_(given),
        ranks_(ranks),
        vents_(find_vents(setup, geometry)) {
    for (int part = 0; part < std::ssize(setup.parts); ++part) {
      if (is_body(setup, part)) bodies_.push_back({part, ""});
      if (!is_body(setup, part))
        features_ =
            joined<Feature>({features_, find_features(setup, geometry, part, setup.domain.cell_size)});
    }
    for (const Feature& feature : features_)
      deepest_need_ = std::max(deepest_need_, level_for(feature.cell_size));
    for (const Vent& vent : vents_)
      deepest_need_ = std::max(deepest_need_, level_for(vent.width / cells_across_vent));
  }

  bool has_nothing_to_refine() const { return bodies_.empty() && features_.empty() && vents_.empty(); }

  /// A lower bound, which costs nothing.
  double least_cells(int finest) const {
    return bodies_.empty() ? 0 : usual_band_cells / 2.0 * surface_cells(setup_, band(finest));
  }

  std::vector<CellSet> place(int finest, double extent) {
    if (!fixed_tags_.contains(finest)) fixed_tags_[finest] = tags_at_surfaces(finest);
    Tags tags = fixed_tags_[finest];
    const auto add = [&](const std::vector<Refinement>& refinements) {
      for (const Refinement& each : refinements) add_tags(tags, each.level, tag(each));
    };
    for (const PartPlace& body : bodies_) add(wake_of(setup_, body.part, finest, extent));
    for (const Vent& vent : vents_) {
      if (const int level = level_of(vent.width / cells_across_vent, finest); level > 0)
        add(surroundings_of(setup_, vent, level, extent));
    }
    return nest_levels(setup_, geometry_, std::move(tags), ranks_);
  }

 private:
  int level_for(double cell_size) const {
    return static_cast<int>(
        std::clamp(std::round(std::log2(setup_.domain.cell_size / cell_size)), -20.0, 20.0));
  }
  int level_of(double cell_size, int finest) const {
    return std::min(finest,
                    level_for(cell_size) + (bodies_.empty() ? std::max(0, finest - deepest_need_) : 0));
  }
  Refinement band(int level) const {
    return {"auto", level, usual_band_cells * setup_.domain.lattice(level).cell_size, {}, {}, bodies_};
  }
  CellSet tag(const Refinement& refinement) const {
    return tag_cells(setup_, geometry_, refinement, setup_.domain.bounds(), ranks_);
  }

  Tags tags_at_surfaces(int finest) const {
    Tags tags = given_;
    if (!bodies_.empty()) add_tags(tags, finest, tag(band(finest)));
    std::vector<std::vector<RowRun>> runs(finest + 1);
    for (const Feature& feature : features_) {
      // What is far thinner than the finest cell is a contact or a seam.
      const int level = level_of(feature.cell_size, finest);
      if (level > 0 && (feature.radius == 0 || level_for(feature.cell_size) <= finest + 3))
        add_cells_along(feature, level, runs[level]);
    }
    for (int level = 1; level <= finest; ++level)
      add_tags(tags, level, CellSet(std::move(runs[level])).grown(setup_.grid(level - 1), 2));
    return tags;
  }

  void add_cells_along(const Feature& feature, int level, std::vector<RowRun>& runs) const {
    const Lattice lattice = setup_.domain.lattice(level - 1);
    const Bounds inside = lattice.bounds().grown(lattice.cell_size);
    const Vec3 way = feature.line.to - feature.line.from;
    const auto steps =
        static_cast<Index>(std::min(1e7, length(way) / std::max(lattice.cell_size, feature.radius))) + 1;
    for (Index step = 0; step <= steps; ++step) {
      const Vec3 point = feature.line.from + static_cast<double>(step) / static_cast<double>(steps) * way;
      if (!inside.contains(point)) continue;
      const CellSet cells(lattice.nearest_cells(Bounds{point, point}.grown(feature.radius)));
      runs.insert(runs.end(), cells.runs().begin(), cells.runs().end());
    }
  }

  const Setup& setup_;
  const Geometry& geometry_;
  const Tags& given_;
  const Ranks& ranks_;
  std::vector<Vent> vents_;
  std::vector<PartPlace> bodies_;
  std::vector<Feature> features_;
  int deepest_need_ = std::numeric_limits<int>::min() / 2;
  /// By the finest level: those that no extent changes.
  std::map<int, Tags> fixed_tags_;
};

int deepest_level(const Domain& domain) {
  int level = 0;
  while (level < finest_possible_level &&
         Index{std::ranges::max(domain.cells)} << (level + 1) <= most_refined_cells_per_side)
    ++level;
  return level;
}

}  // namespace

std::vector<CellSet> place_levels_automatically(const Setup& setup, const Geometry& geometry,
                                                const Tags& given, const Ranks& ranks) {
  const auto [deepest, most_cells] = setup.automatic_refinement.value_or(AutomaticRefinement{});
  AutomaticLevels levels(setup, geometry, given, ranks);
  std::vector<CellSet> best = nest_levels(setup, geometry, given, ranks);
  if (levels.has_nothing_to_refine() || deepest == 0) return best;
  if (!most_cells) return levels.place(deepest.value_or(1), 1);

  const auto count = [&](const std::vector<CellSet>& covered) {
    return estimate_active_cells(setup, geometry, covered);
  };
  if (count(best) > *most_cells) {
    throw SetupError("refine.auto.cells", fmt::format("the grid has about {:.3g} cells of air without it. "
                                                      "Allow more, or take a larger `domain.cell_size`.",
                                                      count(best)));
  }
  const auto fits = [&, most_cells = *most_cells](int finest, double extent) {
    // The estimate is good to a per cent or two.
    constexpr double usable = 0.98;
    if (levels.least_cells(finest) > most_cells) return false;
    std::vector<CellSet> covered = levels.place(finest, extent);
    if (count(covered) > usable * most_cells) return false;
    best = std::move(covered);
    return true;
  };
  int finest = 0;
  while (finest < deepest.value_or(deepest_level(setup.domain)) && fits(finest + 1, extents.lowest)) ++finest;
  Range range = extents;
  for (int halving = 0; halving < 6 && finest > 0; ++halving) {
    const double extent = std::sqrt(range.lowest * range.highest);
    (fits(finest, extent) ? range.lowest : range.highest) = extent;
  }
  return best;
}

double estimate_active_cells(const Setup& setup, const Geometry& geometry,
                             const std::vector<CellSet>& covered) {
  constexpr Index samples = 8192;
  double total = 0;
  for (int level = 0; level <= std::ssize(covered); ++level) {
    const Lattice lattice = setup.domain.lattice(level);
    CellSet cells = level == 0 ? setup.region(0) : covered[level - 1].children(setup.domain.ratio());
    if (level < std::ssize(covered)) cells = cells.without(covered[level]);
    const Index count = cells.count();
    // An irregular stride, which no row's length lines up with.
    const double stride = std::max(1.0, static_cast<double>(count) / samples * 1.0137);
    std::vector<Vec3> points;
    double next = 0;
    for (const RowRun& run : cells.runs()) {
      for (; next < run.count(); next += stride)
        points.push_back(lattice.centre(run.first() + Cell{static_cast<int>(next), 0, 0}));
      next -= run.count();
    }
    const auto air = parallel_collect<char>(std::ssize(points), [&](Index i, std::vector<char>& found) {
      if (!is_in_solid(setup, geometry, points[i])) found.push_back(1);
    });
    if (count > 0)
      total +=
          static_cast<double>(count) * static_cast<double>(air.size()) / static_cast<double>(points.size());
  }
  return total;
}

}  // namespace lbm
