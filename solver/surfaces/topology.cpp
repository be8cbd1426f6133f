#include "solver/surfaces/topology.hpp"

#include <span>

#include "solver/base/disjoint_sets.hpp"

namespace lbm {
namespace {

using Keyed = std::vector<std::pair<Triple<int>, int>>;

/// Calls `visit(run)` for each run of entries with the same key.
template <class Entry, class Visit>
void for_runs(const std::vector<Entry>& sorted, const Visit& visit) {
  for (std::size_t begin = 0, end = 0; begin < sorted.size(); begin = end) {
    while (end < sorted.size() && sorted[end].first == sorted[begin].first) ++end;
    visit(std::span(sorted).subspan(begin, end - begin));
  }
}

void weld_vertices(Mesh& mesh) {
  const Bounds bounds = mesh.bounds();
  const double spacing = std::max(1e-7 * length(bounds.size()), 1e-100);
  Keyed places;
  places.reserve(mesh.vertices.size());
  for (const Vec3& vertex : mesh.vertices) {
    const Vec3 place = (1 / spacing) * (vertex - bounds.min) + Vec3{0.5, 0.5, 0.5};
    places.push_back({{static_cast<int>(place[0]), static_cast<int>(place[1]), static_cast<int>(place[2])},
                      static_cast<int>(places.size())});
  }
  std::sort(places.begin(), places.end());
  std::vector<int> numbers(places.size());
  std::vector<Vec3> vertices;
  for_runs(places, [&](auto run) {
    vertices.push_back(mesh.vertices[run.front().second]);
    for (const auto& [place, old] : run) {
      numbers[old] = static_cast<int>(vertices.size()) - 1;
      vertices.back() = std::min(vertices.back(), mesh.vertices[old]);
    }
  });
  mesh.vertices = std::move(vertices);
  for (Triple<int>& face : mesh.faces) face = {numbers[face[0]], numbers[face[1]], numbers[face[2]]};
}

/// An edge, and twice the number of a triangle, plus one if that runs along it backwards.
using EdgeUse = std::pair<Edge, int>;

std::vector<EdgeUse> edge_uses(const Mesh& mesh) {
  std::vector<EdgeUse> uses;
  uses.reserve(3 * mesh.faces.size());
  for (int face = 0; face < std::ssize(mesh.faces); ++face) {
    for (int n = 0; n < 3; ++n) {
      const int from = mesh.faces[face][n];
      const int to = mesh.faces[face][(n + 1) % 3];
      uses.emplace_back(std::minmax(from, to), 2 * face + (from > to ? 1 : 0));
    }
  }
  std::sort(uses.begin(), uses.end());
  return uses;
}

/// `sides` has two members for each triangle, and joins those that face the same way.
void orient(Mesh& mesh, DisjointSets& sides, Topology& topology) {
  struct Sheet {
    Index count = 0, turned = 0;
    double volume = 0;
  };
  // By their first triangle.
  std::vector<Sheet> sheets(mesh.faces.size());
  for (int face = 0; face < std::ssize(mesh.faces); ++face) {
    const Index side = sides.find(2 * Index{face});
    if (side % 2 != 0) std::swap(mesh.faces[face][1], mesh.faces[face][2]);
    const Triangle triangle = mesh.triangle(face);
    Sheet& sheet = sheets[side / 2];
    sheet = {sheet.count + 1, sheet.turned + side % 2,
             sheet.volume +
                 dot(triangle[0] - mesh.triangle(static_cast<int>(side / 2))[0], area_vector(triangle)) / 3};
    topology.pieces[topology.piece_of[face]].area += length(area_vector(triangle));
  }
  for (std::size_t first = 0; first < sheets.size(); ++first) {
    topology.flipped += std::min(sheets[first].turned, sheets[first].count - sheets[first].turned);
    topology.pieces[topology.piece_of[first]].volume += std::abs(sheets[first].volume);
  }
}

}  // namespace

std::vector<bool> weld(Mesh& mesh, Defects& defects) {
  weld_vertices(mesh);
  Keyed listed;
  for (int face = 0; face < std::ssize(mesh.faces); ++face) {
    Triple<int> corners = mesh.faces[face];
    std::sort(corners.begin(), corners.end());
    if (corners[0] != corners[1] && corners[1] != corners[2]) listed.emplace_back(corners, face);
  }
  std::sort(listed.begin(), listed.end());
  std::vector<Triple<int>> faces;
  std::vector<int> solids;
  std::vector<bool> is_repeated;
  for_runs(listed, [&](auto run) {
    // Of a window that is drawn onto a wall, the window comes later.
    faces.push_back(mesh.faces[run.back().second]);
    solids.push_back(mesh.solid_of(run.back().second));
    is_repeated.push_back(run.size() % 2 == 0);
  });
  defects.collapsed = std::ssize(mesh.faces) - std::ssize(listed);
  defects.repeated = std::ssize(listed) - std::ssize(faces);
  mesh.faces = std::move(faces);
  mesh.solids = std::move(solids);
  return is_repeated;
}

Topology connect(Mesh& mesh, const std::vector<bool>& is_repeated) {
  const std::vector<EdgeUse> uses = edge_uses(mesh);
  Topology topology;
  DisjointSets connected(std::ssize(mesh.faces));
  DisjointSets sides(2 * std::ssize(mesh.faces));
  for_runs(uses, [&](auto run) {
    for (const auto& [edge, use] : run) connected.join(run.front().second / 2, use / 2);
    topology.open_edges += run.size() == 1 ? 1 : 0;
    topology.crowded_edges += run.size() > 2 ? 1 : 0;
    if (run.size() != 2) return;
    // Neighbours that agree run along their edge in opposite directions.
    sides.join(run[0].second, run[1].second ^ 1);
    sides.join(run[0].second ^ 1, run[1].second);
  });
  for (int face = 0; face < std::ssize(mesh.faces); ++face) {
    const Index first = connected.find(face);
    if (first == face) topology.pieces.emplace_back();
    topology.piece_of.push_back(first == face ? static_cast<int>(topology.pieces.size()) - 1
                                              : topology.piece_of[first]);
  }
  for_runs(uses, [&](auto run) {
    Topology::Piece& piece = topology.pieces[topology.piece_of[run.front().second / 2]];
    if (run.size() % 2 != 0) piece.rim.push_back(run.front().first);
    const auto counts_once = [&](const EdgeUse& use) { return !is_repeated[use.second / 2]; };
    if (std::count_if(run.begin(), run.end(), counts_once) % 2 != 0) piece.closes_with_repeats = false;
  });
  orient(mesh, sides, topology);
  return topology;
}

}  // namespace lbm
