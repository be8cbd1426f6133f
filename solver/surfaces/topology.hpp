// How a mesh's triangles hang together.
#pragma once

#include "solver/surfaces/mesh.hpp"

namespace lbm {

/// What was found wrong with a mesh, and what was done.
struct Defects {
  Index collapsed = 0, repeated = 0, flipped = 0;
  /// Edges of just one triangle, and of more than two.
  Index open_edges = 0, crowded_edges = 0;
  Index closed_holes = 0;
  Index pieces = 0, open_pieces = 0;
};

/// Makes one of corners that differ only by rounding, and drops triangles that have collapsed or are listed
/// again. Returns for each triangle that is left whether it was listed an even number of times.
std::vector<bool> weld(Mesh& mesh, Defects& defects);

using Edge = std::pair<int, int>;

struct Topology {
  struct Piece {
    /// The edges that an odd number of its triangles share. With none it is closed: all rays from a point
    /// then cross it with the same parity.
    std::vector<Edge> rim;
    /// Whether it has no rim if triangles count as often as they were listed, as where two bodies share a
    /// face.
    bool closes_with_repeats = true;
    double area = 0;
    /// Meaningful if it is closed.
    double volume = 0;
  };

  /// Sets of triangles that edges connect, and for each triangle its own.
  std::vector<Piece> pieces;
  std::vector<int> piece_of;
  Index open_edges = 0, crowded_edges = 0, flipped = 0;
};

/// Of a welded mesh, whose triangles it turns to agree with their neighbours.
Topology connect(Mesh& mesh, const std::vector<bool>& is_repeated);

}  // namespace lbm
