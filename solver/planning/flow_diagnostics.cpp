#include "solver/planning/flow_diagnostics.hpp"

#include <fmt/format.h>

#include "kernels/boundaries/wall_law.hpp"
#include "solver/planning/passages.hpp"
#include "solver/zones/rotor_list.hpp"

namespace lbm {
namespace {

/// Collective.
void diagnose_blades(const Setup& setup, const Forcing& forcing, std::size_t index,
                     Diagnostics& diagnostics) {
  constexpr double enough_cells = 24;
  constexpr double subsonic_tip = 240;
  const Zone& zone = setup.zones[index];
  if (!zone.rotor || zone.rotor->blades == 0 || !zone.rotor->speed) return;
  const Rotor& rotor = *zone.rotor;
  for (const Voxels& voxels : forcing.levels) {
    const double cells = 2 * rotor.tip / voxels.block.lattice.cell_size;
    if (!forcing.ranks().any(!forcing.zones[voxels.level()][index].swept.empty()) ||
        cells > enough_cells - 0.5)
      continue;
    diagnostics.warnings.push_back(
        fmt::format("Rotor {} has only {:.0f} cells across, so its load is uncertain. {}", zone.name, cells,
                    advice_to_refine(zone)));
  }
  if (const double tip = rotor.tip * std::abs(zone.rotor->speed->constant); tip > subsonic_tip) {
    diagnostics.warnings.push_back(fmt::format(
        "The tips of rotor {} move at {:.4g} m/s, where real air forms shocks; lbm leaves those out.",
        zone.name, tip));
  }
}

}  // namespace

void diagnose_flow(const Setup& setup, const FlowScales& scales, Diagnostics& diagnostics) {
  if (const double reynolds = scales.reynolds_number(setup.fluid); reynolds > 0) {
    diagnostics.notes.push_back(fmt::format("Reynolds number: {:.3g}, of {:.3g} m/s from {} and {:.3g} m {}",
                                            reynolds, scales.typical_speed().value,
                                            scales.typical_speed().cause, scales.length.value,
                                            scales.length.cause));
  }
  constexpr double fastest_incompressible = 110;
  if (scales.speed.value > fastest_incompressible) {
    diagnostics.warnings.push_back(
        fmt::format("At {:.4g} m/s, from {}, real air is compressible; lbm treats it as if it were not.",
                    scales.speed.value, scales.speed.cause));
  }
}

void diagnose_forcing(const Setup& setup, const Forcing& forcing, Diagnostics& diagnostics) {
  for (const BoundaryValues& imposed : forcing.boundary_values) {
    const BoundaryCondition& boundary = imposed.boundary();
    if (boundary.type == BoundaryType::inlet && !imposed.varies_in_time() &&
        imposed.steady_term().total < 0) {
      diagnostics.notes.push_back(
          fmt::format("Inlet {}: its velocity points out of the air, so it draws air", boundary.name));
    }
    const double width = std::sqrt(imposed.open_cells()) * setup.domain.cell_size;
    if (!boundary.turbulence || width >= 3 * boundary.turbulence->length) continue;
    diagnostics.warnings.push_back(
        fmt::format("Inlet {} is under three of its turbulence's `length` across, so its gusts come out "
                    "weaker than asked. Shorten that; a tenth of the inlet's width is usual.",
                    boundary.name));
  }
  for (std::size_t index = 0; index < setup.zones.size(); ++index) {
    diagnose_blades(setup, forcing, index, diagnostics);
    const std::optional<Fan>& fan = setup.zones[index].fan;
    const double area = forcing.zones.front()[index].area * setup.domain.lattice().area();
    if (!fan || fan->curve.empty() ||
        fan->curve.back()[0] / area <= 20 * std::sqrt(2 * highest_rise(*fan) / setup.fluid.density))
      continue;
    diagnostics.warnings.push_back(
        fmt::format("The curve of fan {} has flow rates far beyond what its pressure could drive through it. "
                    "Bare numbers are m3/s: give them their unit, such as m3/h.",
                    setup.zones[index].name));
  }
  for (const BoundaryCondition& inlet : setup.boundaries) {
    if (!inlet.has_profile || inlet.turbulence) continue;
    diagnostics.notes.push_back(
        fmt::format("Inlet {}: it has no `turbulence` to bring momentum down, so the lowest cells slow on "
                    "their way over the ground",
                    inlet.name));
  }
  constexpr double most_blockage = 0.1;
  if (const double blocked = blockage(setup, forcing); blocked > most_blockage) {
    diagnostics.warnings.push_back(fmt::format(
        "The blockage is high: parts fill {:.0f}% of the cross-section. Unless the real flow is as "
        "confined, forces come out too large; widen the domain, or check the parts' `unit`.",
        100 * blocked));
  }
}

void diagnose_walls(const Setup& setup, const FlowScales& scales, Diagnostics& diagnostics) {
  const double cell_size = setup.domain.cell_size;
  // Of a sample one and a half cells out.
  const bool is_modelled = setup.models_walls && 1.5 * cell_size * scales.fastest() >
                                                     resolved_wall_reynolds * setup.fluid.kinematic_viscosity;
  for (const BoundaryCondition& wall : setup.boundaries) {
    if (wall.roughness_length > 0 && !is_modelled) {
      diagnostics.warnings.push_back(fmt::format(
          "The roughness of wall {} does nothing, as the wall model does not act in this run.", wall.name));
    } else if (wall.roughness_length > cell_size / 4) {
      diagnostics.warnings.push_back(
          fmt::format("The roughness length of wall {} is over a quarter of a cell. What makes it rough is "
                      "then several cells tall, "
                      "which the wall model does not allow for: build that as geometry or as a porous zone.",
                      wall.name));
    }
  }
  if (is_modelled)
    diagnostics.notes.emplace_back(
        "Wall model: on wherever the cells are too large to resolve boundary layers");
}

}  // namespace lbm
