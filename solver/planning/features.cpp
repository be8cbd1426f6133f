#include "solver/planning/features.hpp"

#include <algorithm>
#include <numbers>

#include "solver/base/parallel.hpp"
#include "solver/geometry/cut_finder.hpp"
#include "solver/geometry/facets.hpp"

namespace lbm {

namespace {

/// Triangles that meet at a greater angle form an edge; at a smaller one they stand for a curve.
constexpr double sharp_angle = 40 * std::numbers::pi / 180;

struct TriangleSide {
  std::pair<int, int> ends;
  int far_corner;
};

std::vector<TriangleSide> sorted_sides(const Mesh& mesh) {
  std::vector<TriangleSide> sides;
  for (const Triple<int>& face : mesh.faces) {
    for (int i = 0; i < 3; ++i) sides.push_back({std::minmax(face[i], face[(i + 1) % 3]), face[(i + 2) % 3]});
  }
  std::ranges::sort(sides, {},
                    [](const TriangleSide& side) { return std::pair(side.ends, side.far_corner); });
  return sides;
}

class FeatureFinder {
 public:
  FeatureFinder(const Setup& setup, const Geometry& geometry, int part)
      : setup_(setup),
        geometry_(geometry),
        mesh_(geometry.surfaces[part].mesh()),
        largest_(setup.domain.cell_size) {}

  std::vector<Feature> edges_and_curves() const {
    const std::vector<TriangleSide> sides = sorted_sides(mesh_);
    return parallel_collect<Feature>(std::ssize(sides), [&](Index i, std::vector<Feature>& found) {
      if (i > 0 && sides[i - 1].ends == sides[i].ends) return;
      const bool is_rim = i + 1 == std::ssize(sides) || sides[i + 1].ends != sides[i].ends;
      add_edge(sides[i], sides[is_rim ? i : i + 1], found);
    });
  }

  std::vector<Feature> gaps(double spacing) const {
    const Bounds domain = setup_.domain.bounds();
    return parallel_collect<Feature>(std::ssize(mesh_.faces), [&](Index face, std::vector<Feature>& found) {
      const Triangle whole = mesh_.triangle(static_cast<int>(face));
      if (length(area_vector(whole)) == 0) return;
      slice_triangle(whole, spacing, domain, [&](const Triangle& piece) {
        for (const double side : {-1, 1})
          add_gap(centroid(piece), side * normalized(area_vector(whole)), longest_side(piece) / 2, found);
      });
    });
  }

 private:
  bool is_air(const Vec3& point) const {
    return setup_.domain.bounds().contains(point) && !is_in_solid(setup_, geometry_, point);
  }

  /// The rim of a sheet is an edge between a triangle and itself.
  void add_edge(const TriangleSide& first, const TriangleSide& second, std::vector<Feature>& found) const {
    const Line line{mesh_.vertices[first.ends.first], mesh_.vertices[first.ends.second]};
    const auto way_in = [&](const TriangleSide& side) {
      const Vec3 along = normalized(line.to - line.from);
      const Vec3 arm = mesh_.vertices[side.far_corner] - line.from;
      return arm - dot(arm, along) * along;
    };
    const Vec3 a = way_in(first);
    const Vec3 b = way_in(second);
    if (!(length(a) > 0 && length(b) > 0)) return;
    const double angle = std::acos(std::clamp(-dot(normalized(a), normalized(b)), -1.0, 1.0));
    const bool is_sharp = angle > sharp_angle;
    const double size = is_sharp ? std::min(length(a), length(b)) / cells_per_face
                                 : (length(a) + length(b)) / (2 * angle) / cells_per_radius;
    if (!(size < largest_)) return;
    // Air leaves an edge that juts into it. A corner of the air needs nothing.
    const Vec3 middle =
        0.5 * (setup_.domain.bounds().nearest_to(line.from) + setup_.domain.bounds().nearest_to(line.to));
    const Vec3 outwards = -10 * flush_distance * largest_ * normalized(normalized(a) + normalized(b));
    if (is_air(middle + outwards) || (!is_sharp && is_air(middle - outwards)))
      found.push_back({line, size, 0, is_sharp ? Feature::Kind::edge : Feature::Kind::curve,
                       angle * length(line.to - line.from)});
  }

  void add_gap(const Vec3& point, const Vec3& normal, double radius, std::vector<Feature>& found) const {
    const Vec3 start = point + flush_distance * largest_ * normal;
    const Vec3 way = cells_per_gap * largest_ * normal;
    const std::optional<MetWall> wall = geometry_.first_wall(start, way);
    // Walls that do not face each other make a corner.
    constexpr double facing_cosine = 0.9;
    if (wall && std::abs(dot(wall->normal, normal)) > facing_cosine && is_air(start + wall->share / 2 * way))
      found.push_back({{point, start + wall->share * way},
                       wall->share * largest_,
                       radius,
                       Feature::Kind::gap,
                       radius * radius});
  }

  const Setup& setup_;
  const Geometry& geometry_;
  const Mesh& mesh_;
  double largest_;
};

}  // namespace

std::vector<Feature> find_features(const Setup& setup, const Geometry& geometry, int part, double spacing) {
  const FeatureFinder finder(setup, geometry, part);
  return joined<Feature>({finder.edges_and_curves(), finder.gaps(spacing)});
}

bool is_in_solid(const Setup& setup, const Geometry& geometry, const Vec3& point) {
  const auto parts_round = [&](const Vec3& place) {
    std::vector<int> parts = geometry.surfaces.parts_round(place);
    std::erase_if(parts, [&](int part) { return !geometry.surfaces[part].encloses(place); });
    return parts;
  };
  return parts_round(point) != (setup.domain.air_at ? parts_round(*setup.domain.air_at) : std::vector<int>{});
}

}  // namespace lbm
