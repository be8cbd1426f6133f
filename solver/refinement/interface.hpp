#pragma once

#include <deque>

#include "solver/grid/process.hpp"
#include "solver/refinement/interface_list.hpp"

namespace lbm {

/// Where a level meets the next finer one, on their device. A coarse step is `offer`, two fine steps that
/// each `exchange`, and its own sweep with `collect`. Both of those correct a sweep, as cut links do, and
/// come before them. All functions are collective.
class Interface {
 public:
  /// `walled` are the cells of `list.walled_cells`, and `boundary` is the coarse level's.
  Interface(const LevelParts& coarse, const LevelParts& fine, const InterfaceList& list,
            const BoundaryList& walled, const Boundary& boundary);

  void offer() const;
  void exchange(int half) const;
  /// To follow each fine step.
  void pass_on(int half) const {
    transfers_[half == 0 ? InterfaceList::between_twins : InterfaceList::of_returns].run();
  }
  void collect() const;

  /// Adds to the coarse level's forces, by patch, on the device. It speaks of the last step.
  void measure(PatchTotals<ExactSum>* totals) const;

 private:
  BatchTask<RimCell> cell_task() const;
  RimLinkTask link_task() const;

  LevelParts coarse_, fine_;
  Cell ratio_;
  InterfaceSlots slots_;
  Buffer<char> values_;
  Buffer<BorderCell> border_;
  Buffer<Strand> port_strands_, link_strands_;
  Buffer<float> reflections_;
  Buffer<ClosedPort> closed_ports_;
  Buffer<RimCell> rim_;
  Buffer<RimLink> links_;
  Buffer<ParcelTarget> targets_;
  Buffer<ParcelStart> starts_;
  Buffer<Cell> samples_;
  Index coarse_samples_;
  Buffer<BoundaryCell> walled_cells_;
  Buffer<WallCell> walls_;
  Boundary walled_;
  bool needs_ghosts_;
  std::deque<SlotTransfer> transfers_;
};

}  // namespace lbm
