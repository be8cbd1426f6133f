#pragma once

#include "solver/refinement/slot_transfer.hpp"
#include "solver/scalars/transport.hpp"
#include "solver/turning/frame_motion.hpp"
#include "solver/turning/overlap_cells.hpp"
#include "solver/turning/turning_region.hpp"

namespace lbm {

/// Couples a level of the resting grid with a grid that turns in it. Every rank has all of the turning one.
/// All functions are collective, and those of a step only launch tasks.
class Overset {
 public:
  /// One of the two levels.
  struct Side {
    const Setup& setup;
    const Voxels& voxels;
    LevelParts parts;
    const Directions* cuts;
    /// Null without scalars.
    Transport* transport;
  };

  /// `clock` is the resting level's. What the arguments refer to must outlive this.
  Overset(const TurningRegion& region, const Side& resting, Clock* clock, const Side& turning,
          const FrameMotion& motion);
  Overset(const Overset&) = delete;
  Overset& operator=(const Overset&) = delete;
  ~Overset() = default;

  /// In a step, the sweeps of both come between the first two, and their processes before the third. `step`
  /// counts the level's own, with this one.
  void begin_step() const;
  void exchange(Index step) const;
  void finish_step(Index step);

  /// Follows the initial state.
  void start();
  /// Fills the idle cells of the resting grid, for all that read it.
  void show() const;

  void rescale(double ratio);
  void save(StateValues& values) const;
  void restore(const StateValues& values);

 private:
  struct Cells {
    Cells(const Side& of, const Overlap& overlap, const Vec3& centre, int quantities);

    OversetGrid grid() const;

    Side side;
    Buffer<Receiver> fringe;
    Buffer<SeamCell> seam;
    Buffer<Index> beyond_seam;
    Buffer<SeamSums> sums;
  };

  int scalars_due(Index step) const;
  void list_donors(const CellSet& cells);
  void fill_fringes(int scalar_count) const;
  void fill_resting(const Field& flow, const Buffer<Receiver>& receivers, int scalar_count,
                    SeamSums* sums) const;
  void measure_beyond_seam(const Cells& cells, int scalar, bool has_moved) const;
  void follow_advection(const Cells& cells, int scalar) const;
  void book(int scalar_count);

  const FrameMotion& motion_;
  Clock* clock_;
  /// Of the arms, in the resting level's whole grid.
  Vec3 centre_;
  Buffer<SeamAccount> accounts_;
  Cells resting_, turning_;
  Buffer<Receiver> idle_;
  double fringe_cells_;
  SharedSums shared_sums_;

  Buffer<Index> own_donors_;
  Index first_record_ = 0;
  Buffer<int> record_numbers_;
  Buffer<float> records_;
  RestingDonors donors_{};
  std::optional<SlotTransfer> transfer_;
};

}  // namespace lbm
