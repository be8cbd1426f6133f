#pragma once

#include "solver/boundaries/boundary_list.hpp"
#include "solver/refinement/interface_list.hpp"
#include "solver/scalars/transport_plan.hpp"
#include "solver/turning/frame_motion.hpp"
#include "solver/zones/zone_list.hpp"

namespace lbm {

/// What acts on the air of a level, ready for the device. Its cells are given by their stored offsets.
struct LevelLists {
  BoundaryList boundary;
  ZoneList zones;
  TransportPlan transport;
  /// If the medium varies in these cells alone.
  std::optional<CellRuns> varied_cells;
  /// With the next finer level; and its rim cells that have cut links.
  std::optional<InterfaceList> interface;
  BoundaryList walled_rim;
  /// All cells whose sweep is corrected, in rising order.
  std::vector<Index> corrected;
  /// Where another grid overlaps this one: see Fields.
  std::vector<CellGroup> stepped_groups, counted_groups;
  std::optional<FramePlan> frame;
};

/// One grid as a rank has it, before it takes its memory.
struct LevelPlan {
  const Voxels& voxels;
  Units units;
  /// What one of its steps costs on all ranks, in updates of ordinary cells.
  double work = 0;
  /// Empty once the level has been made.
  LevelLists lists;
  /// With all other grids together. Its sets hold only air.
  Overlap overlap;
};

}  // namespace lbm
