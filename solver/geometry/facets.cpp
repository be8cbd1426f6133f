#include "solver/geometry/facets.hpp"

#include "solver/geometry/face_cover.hpp"
#include "solver/geometry/shapes.hpp"
#include "solver/parallel.hpp"

namespace lbm {
namespace {

/// Of the corner at which the longest side begins.
int longest_side_start(const Triangle& triangle) {
  const auto side = [&](int i) { return length(triangle[(i + 1) % 3] - triangle[i]); };
  const Vec3 sides{side(0), side(1), side(2)};
  return static_cast<int>(std::max_element(sides.begin(), sides.end()) - sides.begin());
}

/// In tiles, so that many threads can share it.
Mesh face_mesh(const Domain& domain, int face) {
  Bounds plane = domain.bounds();
  const int axis = face_axis(face);
  plane.min[axis] = plane.max[axis] = face_sign(face) > 0 ? plane.max[axis] : plane.min[axis];
  const Mesh whole = box_mesh(plane);
  constexpr double cells_along_tile = 32;
  Mesh tiles;
  for (int half = 0; half < std::ssize(whole.faces); ++half) {
    subdivide(
        whole.triangle(half), [](const Triangle&) { return true; },
        [&](const Triangle& tile) { return longest_side(tile) < cells_along_tile * domain.cell_size; },
        [&](const Triangle& tile) {
          const int first = static_cast<int>(tiles.vertices.size());
          tiles.vertices.insert(tiles.vertices.end(), tile.begin(), tile.end());
          tiles.faces.push_back({first, first + 1, first + 2});
        });
  }
  return tiles;
}

}  // namespace

double longest_side(const Triangle& triangle) {
  const int start = longest_side_start(triangle);
  return length(triangle[(start + 1) % 3] - triangle[start]);
}

void subdivide(const Triangle& triangle, const std::function<bool(const Triangle&)>& is_wanted,
               const std::function<bool(const Triangle&)>& is_small,
               const std::function<void(const Triangle&)>& visit) {
  if (!is_wanted(triangle)) return;
  if (is_small(triangle)) return visit(triangle);
  const int start = longest_side_start(triangle);
  for (const int moved : {(start + 1) % 3, start}) {
    Triangle half = triangle;
    half[moved] = 0.5 * (triangle[start] + triangle[(start + 1) % 3]);
    subdivide(half, is_wanted, is_small, visit);
  }
}

std::vector<Facet> wetted_facets(const Setup& setup, const Voxels& voxels, int surface,
                                 const Bounds& region) {
  const Domain& domain = setup.domain;
  const Box own = voxels.block.own_in_whole();
  const Bounds near = Bounds{domain.centre(own.begin), domain.centre(own.end)}.grown(domain.cell_size);
  const Mesh of_face = surface < face_count ? face_mesh(domain, surface) : Mesh{};
  const Mesh& mesh = surface < face_count ? of_face : voxels.surfaces()[surface - face_count].mesh();

  std::optional<FaceCover> cover;
  if (surface < face_count) cover.emplace(*voxels.scenery, surface, domain.cell_size);

  const auto add_wetted_sides = [&](const Triangle& piece, int triangle, std::vector<Facet>& facets) {
    if (length(area_vector(piece)) == 0) return;
    for (const Triangle& corners : {piece, Triangle{piece[0], piece[2], piece[1]}}) {
      const Hit hit{surface, cover ? -1 : triangle, centroid(corners), normalized(area_vector(corners))};
      const std::optional<double> clearance = cover ? cover->clearance_at(hit.point) : facet_clearance;
      if (!clearance) return;
      const Vec3 in_air = hit.point + *clearance * domain.cell_size * hit.normal;
      if (!domain.bounds().contains(in_air) || !own.holds(domain.nearest_cell(in_air))) continue;
      if (!visible_air(setup, voxels, in_air, 0).empty()) facets.push_back({corners, hit});
    }
  };
  const auto is_finest = [&](const Triangle& piece) {
    return longest_side(piece) < FaceCover::piece_size * domain.cell_size;
  };
  const auto is_small = [&](const Triangle& piece) {
    return longest_side(piece) <= domain.cell_size && (!cover || is_finest(piece) || !cover->ends_in(piece));
  };
  std::vector<std::vector<Facet>> by_triangle(mesh.faces.size());
  parallel_for(std::ssize(by_triangle), [&](Index i) {
    const int triangle = static_cast<int>(i);
    subdivide(
        mesh.triangle(triangle),
        [&](const Triangle& piece) {
          return bounds_of(piece).overlaps(near) && bounds_of(piece).overlaps(region) &&
                 length(area_vector(piece)) > 0;
        },
        is_small,
        [&](const Triangle& piece) {
          if (!cover || !is_finest(piece) || !cover->ends_in(piece))
            return add_wetted_sides(piece, triangle, by_triangle[i]);
          for (const Triangle& bit : cover->split(piece)) add_wetted_sides(bit, triangle, by_triangle[i]);
        });
  });
  return joined(by_triangle);
}

}  // namespace lbm
