#include "solver/geometry/sharp_edges.hpp"

#include "solver/geometry/rays.hpp"

namespace lbm {
namespace {

/// In cells, along the wall and below it. Neither is a multiple of a half, at which rays would graze the
/// faces of parts that lie on the grid.
constexpr double edge_reach = 2.9;
constexpr double edge_depth = 1.45;

/// The face to which the wall falls away in one direction: a ray goes out, down, and back.
std::optional<WallPlane> face_beyond(const Voxels& voxels, const Cell& cell, const WallPlane& wall,
                                     const Vec3& way) {
  const double size = voxels.block.lattice.cell_size;
  const Vec3 centre = voxels.block.centre(cell);
  const Vec3 out = edge_reach * size * way;
  const Vec3 down = -(wall.height + edge_depth) * size * wall.normal;
  if (cast_ray(voxels, centre + out, down) || cast_ray(voxels, centre, out)) return std::nullopt;
  const Vec3 back = -1.5 * out;
  const std::optional<MetWall> face = cast_ray(voxels, centre + out + down, back);
  if (!face) return std::nullopt;
  return WallPlane{face->normal, -dot(out + down + face->share * back, face->normal) / size};
}

/// Whether the faces only touch a rounding, behind which the part is a blade.
bool is_nose_of_blade(const Voxels& voxels, const Cell& cell, const SharpEdge& edge) {
  const double size = voxels.block.lattice.cell_size;
  const auto& [one, other] = edge.faces;
  const double cosine = dot(one.normal, other.normal);
  const Vec3 apex = voxels.block.centre(cell) - size / (1 - cosine * cosine) *
                                                    ((one.height - cosine * other.height) * one.normal +
                                                     (other.height - cosine * one.height) * other.normal);
  const Vec3 outwards = size * normalized(one.normal + other.normal);
  if (cast_ray(voxels, apex + outwards, -1.25 * outwards)) return false;
  const Vec3 behind = apex - 2 * edge_reach * outwards;
  const Vec3 across = 3 * edge_reach * size * normalized(one.normal - other.normal);
  const std::optional<MetWall> first = cast_ray(voxels, behind + across, -2 * across);
  const std::optional<MetWall> second = cast_ray(voxels, behind - across, 2 * across);
  return first && second && dot(first->normal, second->normal) <= blade_cosine;
}

}  // namespace

std::optional<SharpEdge> find_sharp_edge(const Voxels& voxels, const Cell& cell, const WallPlane& wall) {
  std::vector<WallPlane> faces{wall};
  const Vec3 first = perpendicular_to(wall.normal);
  const Vec3 second = cross(wall.normal, first);
  for (const Vec3& way : {first, -1 * first, second, -1 * second}) {
    if (const std::optional<WallPlane> face = face_beyond(voxels, cell, wall, way)) faces.push_back(*face);
  }
  std::optional<SharpEdge> edge;
  double best = Bounds::far;
  for (std::size_t i = 1; i < faces.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const double cosine = dot(faces[i].normal, faces[j].normal);
      // The sharpest; of those that are alike, the nearest.
      const double rank = cosine - 0.01 * (std::min(faces[i].height, 0.0) + std::min(faces[j].height, 0.0));
      if (cosine <= blade_cosine || cosine >= sharp_cosine || rank >= best) continue;
      best = rank;
      edge = SharpEdge{{faces[i], faces[j]}};
    }
  }
  if (!edge || is_nose_of_blade(voxels, cell, *edge)) return std::nullopt;
  for (const WallPlane& face : faces) {
    if (dot(face.normal, wall.normal) < sharp_cosine) edge->beyond.push_back(face.normal);
  }
  return edge;
}

}  // namespace lbm
