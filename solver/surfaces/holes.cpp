#include "solver/surfaces/holes.hpp"

#include <map>
#include <queue>
#include <set>

namespace lbm {
namespace {

using Loop = std::vector<int>;

/// An even number of a rim's edges meet at each corner, so a walk along them always comes back on itself.
std::vector<Loop> loops_of(const std::vector<Edge>& rim) {
  std::set<Edge> unwalked;
  for (const auto& [a, b] : rim) unwalked.insert({{a, b}, {b, a}});
  std::vector<Loop> loops;
  Loop path;
  std::map<int, std::ptrdiff_t> places;
  while (!unwalked.empty()) {
    if (path.size() <= 1) {
      path = {unwalked.begin()->first};
      places = {{path.front(), 0}};
    }
    const auto [here, next] = *unwalked.lower_bound({path.back(), 0});
    unwalked.erase({here, next});
    unwalked.erase({next, here});
    const auto [place, is_new] = places.emplace(next, std::ssize(path));
    if (is_new) {
      path.push_back(next);
      continue;
    }
    const Loop& loop = loops.emplace_back(path.begin() + place->second, path.end());
    for (std::size_t i = 1; i < loop.size(); ++i) places.erase(loop[i]);
    path.resize(place->second + 1);
  }
  return loops;
}

/// Always bridges the shortest gap, which zips up a crack however it winds.
std::vector<Triple<int>> cover(const Loop& loop, const std::vector<Vec3>& vertices) {
  const int count = static_cast<int>(loop.size());
  std::vector<int> before(count);
  std::vector<int> after(count);
  for (int i = 0; i < count; ++i) before[after[i] = (i + 1) % count] = i;
  const auto gap_at = [&](int i) { return length(vertices[loop[after[i]]] - vertices[loop[before[i]]]); };
  std::priority_queue<std::pair<double, int>, std::vector<std::pair<double, int>>, std::greater<>> gaps;
  for (int i = 0; i < count; ++i) gaps.emplace(gap_at(i), i);
  std::vector<Triple<int>> triangles;
  while (std::ssize(triangles) < count - 2) {
    const auto [gap, i] = gaps.top();
    gaps.pop();
    if (after[i] < 0 || gap != gap_at(i)) continue;
    triangles.push_back({loop[before[i]], loop[i], loop[after[i]]});
    after[before[i]] = after[i];
    before[after[i]] = before[i];
    for (const int neighbour : {before[i], after[i]}) gaps.emplace(gap_at(neighbour), neighbour);
    after[i] = -1;
  }
  return triangles;
}

}  // namespace

Index close_holes(Mesh& mesh, const Topology& topology, const std::vector<bool>& is_open, Holes holes) {
  if (holes == Holes::keep) return 0;
  // First all are covered, which gives the bodies a volume.
  Mesh covered{mesh.vertices, mesh.faces};
  std::vector<std::pair<int, int>> covers;
  for (std::size_t piece = 0; piece < topology.pieces.size(); ++piece) {
    if (!is_open[piece]) continue;
    for (const Loop& loop : loops_of(topology.pieces[piece].rim)) {
      const int first = static_cast<int>(covered.faces.size());
      for (const Triple<int>& triangle : cover(loop, mesh.vertices)) covered.faces.push_back(triangle);
      covers.emplace_back(first, static_cast<int>(covered.faces.size()));
    }
  }
  const Topology bodies = connect(covered, std::vector<bool>(covered.faces.size()));

  Index closed = 0;
  for (const auto& [begin, end] : covers) {
    const Topology::Piece& body = bodies.pieces[bodies.piece_of[begin]];
    double area = 0;
    for (int face = begin; face < end; ++face) area += length(area_vector(covered.triangle(face)));
    // That of a pipe is its diameter.
    const double thickness = 4 * body.volume / body.area;
    const bool is_flat = !(thickness > 1e-4 * std::sqrt(body.area));
    const bool is_flaw = area < thickness * thickness / 4 || (end - begin == 1 && area < 0.1 * body.area);
    if (is_flat || !(is_flaw || holes == Holes::close)) continue;
    mesh.faces.insert(mesh.faces.end(), covered.faces.begin() + begin, covered.faces.begin() + end);
    ++closed;
  }
  return closed;
}

}  // namespace lbm
