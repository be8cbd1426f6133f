#include "solver/planning/tagging.hpp"

#include <algorithm>
#include <deque>

#include "solver/base/parallel.hpp"
#include "solver/surfaces/shapes.hpp"

namespace lbm {

namespace {

/// Some triangles of a surface, and perhaps its inside.
struct Target {
  const Surface* surface;
  /// For each named solid; empty for all triangles.
  std::vector<bool> solids;
  bool is_filled = false;

  /// Negative inside. It is exact only from `least` to `most`, and else gives a bound beyond them.
  double distance(const Vec3& point, double least, double most) const {
    const bool is_inside = is_filled && surface->encloses(point);
    const double enough = is_inside ? -most : least;
    double nearest = std::nextafter(std::max(0.0, is_inside ? -least : most), Bounds::far);
    surface->tree().search(
        [&](const Bounds& box) {
          return nearest > enough && length(box.nearest_to(point) - point) < nearest;
        },
        [&](int face) {
          const int solid = surface->mesh().solid_of(face);
          if (solids.empty() || (solid != Mesh::no_solid && solids[solid]))
            nearest = std::min(nearest, distance_to(surface->mesh().triangle(face), point));
        });
    return is_inside ? -nearest : nearest;
  }
};

/// Finds the cells near some targets by halving boxes, at a cost that follows the border of the result.
class Tagger {
 public:
  Tagger(const Setup& setup, const Geometry& geometry, const Refinement& refinement)
      : lattice_(setup.domain.lattice(refinement.level - 1)) {
    if (refinement.shape) targets_.push_back(filled(*refinement.shape));
    for (const int face : refinement.faces)
      targets_.push_back(filled(box_mesh(setup.domain.lattice().face(face))));
    for (const auto& [part, solid] : refinement.parts) {
      const Surface& surface = geometry.surfaces[part];
      targets_.push_back({&surface, solid.empty() ? std::vector<bool>{}
                                                  : solids_named(surface.mesh(), solid,
                                                                 "refine." + refinement.name + ".near")});
    }
    if (refinement.within) within_ = filled(*refinement.within);
    // A shape takes the cells that reach into it. A surface needs three fine cells to either side.
    const bool is_solid_shape = refinement.shape && targets_.front().surface->volume() > 0;
    reach_ = std::max(refinement.distance, (is_solid_shape ? 0.499 : 1.5) * lattice_.cell_size);
  }

  Bounds bounds() const {
    Bounds all;
    for (const Target& target : targets_) all.take_in(target.surface->bounds());
    return within_ ? all.overlap(within_->surface->bounds()) : all;
  }

  CellSet tag(const Bounds& only, const Ranks& ranks) const {
    const Bounds near = bounds().grown(reach_).overlap(only).overlap(lattice_.bounds());
    if (near.is_empty()) return {};
    std::vector<Box> jobs{lattice_.nearest_cells(near)};
    for (int round = 0; round < 12; ++round) {
      std::vector<Box> halves;
      for (const Box& job : jobs) halve(job, [&](const Box& half) { halves.push_back(half); });
      jobs = std::move(halves);
    }
    std::vector<std::vector<RowRun>> found(jobs.size());
    parallel_for(std::ssize(jobs), [&](Index job) {
      if (job % ranks.count() != ranks.rank()) return;
      search(jobs[job], found[job]);
      found[job] = CellSet(std::move(found[job])).runs();
    });
    CellSet cells(ranks.gather<RowRun>(joined(found)));
    if (!cells.empty() || !near.contains(bounds().centre())) return cells;
    const Cell only_cell = lattice_.nearest_cell(bounds().centre());
    return CellSet(Box{only_cell, only_cell + Cell{1, 1, 1}});
  }

 private:
  /// A single cell stays whole.
  static void halve(const Box& box, const std::function<void(const Box&)>& visit) {
    const int axis = dominant_axis(to_vec3(box.size()));
    Box first = box;
    Box second = box;
    first.end[axis] = second.begin[axis] = box.begin[axis] + box.size()[axis] / 2;
    if (!first.is_empty()) visit(first);
    visit(second);
  }

  Target filled(const Mesh& mesh) { return {&shapes_.emplace_back(mesh, Holes::close), {}, true}; }

  void search(const Box& box, std::vector<RowRun>& found) const {
    const Vec3 span = to_vec3(box.size() - Cell{1, 1, 1});
    const Vec3 centre = lattice_.to_world(to_vec3(box.begin) + 0.5 * span);
    const double radius = lattice_.cell_size * length(span) / 2;
    const auto distance_of = [&](const Target& target) {
      return target.distance(centre, reach_ - radius, reach_ + radius);
    };
    double distance = Bounds::far;
    for (const Target& target : targets_)
      distance = distance > reach_ - radius ? std::min(distance, distance_of(target)) : distance;
    if (within_ && distance <= reach_ + radius) distance = std::max(distance, distance_of(*within_));

    if (distance > reach_ + radius) return;
    if (distance > reach_ - radius) return halve(box, [&](const Box& half) { search(half, found); });
    const CellSet all(box);
    found.insert(found.end(), all.runs().begin(), all.runs().end());
  }

  Lattice lattice_;
  std::deque<Surface> shapes_;
  std::vector<Target> targets_;
  std::optional<Target> within_;
  double reach_;
};

double area_within(const Mesh& mesh, const Bounds& bounds) {
  double area = 0;
  for (int face = 0; face < std::ssize(mesh.faces); ++face) {
    Triangle triangle = mesh.triangle(face);
    for (Vec3& corner : triangle) corner = bounds.nearest_to(corner);
    area += length(area_vector(triangle));
  }
  return area;
}

}  // namespace

CellSet tag_cells(const Setup& setup, const Geometry& geometry, const Refinement& refinement,
                  const Bounds& only, const Ranks& ranks) {
  return Tagger(setup, geometry, refinement).tag(only, ranks);
}

double surface_cells(const Setup& setup, const Refinement& refinement) {
  const Bounds domain = setup.domain.bounds();
  const Bounds region = refinement.within ? refinement.within->bounds() : domain;
  const Bounds bounds = region.clamped_to(domain);
  double area = refinement.shape ? area_within(*refinement.shape, bounds) : 0;
  for (const int face : refinement.faces)
    area += area_within(box_mesh(setup.domain.lattice().face(face)), bounds);
  for (const PartPlace& place : refinement.parts)
    area += place.solid.empty() ? area_within(setup.parts[place.part].mesh, bounds) : 0;
  const Lattice lattice = setup.domain.lattice(refinement.level);
  // The two sides of a flat case cost no more than its cells do.
  return area / lattice.area() / (lattice.thickness() > 1 ? lattice.thickness() : 1);
}

}  // namespace lbm
