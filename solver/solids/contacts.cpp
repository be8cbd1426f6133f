#include "solver/solids/contacts.hpp"

#include "solver/surfaces/shapes.hpp"

namespace lbm {
namespace {

/// A perfect contact resists as this share of an element does, or of a thinner part.
constexpr double contact_depth = 0.003;

/// In elements: how finely the rim of a contact is found.
constexpr double finest_rim = 1.0 / 24;

class ContactFinder {
 public:
  ContactFinder(const Setup& setup, const Geometry& geometry, ThermalPlan& plan)
      : setup_(setup), geometry_(geometry), plan_(plan), matter_(plan.matter), sides_(setup.grid().sides) {}

  /// Where a surface bounds the part's material, or runs through it.
  void add_body(int part) {
    const SolidGrid& grid = plan_.grids.at(part);
    const Bounds near = grid.bounds().grown(matter_.tolerance());
    for (int face = 0; face < face_count; ++face) {
      if (!has_heat(face)) continue;
      const Mesh mesh = box_mesh(setup_.domain.lattice().face(face));
      for (int half = 0; half < std::ssize(mesh.faces); ++half)
        add_triangle(part, face, -1, mesh.triangle(half));
    }
    for (int other = 0; other < geometry_.surfaces.count(); ++other) {
      const Surface& surface = geometry_.surfaces[other];
      const bool conducts = other != part && plan_.grids.contains(other);
      if (!surface.bounds().overlaps(near) || (!conducts && !has_heat(surface_of_part(other)))) continue;
      surface.tree().search(
          [&](const Bounds& box) { return box.overlaps(near); },
          [&](int face) {
            if (!conducts || matter_.is_sheet(other, face) || matter_.comes_before(other, part))
              add_triangle(part, surface_of_part(other), face, surface.mesh().triangle(face));
          });
    }
  }

  /// A sheet touches with its face or with its edge.
  void add_sheets(int part) {
    const SolidGrid& grid = plan_.grids.at(part);
    const Mesh& mesh = geometry_.surfaces[part].mesh();
    for (int face = 0; face < std::ssize(mesh.faces); ++face) {
      if (!matter_.is_sheet(part, face) || geometry_.is_open_end[part][face]) continue;
      grid.cut(mesh.triangle(face), grid.spacing(), 0, [&](const Triangle& piece) {
        if (lies_in_symmetry(piece)) return;
        // Any other heat on a sheet acts on those of its sides that the air touches.
        for (const auto& [own, patch] : pieces_of(piece, surface_of_part(part), face)) {
          if (holds_temperature(patch))
            add(part, own.hit.point, length(area_vector(own.corners)), resistance_at(part, face), own.hit);
        }
        add_crossings(part, piece);
        add_sheet_piece(part, face, piece);
      });
    }
  }

  void finish() const {
    for (const auto& [place, joint] : joints_) {
      Weights weights;
      add_weights(weights, joint.weights, 1 / joint.area);
      if (joint.boundary == Patches::no_boundary) {
        plan_.network.add_link(std::move(weights), joint.conductance);
        continue;
      }
      plan_.coupling.touches_conductor[joint.boundary] = true;
      plan_.add_wall_supply(setup_.boundaries[joint.boundary], joint.point, joint.area, std::move(weights),
                            joint.conductance);
    }
  }

 private:
  /// All contact between two things within one element of the coarser grid. To tie them point by point would
  /// leave them only the temperatures that both grids can show.
  struct Joint {
    int boundary = Patches::no_boundary;
    Vec3 point{};
    double area = 0, conductance = 0;
    /// Times the area.
    Weights weights;
  };

  bool has_heat(int surface) const {
    for (int index = 0; index < std::ssize(setup_.boundaries) && geometry_.patches.is_claimed(surface);
         ++index) {
      const auto is_there = [&](int patch) { return geometry_.patches[patch].surface == surface; };
      if (setup_.boundaries[index].heat &&
          std::ranges::any_of(geometry_.patches.of_boundary(index), is_there))
        return true;
    }
    return false;
  }

  SolidBody& body_of(int part) const {
    return *std::ranges::find(plan_.bodies, surface_of_part(part), &SolidBody::surface);
  }

  bool holds_temperature(int patch) const {
    const int boundary = geometry_.patches[patch].boundary;
    if (boundary == Patches::no_boundary) return false;
    const std::optional<WallHeat>& heat = setup_.boundaries[boundary].heat;
    return heat && heat->kind == WallHeat::Kind::temperature;
  }

