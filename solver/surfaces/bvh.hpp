#pragma once

#include <functional>
#include <vector>

#include "solver/base/vec3.hpp"

namespace lbm {

/// Whether `origin + t direction` is in the box for some t from 0 to `reach`.
bool meets_ray(const Bounds& box, const Vec3& origin, const Vec3& direction, double reach);

/// A bounding volume hierarchy: nested boxes round numbered items, so that those near a point or a ray are
/// found in logarithmic time.
class Bvh {
 public:
  Bvh() = default;
  Bvh(int count, const std::function<Bounds(int)>& bounds_of_item);

  /// Calls `visit(item)` for at least those whose bounds `may_hold` accepts.
  template <class Test, class Visit>
  void search(const Test& may_hold, const Visit& visit) const {
    if (!items_.empty()) search_below(1, 0, items_.size(), may_hold, visit);
  }

 private:
  static constexpr std::size_t most_in_leaf = 8;
  struct Placed;

  void build(const std::function<Bounds(int)>& bounds_of_item, std::vector<Placed>& items, std::size_t node,
             std::size_t begin, std::size_t end);

  template <class Test, class Visit>
  void search_below(std::size_t node, std::size_t begin, std::size_t end, const Test& may_hold,
                    const Visit& visit) const {
    if (!may_hold(bounds_[node])) return;
    if (end - begin <= most_in_leaf) {
      for (std::size_t i = begin; i < end; ++i) visit(items_[i]);
      return;
    }
    search_below(2 * node, begin, (begin + end) / 2, may_hold, visit);
    search_below(2 * node + 1, (begin + end) / 2, end, may_hold, visit);
  }

  /// Node n has the children 2n and 2n + 1, which halve its stretch of the items.
  std::vector<Bounds> bounds_;
  std::vector<int> items_;
};

}  // namespace lbm
