#pragma once

#include <vector>

#include "kernels/refinement/interface.hpp"
#include "solver/boundaries/boundary_list.hpp"
#include "solver/refinement/ports.hpp"
#include "solver/refinement/slot_transfer.hpp"

namespace lbm {

/// The host's copy of where a level meets the next finer one. Its cells are given by their stored offsets.
struct InterfaceList {
  Cell ratio;
  InterfaceSlots slots;

  std::vector<BorderCell> border;
  std::vector<Strand> port_strands;
  std::vector<float> reflections;
  std::vector<ClosedPort> closed_ports;

  std::vector<RimCell> rim;
  std::vector<Strand> link_strands;
  std::vector<RimLink> links;
  std::vector<ParcelTarget> targets;
  std::vector<ParcelStart> starts;
  /// The rim cells that have cut links, by their places in the coarse level's list; and whether any rank has
  /// one.
  std::vector<Index> walled_cells;
  bool has_walls = false;
  /// See SampleForSlopes.
  std::vector<Cell> samples;
  Index coarse_samples = 0;

  /// In this order: before the offers, after them, between the two fine steps, and after those.
  enum Stage : int { of_samples, of_offers, between_twins, of_returns };
  std::vector<SlotRoutes> routes;

  /// On the device, with numbers of this size.
  Index bytes(int number_bytes) const;
};

/// Collective. Also tells the two levels' cut links what they need to know of it.
InterfaceList list_interface(const LevelPair& pair, const PortList& ports, const Voxels& coarse,
                             const Voxels& fine, LinkList& coarse_links, LinkList& fine_links);

}  // namespace lbm
