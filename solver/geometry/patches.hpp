#pragma once

#include "solver/geometry/cuts.hpp"
#include "solver/grid/block.hpp"
#include "solver/setup/setup.hpp"
#include "solver/surfaces/surface_set.hpp"

namespace lbm {

/// In order of precedence: a link through an edge of the domain belongs to the face whose role comes first.
enum class Role : std::uint8_t { resting_wall, velocity, pressure, moving_wall };

inline bool is_wall(Role role) { return role == Role::resting_wall || role == Role::moving_wall; }

Role role_of(const BoundaryCondition& boundary);

/// A place on a face or a part, seen from the air.
struct Hit {
  int surface;
  /// Of a part; negative if it is not known.
  int triangle;
  Vec3 point;
  /// Into the air.
  Vec3 normal;
  /// Whether a patch must reach beyond the point to own it.
  bool needs_margin = false;
  /// Of a link that lies in the triangle's plane. The normal is then back along the link.
  bool is_edge_on = false;
  /// That of the cell whose link it is.
  int level = 0;
};

/// Says which boundary owns each place. A patch is the share of one boundary in one surface. The first are
/// the surfaces themselves, for what no boundary owns.
class Patches {
 public:
  static constexpr int no_boundary = -1;
  struct Patch {
    int surface;
    int boundary;
    Role role;
  };

  /// Both must outlive this. Throws a SetupError for a solid that its part does not have.
  Patches(const Setup& setup, const SurfaceSet& parts);

  int count() const { return static_cast<int>(patches_.size()); }
  /// A number for links that no sum is to count.
  int nobodys() const { return count(); }
  const Patch& operator[](int patch) const { return patches_[patch]; }

  /// The patches of a boundary, in rising order.
  const std::vector<int>& of_boundary(int boundary) const { return of_boundary_[boundary]; }

  /// Throws a SetupError where two boundaries overlap.
  int patch_at(const Hit& hit) const;
  /// That of a place on a part, on the side that faces a point.
  int patch_facing(const SurfacePoint& place, const Vec3& point) const {
    return patch_at({surface_of_part(place.part), place.face, place.point, normalized(point - place.point)});
  }
  /// Whether any boundary lies on the surface at all.
  bool is_claimed(int surface) const { return !claims_[surface].empty(); }

  /// The triangles of the boundaries' shapes that may bound a patch of a surface within some bounds.
  std::vector<Triangle> rims_near(int surface, const Bounds& bounds) const;

  /// Those of inlets on a part of a surface, not on all of it, that may reach into some bounds.
  std::vector<int> inlets_near(int surface, const Bounds& bounds) const;

  Hit hit_of(const Block& block, const Cut& cut) const;
  Hit hit_at_face(const Block& block, const Cell& cell, int direction, int face) const;
  bool is_on_sheet(const Hit& hit) const;
  /// Whether a patch is a wall that may move along an axis.
  bool slides_along(int axis, int patch) const;

 private:
  struct Claim {
    int patch;
    /// For each named solid of the part; empty for all of it.
    std::vector<bool> solids;
    /// A higher one beats a lower.
    int rank;
    /// It lies within these.
    Bounds bounds;
  };

  void add_claim(int index, int surface, const std::string& solid);
  bool takes(const Claim& claim, const Hit& hit, bool with_margin) const;

  const Setup& setup_;
  const SurfaceSet& parts_;
  std::vector<Patch> patches_;
  /// For each surface, by falling rank and then by name.
  std::vector<std::vector<Claim>> claims_;
  /// For each surface, over the regions of its claims.
  std::vector<Bvh> claim_trees_;
  std::vector<std::vector<int>> of_boundary_;
  /// For each boundary.
  std::vector<std::optional<Surface>> within_;
};

}  // namespace lbm
