#include "solver/geometry/triangle_tree.hpp"

#include <bit>
#include <span>

namespace lbm {

struct TriangleTree::Item {
  Vec3 centre;
  int face;
};

TriangleTree::TriangleTree(const Mesh& mesh)
    : bounds_(2 * std::bit_ceil(ceil_div(mesh.faces.size(), most_in_leaf))) {
  std::vector<Item> items;
  items.reserve(mesh.faces.size());
  for (int face = 0; face < std::ssize(mesh.faces); ++face)
    items.push_back({centroid(mesh.triangle(face)), face});
#pragma omp parallel if (items.size() > 100'000)
#pragma omp single
  build(mesh, items, 1, 0, items.size());
  for (const Item& item : items) faces_.push_back(item.face);
}

void TriangleTree::build(const Mesh& mesh, std::vector<Item>& items, std::size_t node, std::size_t begin,
                         std::size_t end) {
  const std::span<Item> own = std::span(items).subspan(begin, end - begin);
  if (own.size() <= most_in_leaf) {
    for (const Item& item : own) bounds_[node].take_in(bounds_of(mesh.triangle(item.face)));
    return;
  }
  Bounds centres;
  for (const Item& item : own) centres.take_in(item.centre);
  const Vec3 size = centres.size();
  const auto axis = std::max_element(size.begin(), size.end()) - size.begin();
  const std::size_t middle = (begin + end) / 2;
  std::nth_element(own.begin(), own.begin() + static_cast<std::ptrdiff_t>(middle - begin), own.end(),
                   [axis](const Item& a, const Item& b) { return a.centre[axis] < b.centre[axis]; });
#pragma omp task shared(mesh, items) if (own.size() > 10'000)
  build(mesh, items, 2 * node, begin, middle);
  build(mesh, items, 2 * node + 1, middle, end);
#pragma omp taskwait
  bounds_[node] = bounds_[2 * node];
  bounds_[node].take_in(bounds_[2 * node + 1]);
}

}  // namespace lbm
