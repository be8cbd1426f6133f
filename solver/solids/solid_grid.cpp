#include "solver/solids/solid_grid.hpp"

#include <numbers>

#include "solver/geometry/facets.hpp"

namespace lbm {
namespace {

/// The empty space in an element conducts this share of what its material does, so that a node with next to
/// none has a temperature.
constexpr double void_share = 1e-3;

/// The shape function of a corner is the product of these.
Vec3 shape_factors(int corner, const Vec3& place) {
  Vec3 factors{};
  for (int axis = 0; axis < 3; ++axis)
    factors[axis] = (corner >> axis & 1) != 0 ? place[axis] : 1 - place[axis];
  return factors;
}

double shape_value(int corner, const Vec3& place) {
  const auto [x, y, z] = shape_factors(corner, place);
  return x * y * z;
}

Vec3 shape_gradient(int corner, const Vec3& place, const Vec3& sides) {
  const Vec3 factors = shape_factors(corner, place);
  Vec3 gradient{};
  for (int axis = 0; axis < 3; ++axis) {
    gradient[axis] = ((corner >> axis & 1) != 0 ? 1 : -1) / sides[axis] * factors[(axis + 1) % 3] *
                     factors[(axis + 2) % 3];
  }
  return gradient;
}

}  // namespace

SolidGrid::SolidGrid(const Domain& domain, const Bounds& bounds, double spacing, double conductivity,
                     double thickness)
    : bounds_(bounds), spacing_(spacing), conductivity_(conductivity), thickness_(thickness) {
  for (int axis = 0; axis < 3; ++axis) {
    const double size = bounds.size()[axis];
    const bool is_plane = size < 1e-3 * spacing;
    counts_[axis] =
        is_plane || domain.ratio()[axis] == 1 ? 1 : static_cast<int>(std::ceil(size / spacing - 1e-6));
    sides_[axis] = is_plane ? spacing : size / counts_[axis];
    wraps_[axis] = is_plane || (domain.periodic[axis] && size > domain.size()[axis] - 1e-3 * spacing);
  }
}

std::pair<Cell, Vec3> SolidGrid::locate(const Vec3& point) const {
  Cell element{};
  Vec3 place{};
  for (int axis = 0; axis < 3; ++axis) {
    const double along =
        std::clamp<double>((point[axis] - bounds_.min[axis]) / sides_[axis], 0, counts_[axis]);
    element[axis] = std::min(static_cast<int>(along), counts_[axis] - 1);
    place[axis] = along - element[axis];
  }
  return {element, place};
}

Vec3 SolidGrid::point_in(const Cell& element, const Vec3& place) const {
  Vec3 point = bounds_.min;
  for (int axis = 0; axis < 3; ++axis) point[axis] += (element[axis] + place[axis]) * sides_[axis];
  return point;
}

void SolidGrid::cut(const Triangle& triangle, double size, double slack,
                    const std::function<void(const Triangle&)>& visit) const {
  Vec3 margin = normalized(area_vector(triangle));
  for (double& along_axis : margin) along_axis = slack * std::abs(along_axis) + 1e-6 * spacing_;
  const Bounds region{bounds_.min - margin, bounds_.max + margin};
  slice_triangle(triangle, size, region, [&](const Triangle& slice) {
    std::vector<Polygon> pieces{{slice.begin(), slice.end()}};
    const Bounds own = bounds_of(slice);
    for (int axis = 0; axis < 3; ++axis) {
      const Vec3 normal = (1 / sides_[axis]) * link_vector(along(axis, 1));
      for (Cell plane = locate(own.min).first; plane[axis] <= locate(own.max).first[axis] + 1; ++plane[axis])
        cut_polygons(pieces, point_in(plane, {}), normal);
    }
    for (const Polygon& piece : pieces) {
      for (std::size_t i = 2; i < piece.size(); ++i) {
        const Triangle bit{piece[0], piece[i - 1], piece[i]};
        if (length(area_vector(bit)) > 0 && region.contains(centroid(bit))) visit(bit);
      }
    }
  });
}

std::array<MaterialPoint, 8> SolidGrid::whole_element() const {
  constexpr double inset = 0.5 - 0.5 * std::numbers::inv_sqrt3;
  std::array<MaterialPoint, 8> points{};
  for (int corner = 0; corner < 8; ++corner)
    points[corner] = {shape_factors(corner, {inset, inset, inset}), element_volume() / 8};
  return points;
}

Cell SolidGrid::corner_of(const Cell& element, int corner) const {
  Cell place = element;
  for (int axis = 0; axis < 3; ++axis) {
    place[axis] += corner >> axis & 1;
    if (wraps_[axis]) place[axis] %= counts_[axis];
  }
  return place;
}

SolidGrid::Node& SolidGrid::node_at(const Cell& corner, const Vec3& centre, Network& network) {
  const auto [node, is_new] = nodes_.try_emplace(corner);
  if (!is_new) return node->second;
  constexpr int width = 4;
  const auto [aggregate, is_first] = aggregates_.try_emplace(
      {corner[0] / width, corner[1] / width, corner[2] / width}, network.aggregate_count);
  network.aggregate_count += is_first ? 1 : 0;
  return node->second = {network.add_node(aggregate->second), 0, centre};
}

void SolidGrid::add_conductances(const Cell& element, std::span<const MaterialPoint> points, double share,
                                 const Vec3& centre, Network& network) {
  std::array<std::array<double, 8>, 8> matrix{};
  for (const auto& [place, volume] : points) {
    std::array<Vec3, 8> gradients{};
    for (int corner = 0; corner < 8; ++corner) gradients[corner] = shape_gradient(corner, place, sides_);
    for (int row = 0; row < 8; ++row) {
      for (int column = 0; column < 8; ++column)
        matrix[row][column] += volume * dot(gradients[row], gradients[column]);
    }
  }
  std::array<int, 8> numbers{};
  for (int corner = 0; corner < 8; ++corner)
    numbers[corner] = node_at(corner_of(element, corner), centre, network).number;
  for (int row = 0; row < 8; ++row) {
    for (int column = 0; column < 8; ++column)
      add_weight(network.conductances[numbers[row]], numbers[column],
                 share * conductivity_ * matrix[row][column]);
  }
}

void SolidGrid::add_material(const Cell& element, std::span<const MaterialPoint> points, Network& network) {
  const Vec3 somewhere = point_in(element, points.front().place);
  add_conductances(element, points, 1, somewhere, network);
  double filled = 0;
  for (const MaterialPoint& point : points) filled += point.volume / element_volume();
  if (filled < 0.999)
    add_conductances(element, whole_element(), void_share * filled * (1 - filled), somewhere, network);
  for (int corner = 0; corner < 8; ++corner) {
    Node& node = nodes_.at(corner_of(element, corner));
    for (const auto& [place, volume] : points) {
      const double share = volume * shape_value(corner, place);
      node.volume += share;
      if (share > 0)
        node.centre = node.centre + share / node.volume * (point_in(element, place) - node.centre);
    }
  }
}

std::optional<Weights> SolidGrid::weights_at(const Vec3& point) const {
  const auto [element, place] = locate(point);
  Weights weights;
  double total = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const double weight = shape_value(corner, place);
    if (weight < 1e-6) continue;
    const auto node = nodes_.find(corner_of(element, corner));
    if (node == nodes_.end()) return std::nullopt;
    add_weight(weights, node->second.number, weight);
    total += weight;
  }
  for (auto& [node, weight] : weights) weight /= total;
  return weights;
}

Weights SolidGrid::attach(const Vec3& point, Network& network) {
  if (std::optional<Weights> weights = weights_at(point)) return std::move(*weights);
  add_conductances(locate(point).first, whole_element(), void_share * std::min(1.0, thickness_ / spacing_),
                   point, network);
  return weights_at(point).value();
}

}  // namespace lbm
