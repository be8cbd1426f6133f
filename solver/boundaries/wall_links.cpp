#include "solver/boundaries/wall_links.hpp"

#include <algorithm>

#include "solver/geometry/cut_finder.hpp"

namespace lbm {
namespace {

/// The two principal directions, along a wall, of a symmetric bilinear form.
template <class Form>
std::array<Vec3, 2> principal_ways(const Vec3& normal, const Form& form) {
  const Vec3 first = perpendicular_to(normal);
  const Vec3 second = cross(normal, first);
  const double mixed = 2 * form(first, second);
  // Directions along the grid stay exact.
  if (std::abs(mixed) < 1e-12) return {first, second};
  const double turn = std::atan2(mixed, form(first, first) - form(second, second)) / 2;
  const Vec3 principal = std::cos(turn) * first + std::sin(turn) * second;
  return {principal, cross(normal, principal)};
}

/// The Kutta condition: air that comes along a face goes straight on at its edge, and none slips away from
/// the edge, or it would follow the corner round. This is the share of the first kind of slip for a cell at
/// `own` and `other` cells over the two faces. Like the links round an edge, it goes by which cell this is,
/// and not by where the edge lies in it. The values were fitted to jets from slots and ducts, and to cubes.
double departing_share(double own, double other, bool has_only_diagonals) {
  if (own <= 0) return own > -1 - 10 * touching_distance ? 0.55 : 0;
  if (other <= 0) return 1;
  // Off the corner of a box on the grid, the links that are cut round the edge turn the air already.
  return has_only_diagonals ? 0.25 : 0.8;
}

}  // namespace

WallPlane mean_plane(const std::vector<WallLink>& links) {
  const Vec3 main = std::ranges::max(links, {}, &WallLink::importance).normal;
  Vec3 facing{};
  double height = 0;
  double total = 0;
  for (const WallLink& link : links) {
    facing = facing + (dot(link.normal, main) < blade_cosine ? -1 : 1) * link.importance() * link.normal;
    height -= link.importance() * link.fraction * dot(link_vector(link.direction), link.normal);
    total += link.importance();
  }
  return {length(facing) > 1e-3 * total ? normalized(facing) : main, height / total};
}

SlipWays slip_ways(const std::vector<WallLink>& links, const Vec3& normal,
                   const std::optional<SharpEdge>& edge) {
  // The mean of (n . a) (n . b) over the links' normals n, of which an edge's own faces count as nothing.
  const auto blockage = [&](const Vec3& a, const Vec3& b) {
    double sum = 0;
    double total = 0;
    for (const WallLink& link : links) {
      const auto is_its = [&](const WallPlane& face) { return dot(face.normal, link.normal) > 0.8; };
      if (!edge || std::ranges::none_of(edge->faces, is_its))
        sum += link.importance() * dot(link.normal, a) * dot(link.normal, b);
      total += link.importance();
    }
    return sum / total;
  };
  const auto share_of = [&](const Vec3& way) {
    if (edge && std::ranges::any_of(edge->beyond, [&](const Vec3& face) { return dot(way, face) < -0.5; }))
      return 0.0;
    // About what one diagonal link into a square corner gives.
    constexpr double blocking = 0.12;
    const double blocked = blockage(way, way) / blocking;
    return std::max(0.0, 1 - blocked * blocked);
  };
  const auto scaled = [&](const Vec3& way, double share = 1) {
    const Vec3 units = std::sqrt(share * share_of(way)) / SlipWays::unit * way;
    const auto rounded = [&](int axis) { return static_cast<std::int16_t>(std::lround(units[axis])); };
    return Triple<std::int16_t>{rounded(0), rounded(1), rounded(2)};
  };
  if (!edge) {
    const auto [first, second] = principal_ways(normal, blockage);
    return {scaled(first), scaled(-1 * first), scaled(second), scaled(-1 * second)};
  }
  const bool has_only_diagonals =
      std::ranges::all_of(links, [](const WallLink& link) { return moving_axes(link.direction) > 1; });
  const auto departing = [&](const WallPlane& own, const WallPlane& other) {
    return scaled(normalized(other.normal - dot(other.normal, own.normal) * own.normal),
                  departing_share(own.height, other.height, has_only_diagonals));
  };
  const auto& [one, other] = edge->faces;
  const Vec3 along_edge = normalized(cross(one.normal, other.normal));
  return {scaled(along_edge), scaled(-1 * along_edge), departing(one, other), departing(other, one)};
}

}  // namespace lbm
