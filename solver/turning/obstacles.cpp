#include "solver/turning/obstacles.hpp"

#include <fmt/format.h>

#include "solver/base/parallel.hpp"
#include "solver/grid/face_cells.hpp"

namespace lbm {
namespace {

/// In cells: how far the facets of a round wall may lie from where it was before it turned.
constexpr double roundness = 0.25;
/// In radians. No polygon comes back onto itself at all three.
constexpr std::array trial_angles{1.0, 2.4, 4.3};

/// `distance` and `needed` are in cells of the level.
[[noreturn]] void refuse(const Setup& setup, int level, const std::vector<int>& parts,
                         const std::string& obstacle, double distance, double needed,
                         const std::string& exception = "") {
  const std::string& name = setup.parts[parts.front()].name;
  std::string names = name;
  for (const int part : std::span(parts).subspan(1)) names += " with " + setup.parts[part].name;
  const double cell_size = setup.domain.lattice(level).cell_size;
  std::string remedy = "Move one of them";
  // Discs stand for the swept body, and are true to half a cell.
  if (distance > 0.5) {
    remedy += fmt::format(", or add to `refine`: `{0}: {{near: {0}, cell_size: {1:.9g}}}`", name,
                          std::ldexp(cell_size, -static_cast<int>(std::ceil(std::log2(needed / distance)))));
  } else {
    remedy += fmt::format(
        ". It sweeps a radius of {:.3g} m round an axis through {}: check its `spin.center` and `unit`",
        SweptBody(setup, parts, level).radius(),
        setup.domain.place_text(setup.spin_of(parts.front()).centre));
  }
  throw SetupError(
      "geometry." + name + ".spin",
      fmt::format("{} is in the way: it lies {} what {} sweeps, and needs a gap of {:g} cells, or "
                  "{:.3g} m{}. {}.",
                  obstacle, distance > 0 ? fmt::format("{:.2g} m from", distance * cell_size) : "in", names,
                  needed, needed * cell_size, exception, remedy));
}

class WallFinder {
 public:
  WallFinder(const Setup& setup, const Voxels& voxels, const std::vector<int>& parts, const SweptBody& body)
      : setup_(setup), voxels_(voxels), parts_(parts), spin_(setup.spin_of(parts.front())), body_(body) {}

  RoundWalls find() const {
    const Block& block = voxels_.block;
    const std::span<const Cut> cuts = voxels_.cuts.all();
    std::vector<Finding> found = parallel_collect<Finding>(std::ssize(cuts), [&](Index i, auto& some) {
      if (cuts[i].triangle < 0 || cuts[i].is_edge_on || !voxels_.is_stepped(cuts[i])) return;
      const Hit hit = voxels_.patches().hit_of(block, cuts[i]);
      if (const double distance = body_.distance(hit.point, overset::gap); distance < overset::gap)
        some.push_back({hit.surface, voxels_.patches().patch_at(hit), distance, is_round(hit)});
    });
    for (int face = 0; face < face_count; ++face) {
      for_cells_at_face(block, face, [&](const Cell& cell) {
        if (voxels_.is_active(cell) && voxels_.is_open(cell, outward(face))) try_face(face, cell, found);
      });
    }
    return conclude(found);
  }

 private:
  struct Finding {
    int surface;
    /// Negative at a face that is not closed.
    int patch;
    double distance;
    bool is_round;
  };

  Vec3 turned(const Vec3& point, double angle) const {
    return spin_.centre + turned_about(normalized(spin_.axis), angle, point - spin_.centre);
  }

  /// A wall that turns within itself about the same axis will do.
  bool is_same_all_round(int patch) const {
    const Patches::Patch& own = voxels_.patches()[patch];
    // A turning grid's air cannot trade heat with the solids.
    if (setup_.conductor_at(own.surface) != nullptr) return false;
    if (own.boundary == Patches::no_boundary) return true;
    const BoundaryCondition& wall = setup_.boundaries[own.boundary];
    if (!is_wall(own.role) || (wall.heat && wall.heat->value.varies_in_space())) return false;
    if (wall.heat && (!wall.heat->layers.empty() ||
                      (setup_.has_radiation() && wall.heat->kind != WallHeat::Kind::temperature)))
      return false;
    const Vec3 axis = normalized(spin_.axis);
    return own.role == Role::resting_wall ||
           (wall.rotation && length(cross(axis, normalized(wall.rotation->axis))) < 1e-4 &&
            length(cross(axis, wall.rotation->centre - spin_.centre)) < roundness * cell_size());
  }

  bool is_round(const Hit& hit) const {
    const Patches& patches = voxels_.patches();
    const int patch = patches.patch_at(hit);
    return is_same_all_round(patch) && std::ranges::all_of(trial_angles, [&](double angle) {
             Hit other = hit;
             other.point = turned(hit.point, angle);
             other.normal = turned(spin_.centre + hit.normal, angle) - spin_.centre;
             if (hit.surface < face_count) return patches.patch_at(other) == patch || hit.needs_margin;
             return voxels_.surfaces()
                 .nearest(other.point, roundness * cell_size(),
                          [&](const SurfacePoint& near) {
                            other.triangle = near.face;
                            return surface_of_part(near.part) == hit.surface &&
                                   patches.patch_at(other) == patch;
                          })
                 .has_value();
           });
  }

  void try_face(int face, const Cell& cell, std::vector<Finding>& found) const {
    const Hit hit = voxels_.patches().hit_at_face(voxels_.block, cell, outward(face), face);
    const double distance = body_.distance(hit.point, overset::gap);
    if (distance >= overset::gap) return;
    const bool is_across = std::abs(normalized(spin_.axis)[face_axis(face)]) > 1 - 1e-13;
    if (voxels_.block.whole.sides[face] != Side::closed)
      return found.push_back({face, -1, distance, is_across});
    found.push_back({face, voxels_.patches().patch_at(hit), distance, is_across && is_round(hit)});
  }

