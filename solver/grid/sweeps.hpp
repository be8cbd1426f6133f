#pragma once

#include <optional>

#include "solver/device/buffer.hpp"
#include "solver/device/launchpad.hpp"
#include "solver/grid/tiling.hpp"

namespace lbm {

/// A block's sweeps over lists of tiles. The general sweep gets only the tiles that need it.
class Sweeps {
 public:
  /// The cells that have a medium of their own, and the medium of all others.
  struct Exceptions {
    CellRuns cells;
    Medium elsewhere;
  };

  /// The tiles over a box of rows.
  struct List {
    TileShape shape;
    TileLattice lattice;
    Buffer<Box> ordinary, special;
  };

  /// With no exceptions, all tiles get `medium`. The device and the launchpad must outlive this.
  Sweeps(Device& device, const Launchpad& launchpad, const CellMap& cells, CellRuns air, const Medium& medium,
         const std::optional<Exceptions>& exceptions);

  void set_media(const Medium& special, const Medium& ordinary) {
    special_medium_ = special;
    ordinary_medium_ = ordinary;
  }
  bool has_exceptions() const { return near_exceptions_.has_value(); }

  List list(const Rows& rows) const;
  void launch(const List& list, const Field& from, const Field& to, Clock* clock) const;

 private:
  Device& device_;
  const Launchpad& launchpad_;
  CellMap cells_;
  CellRuns air_;
  CellRuns near_air_;
  std::optional<CellRuns> near_exceptions_;
  Medium ordinary_medium_, special_medium_;
  Buffer<CellRun> runs_;
  Buffer<Index> run_starts_;
};

}  // namespace lbm
