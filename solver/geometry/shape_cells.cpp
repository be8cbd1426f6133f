#include "solver/geometry/shape_cells.hpp"

#include <algorithm>

#include "solver/base/parallel.hpp"
#include "solver/geometry/sampling.hpp"

namespace lbm {
namespace {

constexpr double half_cell = 0.5 + 1e-6;
constexpr double half_diagonal = 0.87;
constexpr Index sample_count = 1 << 15;

std::vector<Cell> active_cells_round(const Voxels& voxels, const Bounds& bounds) {
  const Block& block = voxels.block;
  const Box round = block.lattice.nearest_cells(bounds.grown(block.lattice.cell_size));
  std::vector<Cell> cells;
  voxels.active.for_runs_in(round.shifted(Cell{} - block.origin).overlap(block.own),
                            [&](const Cell& first, int count) {
                              for (int x = 0; x < count; ++x) cells.push_back(first + Cell{x, 0, 0});
                            });
  return cells;
}

/// Those whose centres lie in a shape, or within `reach` cells of its surface.
std::vector<Cell> cells_in(const Block& block, const std::vector<Cell>& cells, const Surface& shape,
                           double reach) {
  return parallel_collect<Cell>(std::ssize(cells), [&](Index i, std::vector<Cell>& found) {
    const Vec3 centre = block.centre(cells[i]);
    if (shape.encloses(centre) || shape.passes_within(reach * block.lattice.cell_size, centre))
      found.push_back(cells[i]);
  });
}

struct Samples {
  std::vector<Vec3> points;
  /// The volume or area for which each stands.
  double size;
};

Samples sample_inside(const Surface& shape, const Bounds& region) {
  const Bounds box = shape.bounds().overlap(region);
  if (box.is_empty()) return {};
  const Vec3 size = box.size();
  return {parallel_collect<Vec3>(sample_count,
                                 [&](Index i, std::vector<Vec3>& found) {
                                   const Vec3 point = even_point_in(box, i);
                                   if (shape.encloses(point)) found.push_back(point);
                                 }),
          size[0] * size[1] * size[2] / sample_count};
}

Samples sample_sheet(const Mesh& sheet) {
  std::vector<double> areas{0};
  for (int face = 0; face < std::ssize(sheet.faces); ++face)
    areas.push_back(areas.back() + length(area_vector(sheet.triangle(face))));
  Samples samples{{}, areas.back() / sample_count};
  for (Index i = 0; i < sample_count && samples.size > 0; ++i) {
    const auto [which, out, across] = even_point_in({{}, {1, 1, 1}}, i);
    const auto [a, b, c] = sheet.triangle(
        static_cast<int>(std::ranges::upper_bound(areas, which * areas.back()) - areas.begin() - 1));
    samples.points.push_back(a + std::sqrt(out) * (b - a + across * (c - b)));
  }
  return samples;
}

/// Collective. A shape's volume in the air that a level steps, or a sheet's area, over that of a coarsest
/// cell.
double size_in_air(const Setup& setup, const Voxels& voxels, const Surface& shape) {
  const Block& block = voxels.block;
  const Lattice coarsest = setup.domain.lattice();
  const int coarser = voxels.level() - 1;
  const Bounds region = coarser < 0
                            ? coarsest.bounds()
                            : setup.domain.lattice(coarser).bounds(setup.covered_cells[coarser].bounds());
  const bool is_solid = shape.volume() > 0;
  const Samples samples = is_solid ? sample_inside(shape, region) : sample_sheet(shape.mesh());
  const auto in_air = parallel_collect<char>(std::ssize(samples.points), [&](Index i,
                                                                             std::vector<char>& found) {
    const Vec3& point = samples.points[i];
    if (region.grown(1e-6 * coarsest.cell_size).contains(point) && setup.level_at(point) == voxels.level() &&
        block.own.holds(block.lattice.nearest_cell(point) - block.origin) &&
        !visible_air(voxels, block.lattice.in_plane(point)).empty())
      found.push_back(1);
  });
  return static_cast<double>(block.ranks.sum(std::ssize(in_air))) * samples.size /
         (is_solid ? coarsest.volume() : coarsest.area());
}

}  // namespace

std::vector<Cell> cells_near(const Voxels& voxels, const Bounds& bounds) {
  const Block& block = voxels.block;
  const Box box = block.grid.box();
  const Bounds wide = bounds.grown(block.lattice.cell_size);
  Triple<std::vector<int>> layers;
  for (int axis = 0; axis < 3; ++axis) {
    Cell cell = box.begin;
    for (; cell[axis] < box.end[axis]; ++cell[axis]) {
      const double place = block.centre(cell)[axis];
      if (place >= wide.min[axis] && place <= wide.max[axis]) layers[axis].push_back(cell[axis]);
    }
  }
  std::vector<Cell> cells;
  for (const int z : layers[2]) {
    for (const int y : layers[1]) {
      for (const CellRun& run : voxels.uncovered.in_row({0, y, z})) {
        for (auto x = std::ranges::lower_bound(layers[0], run.begin); x != layers[0].end() && *x < run.end;
             ++x)
          cells.push_back({*x, y, z});
      }
    }
  }
  return cells;
}

std::vector<Cell> active_cells_in(const Voxels& voxels, const Surface& shape, double reach) {
  return cells_in(voxels.block, active_cells_round(voxels, shape.bounds()), shape, reach);
}

std::vector<ShapeCells> place_shape(const Setup& setup, const VoxelLevels& levels, const Surface& surface) {
  const Ranks& ranks = levels.front().block.ranks;
  const bool is_solid = surface.volume() > 0;
  std::vector<std::vector<Cell>> near;
  std::vector<ShapeCells> placed(levels.size());
  const auto take = [&](int level, double reach) {
    placed[level].cells = cells_in(levels[level].block, near[level], surface, reach);
    placed[level].reach = reach * levels[level].block.lattice.cell_size;
    placed[level].count = ranks.sum(std::ssize(placed[level].cells));
  };
  int levels_near = 0;
  for (const Voxels& voxels : levels) {
    levels_near +=
        ranks.any(!near.emplace_back(active_cells_round(voxels, surface.bounds())).empty()) ? 1 : 0;
    take(voxels.level(), is_solid ? 1e-6 : half_cell);
    placed[voxels.level()].weight =
        is_solid ? voxels.block.lattice.volume_share() : voxels.block.lattice.area_share();
  }

  std::vector<double> sizes(levels.size());
  for (std::size_t level = 0; level < levels.size() && levels_near > 1; ++level)
    sizes[level] = size_in_air(setup, levels[level], surface);
  const bool is_measured = std::ranges::max(sizes) > 0;
  for (int level = 0; level < std::ssize(levels); ++level) {
    if (is_measured && sizes[level] == 0) {
      placed[level] = {};
      continue;
    }
    for (const double reach : {half_cell, half_diagonal}) {
      if (placed[level].count == 0) take(level, reach);
    }
    if (is_measured && placed[level].count > 0)
      placed[level].weight = sizes[level] / static_cast<double>(placed[level].count);
  }
  return placed;
}

}  // namespace lbm
