#pragma once

#include "kernels/zones/rotor_models.hpp"
#include "solver/base/units.hpp"
#include "solver/geometry/voxels.hpp"
#include "solver/grid/time_table.hpp"

namespace lbm {

/// The host's copy of the rotors on a level, in lattice units.
struct RotorList {
  /// For each model, its place among the setup's zones.
  std::vector<int> zones;
  std::vector<std::string> names;
  std::vector<RotorModel> models;
  std::vector<BladeElement> elements;
  std::vector<PolarPoint> polars;
};

/// Collective. For each level, the air that the zone's rotor acts on, ghosts too. It lies in one level.
/// Throws a SetupError for a rotor that the grid cannot hold.
std::vector<std::vector<Cell>> place_rotor(const Zone& zone, const VoxelLevels& levels);

/// A sentence with the line that gives the rotor enough cells.
std::string advice_to_refine(const Zone& zone);

/// From the hub to a cell's centre, in cells.
Triple<float> arm_of(const Zone& zone, const Block& block, const Cell& cell);

/// Collective. Adds the rotor of one of the setup's zones, which acts on those cells.
void add_rotor(const Setup& setup, int index, const Block& block, const std::vector<Cell>& cells,
               const Units& units, TimeTable& time_table, RotorList& list);

}  // namespace lbm
