#include "io/case/coarser_case.hpp"

#include "io/text/column_name.hpp"

namespace lbm {
namespace {

void multiply(Profile& profile, double factor) { profile = weighted_sum(factor, profile, 0, {}); }

void for_vertices(Case& definition, const std::function<void(Vec3&)>& change) {
  const auto visit = [&](Mesh& mesh) { std::ranges::for_each(mesh.vertices, change); };
  Setup& setup = definition.setup;
  for (Part& part : setup.parts) visit(part.mesh);
  for (Zone& zone : setup.zones) visit(zone.shape);
  for (BoundaryCondition& boundary : setup.boundaries) {
    if (boundary.within) visit(*boundary.within);
  }
  for (Refinement& refinement : setup.refinements) {
    if (refinement.shape) visit(*refinement.shape);
    if (refinement.within) visit(*refinement.within);
  }
  for (Probe& probe : definition.outputs.probes) {
    if (probe.shape) visit(*probe.shape);
    if (probe.section) visit(probe.section->sheet);
  }
}

/// A side of one cell grows about its middle. Any other ends at the nearest whole cell: what reached that
/// face goes on reaching it, and its patches move with it.
void follow_faces(const Domain& before, int axis, Case& definition) {
  const Domain& after = definition.setup.domain;
  if (before.cells[axis] == 1) {
    return for_vertices(definition, [&](Vec3& point) {
      point[axis] =
          std::lerp(before.bounds().centre()[axis], point[axis], after.cell_size / before.cell_size);
    });
  }
  const double face = before.bounds().max[axis];
  const double shift = after.bounds().max[axis] - face;
  for_vertices(definition, [&](Vec3& point) {
    if (point[axis] > face - 0.01 * before.cell_size) point[axis] += std::max(0.0, shift);
  });
  for (BoundaryCondition& boundary : definition.setup.boundaries) {
    if (!boundary.within || boundary.faces != std::vector{face_of(axis, 1)} || !boundary.parts.empty())
      continue;
    for (Vec3& point : boundary.within.value().vertices) point[axis] += std::min(0.0, shift);
  }
}

void multiply_sources(double depth, Setup& setup) {
  for (Part& part : setup.parts) {
    if (part.conductor) multiply(part.conductor->power, depth);
  }
  for (BoundaryCondition& boundary : setup.boundaries) {
    if (boundary.flow_rate) multiply(*boundary.flow_rate, depth);
    if (boundary.recirculation) multiply(boundary.recirculation->power, depth);
    if (boundary.heat && boundary.heat->kind == WallHeat::Kind::power) multiply(boundary.heat->value, depth);
  }
  for (Zone& zone : setup.zones) {
    for (auto& [name, source] : zone.sources) multiply(source, depth);
    if (!zone.fan) continue;
    multiply(zone.fan->flow_rate, depth);
    for (auto& [flow, rise] : zone.fan->curve) flow *= depth;
  }
}

void multiply_outputs(double depth, Outputs& outputs) {
  const auto factor_of = [&](const std::string& column) {
    return ColumnName(column).is_extensive() ? depth : 1;
  };
  outputs.depth = depth;
  for (PartReport& report : outputs.parts) {
    if (report.coefficients) report.coefficients->area *= depth;
  }
  for (Threshold& threshold : outputs.thresholds) threshold.value *= factor_of(threshold.column);
  for (auto& [name, sensor, law] : outputs.controllers) {
    if (auto* const thermostat = std::get_if<Thermostat>(&law)) {
      thermostat->on.value *= factor_of(sensor);
      thermostat->off.value *= factor_of(sensor);
    } else {
      std::get<PiControl>(law).target *= factor_of(sensor);
      std::get<PiControl>(law).gain /= factor_of(sensor);
    }
  }
}

}  // namespace

double misfit_of(const Domain& domain, double coarsening) {
  double worst = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (domain.cells[axis] == 1) continue;
    const double fitting = domain.cells[axis] / coarsening;
    const double gap = std::abs(fitting - std::round(fitting));
    if (fitting < 1.5 || (domain.periodic[axis] && gap > 1e-3)) return Bounds::far;
    worst = std::max(worst, gap / fitting);
  }
  return worst;
}

void coarsen_case(double coarsening, Case& definition) {
  Setup& setup = definition.setup;
  Domain& domain = setup.domain;
  const Domain before = domain;
  const auto flat_sides = static_cast<int>(std::ranges::count(domain.cells, 1));
  if (flat_sides > 0) {
    multiply_sources(std::pow(coarsening, flat_sides), setup);
    multiply_outputs(std::pow(coarsening, flat_sides), definition.outputs);
  }
  const auto fewer = [&](int cells) { return static_cast<int>(std::lround(cells / coarsening)); };
  for (int axis = 0; axis < 3; ++axis) {
    if (domain.cells[axis] == 1) domain.min[axis] -= (coarsening - 1) * domain.cell_size / 2;
    domain.cells[axis] = std::max(1, fewer(domain.cells[axis]));
    if (auto& snapshots = definition.outputs.snapshots; snapshots && snapshots->request.box) {
      Box& box = *snapshots->request.box;
      box.begin[axis] = std::min(fewer(box.begin[axis]), domain.cells[axis] - 1);
      box.end[axis] = std::max(fewer(box.end[axis]), box.begin[axis] + 1);
    }
  }
  domain.cell_size *= coarsening;
  for (int axis = 0; axis < 3; ++axis) follow_faces(before, axis, definition);
  if (auto& automatic = setup.automatic_refinement; automatic && automatic->most_cells)
    *automatic->most_cells /= std::pow(coarsening, 3 - flat_sides);
  if (setup.time.step) *setup.time.step *= coarsening;
  if (setup.time.steps) setup.time.steps = std::llround(static_cast<double>(*setup.time.steps) / coarsening);
}

}  // namespace lbm
