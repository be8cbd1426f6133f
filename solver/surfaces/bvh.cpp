#include "solver/surfaces/bvh.hpp"

#include <bit>
#include <span>

namespace lbm {

bool meets_ray(const Bounds& box, const Vec3& origin, const Vec3& direction, double reach) {
  double enters = 0;
  double leaves = reach;
  for (int axis = 0; axis < 3; ++axis) {
    const double low = box.min[axis] - origin[axis];
    const double high = box.max[axis] - origin[axis];
    if (direction[axis] == 0) {
      if (low > 0 || high < 0) return false;
      continue;
    }
    enters = std::max(enters, (direction[axis] > 0 ? low : high) / direction[axis]);
    leaves = std::min(leaves, (direction[axis] > 0 ? high : low) / direction[axis]);
  }
  return enters <= leaves * (1 + 1e-12);
}

struct Bvh::Placed {
  Vec3 centre;
  int item;
};

Bvh::Bvh(int count, const std::function<Bounds(int)>& bounds_of_item)
    : bounds_(2 * std::bit_ceil(ceil_div<std::size_t>(count, most_in_leaf))) {
  std::vector<Placed> items;
  items.reserve(count);
  for (int item = 0; item < count; ++item) items.push_back({bounds_of_item(item).centre(), item});
#pragma omp parallel if (items.size() > 100'000)
#pragma omp single
  build(bounds_of_item, items, 1, 0, items.size());
  for (const Placed& placed : items) items_.push_back(placed.item);
}

void Bvh::build(const std::function<Bounds(int)>& bounds_of_item, std::vector<Placed>& items,
                std::size_t node, std::size_t begin, std::size_t end) {
  const std::span<Placed> own = std::span(items).subspan(begin, end - begin);
  if (own.size() <= most_in_leaf) {
    for (const Placed& placed : own) bounds_[node].take_in(bounds_of_item(placed.item));
    return;
  }
  Bounds centres;
  for (const Placed& placed : own) centres.take_in(placed.centre);
  const int axis = dominant_axis(centres.size());
  const std::size_t middle = (begin + end) / 2;
  std::nth_element(own.begin(), own.begin() + static_cast<std::ptrdiff_t>(middle - begin), own.end(),
                   [axis](const Placed& a, const Placed& b) { return a.centre[axis] < b.centre[axis]; });
#pragma omp task shared(bounds_of_item, items) if (own.size() > 10'000)
  build(bounds_of_item, items, 2 * node, begin, middle);
  build(bounds_of_item, items, 2 * node + 1, middle, end);
#pragma omp taskwait
  bounds_[node] = bounds_[2 * node];
  bounds_[node].take_in(bounds_[2 * node + 1]);
}

}  // namespace lbm