  double gap_to_face(int face, const Vec3& point) const {
    return std::abs(point[face_axis(face)] - setup_.domain.lattice().face(face).min[face_axis(face)]);
  }

  /// A part's end in a periodic or a slip face is no surface.
  bool lies_in_symmetry(const Triangle& piece) const {
    for (int face = 0; face < face_count; ++face) {
      if (sides_[face] != Side::closed && gap_to_face(face, centroid(piece)) < matter_.tolerance() &&
          lies_along(face_axis(face), normalized(area_vector(piece))))
        return true;
    }
    return false;
  }

  /// Of a square metre, from the surface to where the part's grid has its temperature.
  double resistance_at(int part, int triangle = -1) const {
    const double depth =
        triangle >= 0 && matter_.is_sheet(part, triangle)
            ? matter_.thickness(part) / 2
            : contact_depth * std::min(plan_.grids.at(part).spacing(), matter_.thickness(part));
    return depth / setup_.parts[part].conductor.value().material.conductivity;
  }

  std::vector<PatchPiece> pieces_of(const Triangle& piece, int surface, int triangle) const {
    std::vector<PatchPiece> pieces;
    add_patch_pieces({piece, {surface, triangle, centroid(piece), normalized(area_vector(piece))}},
                     geometry_.patches, setup_.domain.cell_size, pieces);
    return pieces;
  }

  void add_triangle(int part, int surface, int face, const Triangle& triangle) {
    const SolidGrid& grid = plan_.grids.at(part);
    const auto other = plan_.grids.find(surface - face_count);
    const double size =
        other == plan_.grids.end() ? grid.spacing() : std::min(grid.spacing(), other->second.spacing());
    if (surface == surface_of_part(part) && matter_.is_sheet(part, face)) return;
    const Vec3 normal = normalized(area_vector(triangle));
    // Where the part's surface runs through a piece, so does the rim of the contact.
    const auto is_even = [&](const Triangle& piece) {
      const auto is_rim = [&](const SurfacePoint& near) {
        const Vec3 area = area_vector(geometry_.surfaces[near.part].mesh().triangle(near.face));
        return near.part == part && std::abs(dot(area, normal)) < 0.9 * length(area);
      };
      return surface == surface_of_part(part) || longest_side(piece) < finest_rim * grid.spacing() ||
             !geometry_.surfaces.nearest(centroid(piece), 0.67 * longest_side(piece), is_rim);
    };
    const auto add_piece = [&](const Triangle& piece) {
      const Vec3 step = matter_.tolerance() * normal;
      if (!matter_.is_of(part, centroid(piece) + step) && !matter_.is_of(part, centroid(piece) - step))
        return;
      for (const auto& [facet, patch] : pieces_of(piece, surface, face))
        add(part, facet.hit.point, length(area_vector(facet.corners)), resistance_at(part), facet.hit);
    };
    grid.cut(triangle, size, matter_.tolerance(), [&](const Triangle& piece) {
      if (!lies_in_symmetry(piece)) subdivide(piece, is_even, add_piece);
    });
  }

  /// A sheet that passes through another part's surface touches it along a line.
  void add_crossings(int part, const Triangle& piece) {
    std::map<int, std::vector<Hit>> by_part;
    for (int side = 0; side < 3; ++side) {
      const Vec3 way = piece[(side + 1) % 3] - piece[side];
      geometry_.surfaces.for_crossings(piece[side], way, 1, [&](int other, int face, double share) {
        const Vec3 normal = normalized(area_vector(geometry_.surfaces[other].mesh().triangle(face)));
        if (other != part && std::abs(dot(normal, way)) > 1e-3 * length(way))
          by_part[other].push_back({surface_of_part(other), face, piece[side] + share * way, normal});
      });
    }
    for (const auto& [other, hits] : by_part) {
      const Vec3& from = hits.front().point;
      const Vec3& to = hits.back().point;
      add(part, 0.5 * (from + to), matter_.thickness(part) * length(to - from), resistance_at(part),
          hits.front());
    }
  }

