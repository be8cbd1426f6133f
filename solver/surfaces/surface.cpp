#include "solver/surfaces/surface.hpp"

#include <set>

namespace lbm {
namespace {

bool is_closed(const Topology::Piece& piece) { return piece.rim.empty(); }

/// A triangle that stands twice is a slip of the exporter, or else a face that two bodies share.
std::vector<bool> find_open_pieces(const Topology& topology, const std::vector<bool>& is_repeated) {
  std::vector<bool> has_single_face(topology.pieces.size());
  for (std::size_t face = 0; face < is_repeated.size(); ++face) {
    if (!is_repeated[face]) has_single_face[topology.piece_of[face]] = true;
  }
  std::vector<bool> is_open;
  for (const Topology::Piece& piece : topology.pieces) {
    is_open.push_back(!is_closed(piece) && !(piece.closes_with_repeats && has_single_face[is_open.size()]));
  }
  return is_open;
}

}  // namespace

Surface::Surface(Mesh mesh, Holes holes) : mesh_(std::move(mesh)), bounds_(mesh_.bounds()) {
  std::vector<bool> is_repeated = weld(mesh_, defects_);
  Topology topology = connect(mesh_, is_repeated);
  defects_.open_edges = topology.open_edges;
  defects_.crowded_edges = topology.crowded_edges;
  defects_.flipped = topology.flipped;

  std::vector<bool> is_open = find_open_pieces(topology, is_repeated);
  if (std::count(is_open.begin(), is_open.end(), true) > 0)
    defects_.closed_holes = close_holes(mesh_, topology, is_open, holes);
  if (defects_.closed_holes > 0) {
    mesh_.solids.resize(mesh_.faces.size(), Mesh::no_solid);
    is_repeated.resize(mesh_.faces.size());
    topology = connect(mesh_, is_repeated);
    is_open = find_open_pieces(topology, is_repeated);
  }

  defects_.pieces = std::ssize(topology.pieces);
  defects_.open_pieces = std::count(is_open.begin(), is_open.end(), true);
  for (const Topology::Piece& piece : topology.pieces) volume_ += is_closed(piece) ? piece.volume : 0;
  for (std::size_t face = 0; face < mesh_.faces.size(); ++face) {
    const int piece = topology.piece_of[face];
    body_of_.push_back(is_open[piece]                                            ? sheet
                       : !is_closed(topology.pieces[piece]) && is_repeated[face] ? inner
                                                                                 : piece);
  }
  tree_ =
      Bvh(static_cast<int>(mesh_.faces.size()), [&](int face) { return bounds_of(mesh_.triangle(face)); });
}

void Surface::for_crossings(const Vec3& origin, const Vec3& direction, double reach,
                            const std::function<void(int, double)>& visit) const {
  const auto is_on_ray = [&](const Bounds& box) { return meets_ray(box, origin, direction, reach); };
  tree_.search(is_on_ray, [&](int face) {
    const double t = intersect(mesh_.triangle(face), origin, direction).value_or(0);
    if (t > 0 && t <= reach) visit(face, t);
  });
}

std::vector<int> Surface::bodies_round(const Vec3& point) const {
  if (!bounds_.contains(point)) return {};
  // No edge of a real model lies along this ray.
  const Vec3 ray{0.7548776662466927, 0.5698402909980532, 0.3247179572447460};
  std::set<int> bodies;
  for_crossings(point, ray, Bounds::far, [&](int face, double /*t*/) {
    if (body_of_[face] >= 0 && !bodies.insert(body_of_[face]).second) bodies.erase(body_of_[face]);
  });
  return {bodies.begin(), bodies.end()};
}

bool Surface::passes_within(double distance, const Vec3& point) const {
  bool is_near = false;
  tree_.search([&](const Bounds& bounds) { return !is_near && bounds.grown(distance).contains(point); },
               [&](int face) { is_near = is_near || distance_to(mesh_.triangle(face), point) <= distance; });
  return is_near;
}

}  // namespace lbm
