#include "solver/planning/passages.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "solver/base/parallel.hpp"
#include "solver/base/text.hpp"
#include "solver/geometry/sampling.hpp"
#include "solver/planning/features.hpp"

namespace lbm {
namespace {

/// Gaps of about this width, which leave so much of the cells in some bounds open.
[[noreturn]] void refuse_gaps(const Setup& setup, const std::string& fault, const Bounds& bounds,
                              double width, double open_share) {
  constexpr double cells_across = 6;
  const Bounds box = setup.domain.frame.bounds_to_map(bounds);
  throw SetupError(
      "domain.cell_size",
      fmt::format(
          "gaps of about {:.2g} m near {} {}. Give them smaller cells, with `refine: {{gaps: {{box: {{min: "
          "[{:.8g}], max: [{:.8g}]}}, cell_size: {:.2g}}}}}`. Or leave whole cells open there, and fill them "
          "with a "
          "zone of `porous: {{open_area: {:.0f} %}}`.",
          width, setup.domain.place_text(bounds.centre()), fault, fmt::join(box.min, ", "),
          fmt::join(box.max, ", "), two_digits_down(width / cells_across), std::max(1.0, 100 * open_share)));
}

/// Collective. For the lower and the upper half of each layer across an axis: how many of a level's cells are
/// open towards that side.
std::vector<std::array<Index, 2>> open_half_layers(const Voxels& voxels, int axis) {
  const Block& block = voxels.block;
  std::vector<std::array<Index, 2>> open(block.whole.cells[axis]);
  voxels.active.for_runs_in(block.own, [&](Cell cell, int count) {
    for (int i = 0; i < count; ++i, ++cell[0]) {
      for (Index& half : open[block.origin[axis] + cell[axis]]) ++half;
    }
  });
  for (const Cut& cut : voxels.cuts.all()) {
    if ((cut.direction == along(axis, 1) || cut.direction == along(axis, -1)) && voxels.is_stepped(cut))
      --open[block.origin[axis] + block.grid.cell_at(cut.offset)[axis]]
            [cut.direction == along(axis, 1) ? 1 : 0];
  }
  block.ranks.add_up(std::span(open));
  return open;
}

/// In sides of the coarsest cells, the least open area of any plane across an axis; and its place in metres.
/// Plane i lies between the layers i and i + 1.
std::pair<double, double> narrowest_section(const VoxelLevels& levels, int axis, int begin, int end) {
  // By half layers of the finest level.
  const int finest = levels.back().level();
  std::vector<double> areas(static_cast<std::size_t>(2 * (end - begin)) << finest);
  for (const Voxels& voxels : levels) {
    const std::vector<std::array<Index, 2>> open = open_half_layers(voxels, axis);
    for (Index i = 0; i < std::ssize(areas); ++i) {
      const Index half = (i + (Index{2 * begin + 1} << finest)) >> (finest - voxels.level());
      areas[i] += static_cast<double>(open[half / 2][half % 2]) * voxels.block.lattice.area_share();
    }
  }
  const auto least = std::ranges::min_element(areas);
  const double half_layers =
      static_cast<double>(least - areas.begin()) + 0.5 + std::ldexp(2 * begin + 1, finest);
  return {*least,
          levels.front().block.lattice.min[axis] + half_layers * levels.back().block.lattice.cell_size / 2};
}

/// Collective. Compares a section's open cells with the lines that could pass between the same two layers.
void check_section(const Setup& setup, const VoxelLevels& levels, int axis, double cells, double position) {
  const Geometry& geometry = *levels.front().geometry;
  constexpr Index samples = 1 << 16;
  const Bounds domain = setup.domain.bounds();
  struct Gap {
    Vec3 point;
    double distance;
  };
  const auto own_gaps = parallel_collect<Gap>(samples, [&](Index n, std::vector<Gap>& found) {
    Vec3 point = even_point_in(domain, n);
    point[axis] = position;
    const Voxels& voxels = levels[setup.level_at(point)];
    const Lattice& lattice = voxels.block.lattice;
    const Cell cell = lattice.nearest_cell(point) - voxels.block.origin;
    if (!voxels.block.own.holds(cell)) return;
    point[axis] = lattice.centre(lattice.nearest_cell(point))[axis];
    const Vec3 way = lattice.cell_size * link_vector(along(axis, position > point[axis] ? 1 : -1));
    if (is_in_solid(setup, geometry, point) || geometry.first_wall(point, way)) return;
    // Nor do lines count that lie in a hollow part, or under terrain.
    if (!voxels.is_air(cell) && !geometry.first_wall(point, voxels.block.centre(cell) - point)) return;
    point[axis] = position;
    const std::optional<SurfacePoint> wall =
        geometry.surfaces.nearest(point, 4 * lattice.cell_size, [](const SurfacePoint&) { return true; });
    found.push_back({point, wall ? wall->distance : 4 * lattice.cell_size});
  });
  const std::vector<Gap> gaps = levels.front().block.ranks.gather<Gap>(own_gaps);
  const double open_share = static_cast<double>(gaps.size()) / samples;
  const double true_cells = open_share * setup.domain.cell_count() / setup.domain.cells[axis];
  constexpr Index fewest_samples = 200;
  if (std::ssize(gaps) < fewest_samples || std::abs(cells - true_cells) <= 0.25 * true_cells) return;
  Bounds bounds;
  double width = 0;
  for (const auto& [point, distance] : gaps) {
    bounds.take_in(point);
    // A slot is four times as wide as its air is far from a wall, on average.
    width += 4 * distance / static_cast<double>(gaps.size());
  }
  refuse_gaps(setup,
              fmt::format("carry all of the air, and the cells give them {:.0f}% of their area",
                          100 * cells / true_cells),
              bounds.grown(std::max(width, setup.domain.cell_size)), width, open_share);
}

/// Lines that pass beside a cut link along an axis.
struct Bypass {
  Vec3 start, way;
  /// How many cells the first of them goes, and the share of the cell's side that they stand for.
  int length;
  double share;
  Index region;
};

constexpr int longest_bypass = 6;

std::vector<Bypass> find_bypasses(const Domain& domain, const Voxels& voxels) {
  // The domain grew to whole cells, so parts that were drawn up to its upper faces may stop short of them.
  Bounds drawn = domain.bounds();
  drawn.max = drawn.max - domain.cell_size / 2 * to_vec3(domain.lattice().spans);
  constexpr int samples = 34;
  const std::span<const Cut> cuts = voxels.cuts.all();
  const double cell_size = voxels.block.lattice.cell_size;
  return parallel_collect<Bypass>(std::ssize(cuts), [&](Index i, std::vector<Bypass>& found) {
    if (moving_axes(cuts[i].direction) != 1 || !voxels.is_stepped(cuts[i])) return;
    const Cell cell = voxels.block.grid.cell_at(cuts[i].offset);
    const Vec3 centre = voxels.block.centre(cell);
    Bypass bypass{
        {}, cell_size * link_vector(cuts[i].direction), 0, 0, voxels.region_type_at(cell).fluid_region};
    const auto [first, second] = axes_in_plane(dominant_axis(bypass.way));
    for (int n = 0; n < samples; ++n) {
      // Fibonacci's lattice, which has a point on each of so many lines along either side.
      Vec3 aside{};
      aside[first] = cell_size * ((n + 0.5) / samples - 0.5);
      aside[second] = cell_size * ((n * 21 % samples + 0.5) / samples - 0.5);
      if (centre[first] + aside[first] > drawn.max[first] ||
          centre[second] + aside[second] > drawn.max[second])
        continue;
      const double free = voxels.geometry->first_wall(centre + aside, bypass.way, longest_bypass)
                              .value_or(MetWall{longest_bypass})
                              .share;
      if (free < 1 || voxels.geometry->first_wall(centre, aside)) continue;
      if (static_cast<int>(free) > bypass.length)
        bypass = {centre + aside, bypass.way, static_cast<int>(free), bypass.share, bypass.region};
      bypass.share += 1.0 / samples;
    }
    if (bypass.share > 0) found.push_back(bypass);
  });
}

/// Whether a bypass leads to other air, in this rank's cells.
bool leads_elsewhere(const Setup& setup, const VoxelLevels& levels, const Bypass& bypass,
                     bool counts_pockets) {
  for (int length = 1; length <= bypass.length; ++length) {
    const Vec3 point = bypass.start + length * bypass.way;
    if (!setup.domain.bounds().contains(point)) break;
    const Voxels& voxels = levels[setup.level_at(point)];
    const Cell cell = voxels.block.lattice.nearest_cell(point) - voxels.block.origin;
    if (!voxels.block.own.holds(cell) ||
        voxels.geometry->first_wall(point, voxels.block.centre(cell) - point))
      continue;
    const RegionType& type = voxels.region_type_at(cell);
    if (type.is_air ? type.fluid_region > bypass.region : counts_pockets && type.is_pocket) return true;
  }
  return false;
}

}  // namespace

double blockage(const Setup& setup, const Forcing& forcing) {
  double most = 0;
  for (const BoundaryValues& inlet : forcing.boundary_values) {
    const BoundaryCondition& boundary = inlet.boundary();
    if (inlet.role() != Role::velocity || boundary.faces.size() != 1 || !boundary.parts.empty() ||
        boundary.within || setup.domain.air_at || setup.parts.empty())
      continue;
    const int face = boundary.faces.front();
    const int axis = face_axis(face);
    // Only up to the first outlet does all the air pass.
    int begin = 0;
    int end = setup.domain.cells[axis] - 1;
    for (const BoundaryValues& other : forcing.boundary_values) {
      if (other.role() != Role::pressure && other.boundary().type != BoundaryType::outlet) continue;
      if (face_sign(face) < 0) end = std::min(end, static_cast<int>(other.extent().min[axis]));
      if (face_sign(face) > 0) begin = std::max(begin, static_cast<int>(other.extent().max[axis]));
    }
    const auto [section, position] =
        begin < end ? narrowest_section(forcing.levels, axis, begin, end) : std::pair(0.0, 0.0);
    const double blocked = section > 0 ? 1 - section / inlet.open_cells() : 0;
    if (blocked > 0.25 && !setup.time.kept) check_section(setup, forcing.levels, axis, section, position);
    most = std::max(most, blocked);
  }
  return most;
}

void refuse_closed_gaps(const Setup& setup, const VoxelLevels& levels, bool counts_pockets) {
  const Ranks& ranks = levels.front().block.ranks;
  std::set<Index> regions;
  for (const Voxels& voxels : levels) {
    for (const RegionType& type : voxels.region_types) {
      if (type.is_air) regions.insert(type.fluid_region);
    }
  }
  if (ranks.united(regions).size() < 2 && !counts_pockets) return;
  std::vector<std::vector<Bypass>> by_level;
  for (const Voxels& voxels : levels) by_level.push_back(find_bypasses(setup.domain, voxels));
  const std::vector<Bypass> all = ranks.gather<Bypass>(joined(by_level));
  std::vector<Index> is_gap;
  for (const Bypass& bypass : all)
    is_gap.push_back(leads_elsewhere(setup, levels, bypass, counts_pockets) ? 1 : 0);
  ranks.add_up(std::span(is_gap));
  Bounds bounds;
  double cells = 0;
  double open = 0;
  double width = 0;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (is_gap[i] == 0) continue;
    bounds.take_in(Bounds{all[i].start, all[i].start}.grown(length(all[i].way)));
    bounds.take_in(all[i].start + 2 * all[i].way);
    ++cells;
    open += all[i].share;
    width += all[i].share * length(all[i].way);
  }
  // Less than half a cell in all is a flaw of the model.
  if (open >= 0.5)
    refuse_gaps(setup, "are the only way for the air there, and the cells close them", bounds, width / cells,
                open / cells);
}

}  // namespace lbm