  RoundWalls conclude(const std::vector<Finding>& found) const {
    const Ranks& ranks = voxels_.block.ranks;
    const auto order = [](const Finding& f) { return std::tuple(f.is_round, f.distance, f.surface); };
    const Finding none{0, -1, overset::gap, true};
    const Finding worst =
        std::ranges::min(ranks.each(found.empty() ? none : std::ranges::min(found, {}, order)), {}, order);
    if (!worst.is_round) {
      refuse(setup_, voxels_.level(), parts_,
             (worst.surface < face_count ? "the face " : "part ") + setup_.surface_name(worst.surface),
             worst.distance, overset::gap,
             ". Only a wall that is round about the axis may be nearer, and only if any motion is a "
             "`rotation` and its heat does not vary "
             "in space. It cannot have a `material` or `layers`, nor with radiation any heat but a "
             "`temperature`");
    }
    RoundWalls walls;
    for (const Finding& finding : found) {
      if (finding.patch >= 0) walls.patches.insert(finding.patch);
      if (finding.surface < face_count) walls.faces.insert(finding.surface);
    }
    return {ranks.united(walls.patches), ranks.united(walls.faces)};
  }

  double cell_size() const { return voxels_.block.lattice.cell_size; }

  const Setup& setup_;
  const Voxels& voxels_;
  const std::vector<int>& parts_;
  const Rotation& spin_;
  const SweptBody& body_;
};

void refuse_zones(const Setup& setup, int level, const std::vector<int>& parts, const SweptBody& body) {
  const Lattice lattice = setup.domain.lattice(level);
  const CellSet near = body.cells_within(overset::gap);
  for (const Zone& zone : setup.zones) {
    if (!zone.has_passage() && !zone.rotor && zone.sources.empty()) continue;
    const double reach =
        zone.rotor ? 2.5 * std::max(2 * lattice.cell_size, zone.rotor->best_width()) : lattice.cell_size;
    const Bounds bounds = zone.shape.bounds().grown(reach);
    const std::vector<Cell> cells = near.within(lattice.nearest_cells(bounds)).cells();
    const Surface shape(zone.shape, Holes::close);
    const std::vector<double> distances =
        parallel_collect<double>(std::ssize(cells), [&](Index i, auto& some) {
          const Vec3 point = lattice.centre(cells[i]);
          if (shape.encloses(point) || shape.passes_within(reach, point))
            some.push_back(body.distance(point, overset::gap));
        });
    if (distances.empty()) continue;
    const double more = std::ceil(reach / lattice.cell_size);
    const double least = std::ranges::min(distances);
    refuse(setup, level, parts, "zone " + zone.name, least > 0 ? least + more - 1 : 0, overset::gap + more);
  }
}

void refuse_vents(const Setup& setup, const std::vector<int>& parts) {
  const auto turns = [&](const PartPlace& place) { return std::ranges::count(parts, place.part) > 0; };
  for (const BoundaryCondition& boundary : setup.boundaries) {
    const auto place = std::ranges::find_if(boundary.parts, turns);
    if (place == boundary.parts.end()) continue;
    const std::string key = "boundaries." + boundary.name + ".at";
    const std::string& name = setup.parts[place->part].name;
    if (passes_air(boundary))
      throw SetupError(key,
                       fmt::format("{} turns, so it can only be a wall. Let the air pass elsewhere.", name));
    if (boundary.rotation || !std::ranges::all_of(boundary.velocity, &Profile::is_zero)) {
      throw SetupError(
          key,
          fmt::format("{} moves by its `spin` already. Remove this wall's `rotation` or `velocity`.", name));
    }
    if (boundary.heat && boundary.heat->kind == WallHeat::Kind::power &&
        !(boundary.faces.empty() && std::ranges::all_of(boundary.parts, turns))) {
      throw SetupError(key, fmt::format("one `power` cannot be shared between {} and what does not turn with "
                                        "it. Give each a boundary of its own.",
                                        name));
    }
  }
  for (const int part : setup.domain.air_at ? parts : std::vector<int>{}) {
    if (!Surface(setup.parts[part].mesh, setup.parts[part].holes).encloses(*setup.domain.air_at)) continue;
    throw SetupError("domain.air_at",
                     fmt::format("this lies inside {}, which turns and is solid. Move it into "
                                 "the air.",
                                 setup.parts[part].name));
  }
}

}  // namespace

void check_turning_parts(const Setup& setup) {
  for (const std::vector<int>& parts : spinning_groups(setup)) refuse_vents(setup, parts);
}

RoundWalls find_round_walls(const Setup& setup, const Voxels& voxels, const std::vector<int>& parts,
                            const SweptBody& body) {
  RoundWalls walls = WallFinder(setup, voxels, parts, body).find();
  refuse_zones(setup, voxels.level(), parts, body);
  return walls;
}

void refuse_contact(const Setup& setup, int level, const std::vector<int>& parts, const SweptBody& body,
                    const std::vector<int>& others) {
  // Each grid's donors must be cells that the resting one steps.
  constexpr double needed = overset::farthest_donor + overset::rim;
  const Lattice lattice = setup.domain.lattice(level);
  const SweptBody other(setup, others, level);
  double least = needed;
  for (const Cell& cell : other.cells_within(1).overlap(body.cells_within(needed)).cells()) {
    const Vec3 point = lattice.centre(cell);
    least = std::min(least, body.distance(point, needed) + other.distance(point, 1));
  }
  if (least < needed)
    refuse(setup, level, parts, "part " + setup.parts[others.front()].name + ", which turns otherwise,",
           least, needed);
}

}  // namespace lbm
