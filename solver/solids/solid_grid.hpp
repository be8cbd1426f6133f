#pragma once

#include <map>

#include "solver/setup/domain.hpp"
#include "solver/solids/heat_network.hpp"
#include "solver/surfaces/mesh.hpp"

namespace lbm {

/// A share of an element's material: where it lies, from 0 to 1 along each axis, and its volume.
struct MaterialPoint {
  Vec3 place;
  double volume;
};

/// Trilinear finite elements in a box round one part. Each is integrated over the material that it holds and
/// no more, so the part may lie at any angle, and be thinner than an element.
class SolidGrid {
 public:
  struct Node {
    /// In the network.
    int number;
    /// Of the material that it stands for, and the centre of that.
    double volume;
    Vec3 centre;
  };

  /// Its elements are at most `spacing` wide. `thickness` is typical of the part.
  SolidGrid(const Domain& domain, const Bounds& bounds, double spacing, double conductivity,
            double thickness);

  const Bounds& bounds() const { return bounds_; }
  const Cell& counts() const { return counts_; }
  /// As it was asked for.
  double spacing() const { return spacing_; }
  double element_volume() const { return sides_[0] * sides_[1] * sides_[2]; }
  const std::map<Cell, Node>& nodes() const { return nodes_; }

  /// The nearest element, and the place in it.
  std::pair<Cell, Vec3> locate(const Vec3& point) const;
  Vec3 point_in(const Cell& element, const Vec3& place) const;

  /// Cuts a triangle into pieces that are no longer than `size` and lie in one element each. Along its normal
  /// it may lie `slack` outside them.
  void cut(const Triangle& triangle, double size, double slack,
           const std::function<void(const Triangle&)>& visit) const;

  void add_material(const Cell& element, std::span<const MaterialPoint> points, Network& network);
  /// What interpolates the temperature at a point. It adds the nodes that this takes.
  Weights attach(const Vec3& point, Network& network);
  /// Nothing where it has no nodes.
  std::optional<Weights> weights_at(const Vec3& point) const;

  /// Gauss's rule for a whole element.
  std::array<MaterialPoint, 8> whole_element() const;

 private:
  Cell corner_of(const Cell& element, int corner) const;
  /// `centre` is that of a new one.
  Node& node_at(const Cell& corner, const Vec3& centre, Network& network);
  void add_conductances(const Cell& element, std::span<const MaterialPoint> points, double share,
                        const Vec3& centre, Network& network);

  Bounds bounds_;
  double spacing_, conductivity_, thickness_;
  Cell counts_{};
  Vec3 sides_{};
  /// Whether the last nodes along an axis are the first ones.
  Triple<bool> wraps_{};
  std::map<Cell, Node> nodes_;
  std::map<Cell, int> aggregates_;
};

}  // namespace lbm
