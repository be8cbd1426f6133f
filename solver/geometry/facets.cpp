#include "solver/geometry/facets.hpp"

#include "solver/base/parallel.hpp"
#include "solver/geometry/face_cover.hpp"
#include "solver/surfaces/shapes.hpp"

namespace lbm {
namespace {

/// Of the corner at which the longest side begins.
int longest_side_start(const Triangle& triangle) {
  const auto side = [&](int i) { return length(triangle[(i + 1) % 3] - triangle[i]); };
  const Vec3 sides{side(0), side(1), side(2)};
  return static_cast<int>(std::max_element(sides.begin(), sides.end()) - sides.begin());
}

/// Cuts a convex polygon across its longest diagonal until no piece is longer than `size`, and visits the
/// pieces as triangles. Halving the sides of a sliver would only make thinner slivers, in number as its
/// length squared.
void slice(const Polygon& polygon, double size, const Bounds& region,
           const std::function<void(const Triangle&)>& visit) {
  Bounds bounds;
  Line longest{};
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    bounds.take_in(polygon[i]);
    for (std::size_t j = 0; j < i; ++j) {
      if (length(polygon[i] - polygon[j]) > length(longest.to - longest.from))
        longest = {polygon[j], polygon[i]};
    }
  }
  if (!bounds.overlaps(region)) return;
  const Vec3 way = longest.to - longest.from;
  if (length(way) <= size) {
    for (std::size_t i = 2; i < polygon.size(); ++i) visit({polygon[0], polygon[i - 1], polygon[i]});
    return;
  }
  // The cut leaves a whole number of pieces on either side.
  const double pieces = std::ceil(length(way) / size);
  const Vec3 middle = longest.from + std::floor(pieces / 2) / pieces * way;
  for (const Polygon& half : split(polygon, middle, (1 / dot(way, way)) * way))
    slice(half, size, region, visit);
}

using VisitPiece = std::function<void(const Triangle&, int level)>;

/// Slices a triangle to the cells of a level, and the pieces that lie in finer ones further.
void slice_by_level(const Setup& setup, const Triangle& triangle, int level, const Bounds& region,
                    const VisitPiece& visit) {
  slice_triangle(triangle, std::ldexp(setup.domain.cell_size, -level), region, [&](const Triangle& piece) {
    setup.level_at(centroid(piece)) > level ? slice_by_level(setup, piece, level + 1, region, visit)
                                            : visit(piece, level);
  });
}

/// A triangle that lies along a face may cover it from just outside, and so does not end at that one.
Polygon within_domain(const Lattice& lattice, const Triangle& triangle) {
  const Vec3 area = area_vector(triangle);
  Polygon polygon(triangle.begin(), triangle.end());
  for (int face = 0; face < face_count; ++face) {
    if (std::abs(area[face_axis(face)]) < 0.9 * length(area))
      polygon =
          split(polygon, lattice.face(face).min, (1 / lattice.cell_size) * link_vector(outward(face)))[0];
  }
  return polygon;
}

/// In tiles, so that many threads can share it.
Mesh face_mesh(const Lattice& lattice, int face, const Bounds& region) {
  const Mesh whole = box_mesh(lattice.face(face));
  constexpr double cells_along_tile = 32;
  Mesh tiles;
  for (int half = 0; half < std::ssize(whole.faces); ++half) {
    slice_triangle(whole.triangle(half), cells_along_tile * lattice.cell_size, region,
                   [&](const Triangle& tile) {
                     const int first = static_cast<int>(tiles.vertices.size());
                     tiles.vertices.insert(tiles.vertices.end(), tile.begin(), tile.end());
                     tiles.faces.push_back({first, first + 1, first + 2});
                   });
  }
  return tiles;
}

}  // namespace

std::array<Polygon, 2> split(const Polygon& polygon, const Vec3& point, const Vec3& normal) {
  const auto side_of = [&](const Vec3& corner) {
    const double side = dot(corner - point, normal);
    return std::abs(side) < 1e-6 ? 0 : side;
  };
  std::array<Polygon, 2> halves;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Vec3& next = polygon[(i + 1) % polygon.size()];
    const double here = side_of(polygon[i]);
    const double there = side_of(next);
    if (here <= 0) halves[0].push_back(polygon[i]);
    if (here >= 0) halves[1].push_back(polygon[i]);
    if (here * there >= 0) continue;
    for (Polygon& half : halves) half.push_back(polygon[i] + here / (here - there) * (next - polygon[i]));
  }
  return halves;
}

void cut_polygons(std::vector<Polygon>& polygons, const Vec3& point, const Vec3& normal,
                  const std::function<bool(const Polygon&)>& may_cut) {
  for (std::size_t i = 0, count = polygons.size(); i < count; ++i) {
    if (may_cut && !may_cut(polygons[i])) continue;
    auto [behind, before] = split(polygons[i], point, normal);
    if (behind.size() < 3 || before.size() < 3 || behind == before) continue;
    polygons[i] = std::move(behind);
    polygons.push_back(std::move(before));
  }
}

