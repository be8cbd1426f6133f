#include "solver/geometry/shells.hpp"

#include <map>
#include <numeric>

#include "solver/geometry/disjoint_sets.hpp"

namespace lbm {
namespace {

using Face = Triple<int>;
using Edge = std::pair<int, int>;

/// For each vertex, the first one at the same place.
std::vector<int> weld(const Mesh& mesh) {
  const Bounds bounds = mesh.bounds();
  const double spacing = std::max(1e-7 * length(bounds.size()), std::numeric_limits<double>::min());
  std::vector<std::pair<Triple<long>, int>> places;
  places.reserve(mesh.vertices.size());
  for (const Vec3& vertex : mesh.vertices) {
    const Vec3 place = (1 / spacing) * (vertex - bounds.min);
    places.push_back({{std::lround(place[0]), std::lround(place[1]), std::lround(place[2])},
                      static_cast<int>(places.size())});
  }
  std::sort(places.begin(), places.end());
  std::vector<int> welded(places.size());
  for (std::size_t i = 0; i < places.size(); ++i) {
    const bool repeats = i > 0 && places[i].first == places[i - 1].first;
    welded[places[i].second] = repeats ? welded[places[i - 1].second] : places[i].second;
  }
  return welded;
}

/// Sorted, each with its corners in rising order, and without those that have collapsed.
std::vector<Face> welded_faces(const Mesh& mesh) {
  const std::vector<int> welded = weld(mesh);
  std::vector<Face> faces;
  for (const Face& original : mesh.faces) {
    Face face{welded[original[0]], welded[original[1]], welded[original[2]]};
    std::sort(face.begin(), face.end());
    if (face[0] != face[1] && face[1] != face[2]) faces.push_back(face);
  }
  std::sort(faces.begin(), faces.end());
  return faces;
}

/// Each edge of each face with the face's index, sorted.
std::vector<std::pair<Edge, int>> edges_of(const std::vector<Face>& faces) {
  std::vector<std::pair<Edge, int>> edges;
  edges.reserve(3 * faces.size());
  for (int i = 0; i < std::ssize(faces); ++i) {
    const auto [a, b, c] = faces[i];
    for (const Edge& edge : {Edge{a, b}, Edge{b, c}, Edge{a, c}}) edges.emplace_back(edge, i);
  }
  std::sort(edges.begin(), edges.end());
  return edges;
}

std::vector<std::vector<Face>> connected_pieces(const std::vector<Face>& faces) {
  const auto edges = edges_of(faces);
  DisjointSets sets(std::ssize(faces));
  for (std::size_t i = 1; i < edges.size(); ++i) {
    if (edges[i].first == edges[i - 1].first) sets.join(edges[i].second, edges[i - 1].second);
  }
  std::vector<std::vector<Face>> pieces(faces.size());
  for (int i = 0; i < std::ssize(faces); ++i) pieces[sets.find(i)].push_back(faces[i]);
  std::erase_if(pieces, [](const auto& piece) { return piece.empty(); });
  return pieces;
}

/// If every edge has an even number of faces, all rays from a point cross the surface with the same parity.
bool is_closed(const std::vector<Face>& faces) {
  const auto edges = edges_of(faces);
  for (std::size_t i = 0; i < edges.size(); i += 2) {
    if (i + 1 == edges.size() || edges[i].first != edges[i + 1].first) return false;
  }
  return true;
}

}  // namespace

bool Shell::encloses(const Vec3& point) const {
  if (!bounds.contains(point)) return false;
  // No edge of a real model lies along this ray.
  const Vec3 ray{0.7548776662466927, 0.5698402909980532, 0.3247179572447460};
  const auto crossings = std::count_if(triangles.begin(), triangles.end(), [&](const Triangle& triangle) {
    return intersect(triangle, point, ray).value_or(-1) > 0;
  });
  return crossings % 2 == 1;
}

Shells find_shells(const Mesh& mesh) {
  Shells shells;
  for (const std::vector<Face>& piece : connected_pieces(welded_faces(mesh))) {
    // A triangle that stands twice is a slip of the exporter, or else a face that two bodies share.
    std::vector<Face> distinct = piece;
    distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
    const bool closed_without_doubles = is_closed(distinct);
    if (!closed_without_doubles && !is_closed(piece)) {
      ++shells.open_count;
      continue;
    }
    Shell& shell = shells.closed.emplace_back();
    for (const Face& face : closed_without_doubles ? distinct : piece) {
      shell.triangles.push_back(mesh.triangle(face));
      for (const Vec3& corner : shell.triangles.back()) shell.bounds.take_in(corner);
    }
  }
  return shells;
}

}  // namespace lbm
