#include "solver/geometry/patches.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "solver/geometry/cut_finder.hpp"

namespace lbm {
namespace {

/// In cells: how far inside a region's rim a hit must lie, where it `needs_margin`.
constexpr double margin = 1e-2;

/// The way that the air goes through a boundary, where that picks a side.
std::optional<Vec3> facing_of(const BoundaryCondition& boundary, bool is_on_sheet) {
  if (boundary.type == BoundaryType::wall || (!is_on_sheet && !boundary.flow_rate)) return std::nullopt;
  if (boundary.direction) return inflow_sign(boundary) * *boundary.direction;
  const auto& [x, y, z] = boundary.velocity;
  const Vec3 velocity{x.constant, y.constant, z.constant};
  return x.is_constant() && y.is_constant() && z.is_constant() && length(velocity) > 0
             ? std::optional(velocity)
             : std::nullopt;
}

}  // namespace

Role role_of(const BoundaryCondition& boundary) {
  if (boundary.type == BoundaryType::inlet || boundary.flow_rate) return Role::velocity;
  if (boundary.type == BoundaryType::outlet || boundary.type == BoundaryType::opening) return Role::pressure;
  const bool rests = boundary.rotation ? boundary.rotation->speed.is_zero()
                                       : std::ranges::all_of(boundary.velocity, &Profile::is_zero);
  return rests ? Role::resting_wall : Role::moving_wall;
}

Patches::Patches(const Setup& setup, const SurfaceSet& parts)
    : setup_(setup), parts_(parts), claims_(setup.surface_count()), of_boundary_(setup.boundaries.size()) {
  for (int surface = 0; surface < setup.surface_count(); ++surface)
    patches_.push_back({surface, no_boundary, Role::resting_wall});
  for (int index = 0; index < std::ssize(setup.boundaries); ++index) {
    const BoundaryCondition& boundary = setup.boundaries[index];
    within_.push_back(boundary.within ? std::optional(Surface(*boundary.within, Holes::close))
                                      : std::nullopt);
    for (const int face : boundary.faces) add_claim(index, face, "");
    for (const PartPlace& place : boundary.parts) add_claim(index, surface_of_part(place.part), place.solid);
  }
  if (nobodys() > most_patches) {
    throw SetupError("boundaries",
                     fmt::format("parts and boundaries may make up to {} patches. Join some.", most_patches));
  }
  for (std::vector<Claim>& claims : claims_) {
    const auto order = [&](const Claim& claim) {
      return std::pair(-claim.rank, setup.boundaries[patches_[claim.patch].boundary].name);
    };
    std::stable_sort(claims.begin(), claims.end(),
                     [&](const Claim& a, const Claim& b) { return order(a) < order(b); });
    claim_trees_.emplace_back(static_cast<int>(claims.size()),
                              [&](int claim) { return claims[claim].bounds; });
  }
}

void Patches::add_claim(int index, int surface, const std::string& solid) {
  const BoundaryCondition& boundary = setup_.boundaries[index];
  std::vector<Claim>& claims = claims_[surface];
  const bool has_patch = !claims.empty() && patches_[claims.back().patch].boundary == index;
  if (!has_patch) {
    of_boundary_[index].push_back(count());
    patches_.push_back({surface, index, role_of(boundary)});
  }
  Claim claim{
      has_patch ? claims.back().patch : count() - 1, {}, (boundary.within ? 1 : 0) + (solid.empty() ? 0 : 1)};
  claim.bounds = boundary.within ? boundary.within->bounds() : setup_.domain.bounds();
  if (!solid.empty()) {
    const Mesh& mesh = parts_[surface - face_count].mesh();
    claim.solids = solids_named(mesh, solid, "boundaries." + boundary.name + ".at");
    Bounds named;
    for (int face = 0; face < std::ssize(mesh.faces) && !boundary.within; ++face) {
      if (mesh.solid_of(face) != Mesh::no_solid && claim.solids[mesh.solid_of(face)])
        named.take_in(bounds_of(mesh.triangle(face)));
    }
    if (!named.is_empty()) claim.bounds = named.clamped_to(claim.bounds);
  }
  claim.bounds = claim.bounds.grown(flush_distance * setup_.domain.cell_size);
  claims.push_back(std::move(claim));
}

bool Patches::is_on_sheet(const Hit& hit) const {
  return hit.triangle >= 0 && parts_[hit.surface - face_count].is_sheet(hit.triangle);
}

bool Patches::slides_along(int axis, int patch) const {
  if (patches_[patch].role != Role::moving_wall) return false;
  const BoundaryCondition& boundary = setup_.boundaries[patches_[patch].boundary];
  return boundary.rotation ? !lies_along(axis, normalized(boundary.rotation->axis))
                           : !boundary.velocity[axis].is_zero();
}

bool Patches::takes(const Claim& claim, const Hit& hit, bool with_margin) const {
  const int index = patches_[claim.patch].boundary;
  if (!claim.solids.empty()) {
    const int solid =
        hit.triangle < 0 ? Mesh::no_solid : parts_[hit.surface - face_count].mesh().solid_of(hit.triangle);
    if (solid == Mesh::no_solid || !claim.solids[solid]) return false;
  }
  if (hit.surface >= face_count) {
    // A sheet's rim has no area to blow through or to slide along.
    if (hit.is_edge_on && is_on_sheet(hit) && patches_[claim.patch].role != Role::resting_wall) return false;
    const std::optional<Vec3> facing = facing_of(setup_.boundaries[index], is_on_sheet(hit));
    if (facing && dot(normalized(*facing), hit.normal) < 1e-6) return false;
  }
  const std::optional<Surface>& within = within_[index];
  if (!within) return true;

  const Domain& domain = setup_.domain;
  const auto holds = [&](const Vec3& point) {
    const Vec3 inside = domain.bounds().nearest_to(point);
    return within->encloses(inside) || within->passes_within(flush_distance * domain.cell_size, inside);
  };
  if (!holds(hit.point)) return false;
  const Vec3 first = margin * std::ldexp(domain.cell_size, -hit.level) * perpendicular_to(hit.normal);
  const Vec3 second = cross(hit.normal, first);
  return !with_margin || (holds(hit.point + first) && holds(hit.point - first) && holds(hit.point + second) &&
                          holds(hit.point - second));
}

int Patches::patch_at(const Hit& hit) const {
  const Vec3 inside = setup_.domain.bounds().nearest_to(hit.point);
  std::vector<int> near;
  claim_trees_[hit.surface].search([&](const Bounds& box) { return box.contains(inside); },
                                   [&](int claim) { near.push_back(claim); });
  std::sort(near.begin(), near.end());
  const Claim* winner = nullptr;
  for (const int number : near) {
    const Claim& claim = claims_[hit.surface][number];
    if (winner == nullptr) {
      if (takes(claim, hit, hit.needs_margin)) winner = &claim;
    } else if (claim.rank == winner->rank && claim.patch != winner->patch && takes(claim, hit, true) &&
               takes(*winner, hit, true)) {
      const auto name_of = [&](const Claim& of) {
        return setup_.boundaries[patches_[of.patch].boundary].name;
      };
      throw SetupError("boundaries." + name_of(claim),
                       fmt::format("this overlaps boundary `{}` at {}. Move one of them, or make it smaller.",
                                   name_of(*winner), setup_.domain.place_text(hit.point)));
    }
  }
  return winner == nullptr ? hit.surface : winner->patch;
}

std::vector<Triangle> Patches::rims_near(int surface, const Bounds& bounds) const {
  const auto is_near = [wide = bounds.grown(flush_distance * setup_.domain.cell_size)](const Bounds& box) {
    return box.overlaps(wide);
  };
  std::vector<Triangle> triangles;
  claim_trees_[surface].search(is_near, [&](int claim) {
    const std::optional<Surface>& within = within_[patches_[claims_[surface][claim].patch].boundary];
    if (!within) return;
    within->tree().search(is_near, [&](int face) {
      if (is_near(bounds_of(within->mesh().triangle(face))))
        triangles.push_back(within->mesh().triangle(face));
    });
  });
  return triangles;
}

std::vector<int> Patches::inlets_near(int surface, const Bounds& bounds) const {
  std::vector<int> found;
  claim_trees_[surface].search(
      [&](const Bounds& box) { return box.overlaps(bounds); },
      [&](int number) {
        const Claim& claim = claims_[surface][number];
        if (claim.rank > 0 && patches_[claim.patch].role == Role::velocity && claim.bounds.overlaps(bounds))
          found.push_back(claim.patch);
      });
  return found;
}

Hit Patches::hit_of(const Block& block, const Cut& cut) const {
  const Vec3 link = link_vector(cut.met_along);
  const Cell cell = block.to_whole(block.grid.cell_at(cut.offset));
  Hit hit{surface_of_part(cut.part), cut.triangle,
          block.lattice.to_world(to_vec3(cell) + cut.fraction * link), -1 * normalized(link)};
  const Vec3 area = cut.triangle < 0 ? Vec3{} : area_vector(parts_[cut.part].mesh().triangle(cut.triangle));
  hit.is_edge_on = cut.is_edge_on;
  hit.level = block.lattice.level;
  if (length(area) > 0 && !cut.is_edge_on) hit.normal = (dot(area, link) > 0 ? -1 : 1) * normalized(area);
  return hit;
}

Hit Patches::hit_at_face(const Block& block, const Cell& cell, int direction, int face) const {
  // Rounding must not put the point outside the domain, where a root or a logarithm may fail.
  const Bounds inside =
      Bounds{{-0.5, -0.5, -0.5}, to_vec3(block.whole.cells) - Vec3{0.5, 0.5, 0.5}}.grown(-1e-9);
  const Vec3 place = inside.nearest_to(to_vec3(block.to_whole(cell)) + 0.5 * link_vector(direction));
  return {face,
          -1,
          block.lattice.to_world(place),
          link_vector(along(face_axis(face), -face_sign(face))),
          moving_axes(direction) > 1,
          false,
          block.lattice.level};
}

}  // namespace lbm