double longest_side(const Triangle& triangle) {
  const int start = longest_side_start(triangle);
  return length(triangle[(start + 1) % 3] - triangle[start]);
}

void slice_triangle(const Triangle& triangle, double size, const Bounds& region,
                    const std::function<void(const Triangle&)>& visit) {
  slice({triangle.begin(), triangle.end()}, size, region, visit);
}

void subdivide(const Triangle& triangle, const std::function<bool(const Triangle&)>& is_small,
               const std::function<void(const Triangle&)>& visit) {
  if (is_small(triangle)) return visit(triangle);
  const int start = longest_side_start(triangle);
  for (const int moved : {(start + 1) % 3, start}) {
    Triangle half = triangle;
    half[moved] = 0.5 * (triangle[start] + triangle[(start + 1) % 3]);
    subdivide(half, is_small, visit);
  }
}

std::vector<Facet> wetted_facets(const Setup& setup, const VoxelLevels& levels, int surface,
                                 const Bounds& region) {
  const Voxels& voxels = levels.front();
  const Lattice& lattice = voxels.block.lattice;
  const Box own = voxels.block.own_in_whole();
  const Bounds near = Bounds{lattice.centre(own.begin), lattice.centre(own.end)}.grown(lattice.cell_size);
  if (!near.overlaps(region)) return {};
  const Bounds wanted = region.clamped_to(near);
  const Mesh of_face = surface < face_count ? face_mesh(lattice, surface, wanted) : Mesh{};
  const Mesh& mesh = surface < face_count ? of_face : voxels.surfaces()[surface - face_count].mesh();

  std::vector<std::optional<FaceCover>> covers(levels.size());
  for (std::size_t level = 0; level < levels.size() && surface < face_count; ++level)
    covers[level].emplace(*voxels.geometry, surface, levels[level].block.lattice.cell_size);

  const auto add_wetted_sides = [&](const Triangle& piece, int level, int triangle,
                                    std::vector<Facet>& facets) {
    if (length(area_vector(piece)) == 0) return;
    const std::optional<FaceCover>& cover = covers[level];
    for (const Triangle& corners : {piece, Triangle{piece[0], piece[2], piece[1]}}) {
      const Hit hit{.surface = surface,
                    .triangle = cover ? -1 : triangle,
                    .point = centroid(corners),
                    .normal = normalized(area_vector(corners)),
                    .level = level};
      const std::optional<double> clearance = cover ? cover->clearance_at(hit.point) : facet_clearance;
      if (!clearance) return;
      const Vec3 in_air = hit.point + *clearance * levels[level].block.lattice.cell_size * hit.normal;
      if (!lattice.bounds().contains(in_air)) continue;
      const Voxels& there = levels[setup.level_at(in_air)];
      const Cell home = there.block.lattice.nearest_cell(in_air);
      if (!there.block.own_in_whole().holds(home)) continue;
      // That air may lie beyond a body which is thinner than the clearance.
      const auto is_covered = [&] {
        const Vec3 start = hit.point + 0.001 * (in_air - hit.point);
        return !cover && voxels.geometry->first_wall(start, in_air - start);
      };
      if (const PointStencil seen = visible_air(there, in_air, 0); !seen.empty() && !is_covered())
        facets.push_back({corners, hit, {there.level(), home, contains(seen.cells, rest_direction)}});
    }
  };
  std::vector<std::vector<Facet>> by_triangle(mesh.faces.size());
  parallel_for(std::ssize(by_triangle), [&](Index i) {
    const int triangle = static_cast<int>(i);
    const VisitPiece add_piece = [&](const Triangle& whole, int level) {
      const std::optional<FaceCover>& cover = covers[level];
      const auto is_finest = [&](const Triangle& piece) {
        return longest_side(piece) < FaceCover::piece_size * levels[level].block.lattice.cell_size;
      };
      const auto is_small = [&](const Triangle& piece) {
        return !cover || is_finest(piece) || !cover->ends_in(piece);
      };
      subdivide(whole, is_small, [&](const Triangle& piece) {
        if (!cover || !is_finest(piece) || !cover->ends_in(piece))
          return add_wetted_sides(piece, level, triangle, by_triangle[i]);
        for (const Triangle& bit : cover->split(piece))
          add_wetted_sides(bit, level, triangle, by_triangle[i]);
      });
    };
    const Polygon inside = within_domain(lattice, mesh.triangle(triangle));
    for (std::size_t n = 2; n < inside.size(); ++n)
      slice_by_level(setup, {inside[0], inside[n - 1], inside[n]}, 0, wanted, add_piece);
  });
  return joined(by_triangle);
}

}  // namespace lbm
