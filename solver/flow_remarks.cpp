#include "solver/flow_remarks.hpp"

#include <fmt/core.h>

namespace lbm {

void remark_on_flow(const Setup& setup, const Expectations& expected, Remarks& remarks) {
  if (const double reynolds = expected.reynolds_number(setup.fluid); reynolds > 0) {
    remarks.notes.push_back(fmt::format("Reynolds number: {:.3g}, of {:.3g} m/s from {} and {:.3g} m {}",
                                        reynolds, expected.typical_speed().value,
                                        expected.typical_speed().cause, expected.length.value,
                                        expected.length.cause));
  }
  constexpr double fastest_incompressible = 110;
  if (expected.speed.value > fastest_incompressible) {
    remarks.warnings.push_back(
        fmt::format("At {:.4g} m/s, from {}, real air is compressible; lbm treats it as if it were not.",
                    expected.speed.value, expected.speed.cause));
  }
  for (const std::string& name : expected.drawing_inlets) {
    remarks.notes.push_back(
        fmt::format("Inlet {}: its velocity points out of the air, so it draws air", name));
  }
  for (const std::string& name : expected.narrow_inlets) {
    remarks.warnings.push_back(
        fmt::format("Inlet {} is under three of its turbulence's `length` across, so its gusts come out "
                    "weaker than asked. "
                    "Shorten that; a tenth of the inlet's width is usual.",
                    name));
  }
  for (const std::string& name : expected.undersized_fans) {
    remarks.warnings.push_back(
        fmt::format("The curve of fan {} has flow rates far beyond what its pressure could drive through it. "
                    "Bare numbers are m3/s: give them their unit, such as m3/h.",
                    name));
  }
  for (const BoundaryCondition& inlet : setup.boundaries) {
    if (!inlet.has_profile || inlet.turbulence) continue;
    remarks.notes.push_back(
        fmt::format("Inlet {}: it has no `turbulence` to bring momentum down, so the lowest cells slow on "
                    "their way over the ground",
                    inlet.name));
  }
  constexpr double most_blockage = 0.1;
  if (expected.blockage > most_blockage) {
    remarks.warnings.push_back(fmt::format(
        "The blockage is high: parts fill {:.0f}% of the cross-section. Unless the real flow is as "
        "confined, forces come out too large; widen the domain, or check the parts' `unit`.",
        100 * expected.blockage));
  }
}

bool needs_wall_model(const Setup& setup, const Expectations& expected, Remarks& remarks) {
  const double cell_size = setup.domain.cell_size;
  // Of a sample one and a half cells out.
  const double reynolds = 1.5 * cell_size * expected.fastest() / setup.fluid.kinematic_viscosity;
  const bool is_needed =
      reynolds > modelled_wall_reynolds || (setup.time.kept && setup.time.kept->had_wall_model);
  for (const BoundaryCondition& wall : setup.boundaries) {
    if (wall.roughness_length > 0 && !(is_needed && setup.models_walls)) {
      remarks.warnings.push_back(fmt::format(
          "The roughness of wall {} does nothing, as there is no wall model in this run.", wall.name));
    } else if (wall.roughness_length > cell_size / 4) {
      remarks.warnings.push_back(
          fmt::format("The roughness length of wall {} is over a quarter of a cell. What makes it rough is "
                      "then several cells tall, "
                      "which the wall model does not allow for: build that as geometry or as a porous zone.",
                      wall.name));
    }
  }
  if (is_needed && setup.models_walls)
    remarks.notes.emplace_back("Wall model: on, as the cells are too large to resolve boundary layers");
  return is_needed && setup.models_walls;
}

}  // namespace lbm
