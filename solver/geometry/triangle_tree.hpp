#pragma once

#include "solver/geometry/mesh.hpp"

namespace lbm {

/// Nested boxes round a mesh's triangles, so that those near a point or a ray are found in logarithmic time.
class TriangleTree {
 public:
  TriangleTree() = default;
  explicit TriangleTree(const Mesh& mesh);

  /// Calls `visit(face)` for at least those whose bounds `may_hold` accepts.
  template <class Test, class Visit>
  void search(const Test& may_hold, const Visit& visit) const {
    if (!faces_.empty()) search_below(1, 0, faces_.size(), may_hold, visit);
  }

 private:
  static constexpr std::size_t most_in_leaf = 8;
  struct Item;

  void build(const Mesh& mesh, std::vector<Item>& items, std::size_t node, std::size_t begin,
             std::size_t end);

  template <class Test, class Visit>
  void search_below(std::size_t node, std::size_t begin, std::size_t end, const Test& may_hold,
                    const Visit& visit) const {
    if (!may_hold(bounds_[node])) return;
    if (end - begin <= most_in_leaf) {
      for (std::size_t i = begin; i < end; ++i) visit(faces_[i]);
      return;
    }
    search_below(2 * node, begin, (begin + end) / 2, may_hold, visit);
    search_below(2 * node + 1, (begin + end) / 2, end, may_hold, visit);
  }

  /// Node n has the children 2n and 2n + 1, which halve its stretch of the faces.
  std::vector<Bounds> bounds_;
  std::vector<int> faces_;
};

}  // namespace lbm
