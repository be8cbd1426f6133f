// The boundaries and zones that act on the scalars, and where they do.
#pragma once

#include "kernels/scalars/conditions.hpp"
#include "solver/boundaries/boundary_values.hpp"
#include "solver/scalars/interface_faces.hpp"
#include "solver/zones/zone_cells.hpp"

namespace lbm {

/// What the solids of a case mean for its walls. Both lists are empty if it has none.
struct WallCoupling {
  /// By patch: whether the solids set its temperature.
  std::vector<bool> is_coupled;
  /// By boundary: whether its heat acts on a part that conducts.
  std::vector<bool> touches_conductor;

  bool couples(int patch) const { return !is_coupled.empty() && is_coupled[patch]; }
};

/// An inlet, an outlet or an opening; one patch of a wall that has heat or collects particles; a zone; or
/// decay.
struct ScalarCondition {
  std::string name;
  /// Negative where it is no such thing.
  int boundary = -1, patch = -1, zone = -1;
  bool is_coupled = false;
  /// This block's sites.
  std::vector<Vec3> points;
  /// Over all blocks and levels: the sum of its sites' weights, in cells of this level; of a wall, its true
  /// area and its share in its boundary's.
  double weight = 0;
  double area = 0, share = 1;
  /// Of an inlet, at the start.
  double flow_rate = 0;

  bool is_unnamed_wall() const { return patch >= 0 && boundary < 0; }
  bool is_decay() const { return patch < 0 && boundary < 0 && zone < 0; }
  /// Null unless it is a wall that has some.
  const WallHeat* heat(const Setup& setup) const {
    if (patch < 0 || boundary < 0) return nullptr;
    const std::optional<WallHeat>& own = setup.boundaries[boundary].heat;
    return own ? &*own : nullptr;
  }
};

/// A block's own sites, on one level.
struct ScalarConditions {
  /// By name, so that the order of the case's keys cannot matter.
  std::vector<ScalarCondition> all;
  std::vector<Index> offsets, starts;
  std::vector<ConditionSite> sites;
  std::vector<BoundaryCell> port_cells;
};

/// Collective. One for each level; they are empty without scalars. The walls' velocities are in m/s. Throws a
/// SetupError for a heated wall that touches no air.
std::vector<ScalarConditions> find_scalar_conditions(const Setup& setup, const VoxelLevels& levels,
                                                     const std::vector<LinkList>& links,
                                                     const std::vector<BoundaryValues>& boundary_values,
                                                     const std::vector<std::vector<ZoneCells>>& zones,
                                                     std::span<const InterfaceFaceList> interfaces,
                                                     const WallCoupling& coupling);

/// So that heat has the friction that momentum has. There is a wall for each of the cells.
void give_wall_laws(const std::vector<BoundaryCell>& cells, const std::vector<WallCell>& walls,
                    ScalarConditions& conditions);

}  // namespace lbm
