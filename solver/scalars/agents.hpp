// The boundaries and zones that act on the scalars, and where they do.
#pragma once

#include "kernels/scalars/contacts.hpp"
#include "solver/boundaries/drive.hpp"
#include "solver/zones/zone_cells.hpp"

namespace lbm {

/// An inlet, an outlet or an opening; one patch of a wall that has heat; or a zone.
struct Agent {
  std::string name;
  /// Negative where it is no such thing.
  int boundary = -1, patch = -1, zone = -1;
  /// This block's sites.
  std::vector<Vec3> points;
  /// Over all blocks: the sum of its contacts' weights; of a wall, its true area and its share in its
  /// boundary's.
  double weight = 0;
  double area = 0, share = 1;
  /// Of an inlet, at the start.
  double flow_rate = 0;
};

/// A block's own contacts.
struct Agents {
  /// By name, so that the order of the case's keys cannot matter.
  std::vector<Agent> all;
  std::vector<Index> offsets, starts;
  std::vector<Contact> contacts;
  std::vector<BoundaryCell> port_cells;
};

/// Collective. Empty without scalars. The walls' velocities are in m/s. Throws a SetupError for a heated wall
/// that touches no air.
Agents find_agents(const Setup& setup, const Voxels& voxels, const LinkList& links,
                   const std::vector<Drive>& drives, const std::vector<ZoneCells>& zones);

}  // namespace lbm
