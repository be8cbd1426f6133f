#pragma once

#include <vector>

#include "kernels/refinement/scalar_faces.hpp"
#include "solver/grid/process.hpp"
#include "solver/refinement/ports.hpp"
#include "solver/refinement/slot_transfer.hpp"

namespace lbm {

/// The faces through which scalars pass between a level and the next coarser one.
struct InterfaceFaceList {
  /// The rank's own cells on one level, by their stored offsets. See FaceTask.
  struct Cells {
    std::vector<Index> offsets, starts;
    std::vector<InterfaceFace> faces;
  };

  Cells coarse, fine;
  Index count;
  int children;
  SlotRoutes to_fine, to_coarse;

  /// On the device.
  Index bytes(int scalar_count) const;
};

/// Collective.
InterfaceFaceList list_interface_faces(const LevelPair& pair, const PortList& ports, const Voxels& coarse,
                                       const Voxels& fine);

/// Those faces on the device. A step of the finer level's transport calls `move_mass` after its fluxes,
/// `move` after each scalar's advection, and `finish`. Making and using it are collective.
class InterfaceFaces {
 public:
  /// One level's part in it.
  struct Side {
    const LevelParts& level;
    const ScalarField& scalars;
  };

  /// What the sides name must outlive this.
  InterfaceFaces(const Side& coarse, const Side& fine, const InterfaceFaceList& list);

  void move_mass(int steps) const;
  /// `conductance` is the molecular diffusivity times the steps.
  void move(int scalar, float conductance, const Drift& drift) const;
  void finish() const;

 private:
  struct Cells {
    Cells(Device& device, const InterfaceFaceList::Cells& cells)
        : offsets(device, cells.offsets), starts(device, cells.starts), faces(device, cells.faces) {}

    Buffer<Index> offsets, starts;
    Buffer<InterfaceFace> faces;
  };

  FaceTask task_on(const Side& side, const Cells& cells) const;

  Side coarse_, fine_;
  Cells coarse_cells_, fine_cells_;
  float per_child_;
  Buffer<float> offered_, crossed_;
  SlotTransfer to_fine_, to_coarse_;
};

}  // namespace lbm
