#include "io/meshes/mesh_builder.hpp"

#include <fmt/format.h>

#include "io/meshes/cad_module.hpp"
#include "io/text/encoding.hpp"
#include "kernels/base/errors.hpp"

namespace lbm {
namespace {

/// Cuts off ears: corners that are convex, and whose triangle holds no other corner.
void triangulate(const std::vector<Vec3>& vertices, std::vector<int> corners, Triple<int>* triangles) {
  Vec3 normal{};
  for (std::size_t i = 2; i < corners.size(); ++i) {
    normal = normal + area_vector({vertices[corners[0]], vertices[corners[i - 1]], vertices[corners[i]]});
  }
  const auto turn_of = [&](int a, int b, int c) {
    return dot(normal, area_vector({vertices[a], vertices[b], vertices[c]}));
  };
  // An outline that crosses itself may have no ear. After one round without any, any corner will do.
  std::size_t tries_left = corners.size();
  for (std::size_t i = 0; corners.size() >= 3;) {
    const Triple<int> ear{corners[i % corners.size()], corners[(i + 1) % corners.size()],
                          corners[(i + 2) % corners.size()]};
    const auto lies_in_ear = [&](int other) {
      const auto is_there = [&](int corner) { return vertices[corner] == vertices[other]; };
      return turn_of(ear[0], ear[1], other) >= 0 && turn_of(ear[1], ear[2], other) >= 0 &&
             turn_of(ear[2], ear[0], other) >= 0 && std::none_of(ear.begin(), ear.end(), is_there);
    };
    if (tries_left > 0 &&
        (turn_of(ear[0], ear[1], ear[2]) <= 0 || std::any_of(corners.begin(), corners.end(), lies_in_ear))) {
      --tries_left;
      i = (i + 1) % corners.size();
      continue;
    }
    *triangles++ = ear;
    corners.erase(corners.begin() + static_cast<std::ptrdiff_t>((i + 1) % corners.size()));
    i %= corners.size();
    if (tries_left > 0) tries_left = corners.size();
  }
}

}  // namespace

int MeshBuilder::add_vertex(const Vec3& vertex) {
  constexpr double farthest = 1e30;
  if (!(length(vertex) < farthest)) {
    throw InputError(
        fmt::format("corner {} is not a finite number, or lies beyond 1e30", vertex_count() + 1));
  }
  if (vertex_count() >= 3 * most_triangles) throw InputError("it has more than 300 million corners");
  mesh_.vertices.push_back(vertex);
  return static_cast<int>(vertex_count()) - 1;
}

void MeshBuilder::name_solid(const std::vector<std::string>& names) {
  const auto [entry, is_new] = solid_numbers_.emplace(names, static_cast<int>(mesh_.solid_names.size()));
  solid_ = entry->second;
  if (!is_new) return;
  for (std::string& name : mesh_.solid_names.emplace_back(names)) name = as_utf8(name);
}

void MeshBuilder::add_polygon(std::span<const Index> corners) {
  if (corners.size() < 3 || corners.size() > most_corners) {
    throw InputError(
        fmt::format("a face has {} corners, where it takes 3 to {}", corners.size(), most_corners));
  }
  if (std::ssize(mesh_.faces) >= most_triangles) throw InputError("it has more than 100 million triangles");
  const auto number = [&](std::size_t i) {
    return static_cast<int>(std::clamp<Index>(corners[i], -1, 3 * most_triangles));
  };
  if (corners.size() > 3) {
    std::vector<int>& outline = polygons_.emplace_back(mesh_.faces.size(), 0).second;
    for (std::size_t i = 0; i < corners.size(); ++i) outline.push_back(number(i));
  }
  for (std::size_t i = 2; i < corners.size(); ++i) {
    mesh_.faces.push_back({number(0), number(i - 1), number(i)});
    mesh_.solids.push_back(solid_);
  }
}

Mesh MeshBuilder::finish() {
  for (const Triple<int>& face : mesh_.faces) {
    for (const int corner : face) {
      if (corner >= 0 && corner < vertex_count()) continue;
      throw InputError(fmt::format("a face names a corner that is not among its {}, so it may be cut short",
                                   vertex_count()));
    }
  }
  for (auto& [first, outline] : polygons_)
    triangulate(mesh_.vertices, std::move(outline), &mesh_.faces[first]);
  return std::move(mesh_);
}

}  // namespace lbm