  /// What a point of a sheet touches, if anything: a part, or else a closed face.
  std::optional<Hit> touched_by(int part, const Vec3& point, const Vec3& normal) const {
    double reach = matter_.tolerance();
    int inside = -1;
    for (const int other : geometry_.surfaces.parts_round(point)) {
      if (other == part || !matter_.fills(other, point)) continue;
      inside = other;
      reach = Bounds::far;
    }
    const auto found = geometry_.surfaces.nearest(point, reach, [&](const SurfacePoint& each) {
      return inside < 0 ? each.part != part : each.part == inside;
    });
    if (found) return Hit{surface_of_part(found->part), found->face, found->point, normal};
    for (int face = 0; face < face_count; ++face) {
      if (sides_[face] == Side::closed && gap_to_face(face, point) < matter_.tolerance())
        return Hit{face, -1, point, link_vector(along(face_axis(face), -face_sign(face)))};
    }
    return std::nullopt;
  }

  void add_sheet_piece(int part, int face, const Triangle& piece) {
    const Vec3 normal = normalized(area_vector(piece));
    std::vector<Vec3> corners;
    std::ranges::copy_if(piece, std::back_inserter(corners),
                         [&](const Vec3& corner) { return touched_by(part, corner, normal).has_value(); });
    if (corners.size() < 2) return;
    const bool is_edge = corners.size() == 2;
    const Vec3 point = is_edge ? 0.5 * (corners[0] + corners[1]) : centroid(piece);
    const std::optional<Hit> hit = touched_by(part, point, normal);
    if (!hit) return;
    if (is_edge) {
      const double area = matter_.thickness(part) * length(corners[1] - corners[0]);
      return add(part, point, area, resistance_at(part), *hit);
    }
    // A body finds the sheets that lie on it, and of two sheets the first finds the other.
    const int other = hit->surface - face_count;
    if (!plan_.grids.contains(other) ||
        (matter_.is_sheet(other, hit->triangle) && matter_.comes_before(part, other)))
      add(part, point, length(area_vector(piece)), resistance_at(part, face), *hit);
  }

  /// Joins a point of the part to the conductor at `hit`, or else to the heat of the wall there.
  void add(int part, const Vec3& point, double area, double resistance, const Hit& hit) {
    SolidGrid& grid = plan_.grids.at(part);
    const auto other =
        hit.surface == surface_of_part(part) ? plan_.grids.end() : plan_.grids.find(hit.surface - face_count);
    const bool is_between_parts = other != plan_.grids.end();
    const int boundary =
        is_between_parts ? Patches::no_boundary : geometry_.patches[geometry_.patches.patch_at(hit)].boundary;
    if (area == 0 ||
        (!is_between_parts && (boundary == Patches::no_boundary || !setup_.boundaries[boundary].heat)))
      return;
    const SolidGrid& coarser =
        is_between_parts && other->second.spacing() > grid.spacing() ? other->second : grid;
    const std::string& partner =
        is_between_parts ? setup_.parts[other->first].name : setup_.boundaries[boundary].name;
    Joint& joint = joints_[{setup_.parts[part].name, is_between_parts, partner, coarser.locate(point).first}];
    // A part may be hottest where it is heated.
    if (joint.area == 0) {
      body_of(part).places.push_back(grid.attach(point, plan_.network));
      if (is_between_parts)
        body_of(other->first).places.push_back(other->second.attach(point, plan_.network));
    }
    joint.boundary = boundary;
    joint.area += area;
    joint.point = joint.point + area / joint.area * (point - joint.point);
    add_weights(joint.weights, grid.attach(point, plan_.network), area);
    if (is_between_parts) {
      add_weights(joint.weights, other->second.attach(point, plan_.network), -area);
      resistance += resistance_at(other->first, hit.triangle);
    }
    joint.conductance += area / resistance;
  }

  const Setup& setup_;
  const Geometry& geometry_;
  ThermalPlan& plan_;
  const Matter& matter_;
  std::array<Side, face_count> sides_;
  std::map<std::tuple<std::string_view, bool, std::string_view, Cell>, Joint> joints_;
};

}  // namespace

void add_contacts(const Setup& setup, const Geometry& geometry, ThermalPlan& plan) {
  ContactFinder finder(setup, geometry, plan);
  for (const SolidBody& body : plan.bodies) {
    const int part = body.surface - face_count;
    if (geometry.surfaces[part].volume() > 0) finder.add_body(part);
    finder.add_sheets(part);
  }
  finder.finish();
}

}  // namespace lbm
