#pragma once

#include <tuple>
#include <utility>
#include <vector>

#include "solver/geometry/voxels.hpp"

namespace lbm {

/// What set-up must know of a level's cells near an interface, whichever rank owns them. All cells are the
/// whole grid's.
class NearbyCells {
 public:
  /// Collective. `wanted` are the cells that this rank will ask about. The voxels must outlive this.
  NearbyCells(const Voxels& voxels, const Voxels* finer, const CellSet& wanted);

  const Block& block() const { return voxels_.block; }
  const Grid& grid() const { return voxels_.block.whole; }
  bool is_own(const Cell& cell) const { return own_.holds(cell); }

  /// By parts or by closed faces.
  Directions cut_links(const Cell& cell) const;
  bool is_active(const Cell& cell) const;
  /// Whether it belongs to another level.
  bool is_elsewhere(const Cell& cell) const;
  Index fluid_region(const Cell& cell) const;
  /// Whether a finer level has it, and all of it is one air there.
  bool is_covered_by_air(const Cell& cell) const;

 private:
  struct Facts {
    Cell cell;
    Directions cut_links;
    Index fluid_region;
    bool is_active, is_elsewhere, is_covered_by_air;
  };

  Cell stored(const Cell& cell) const { return cell - voxels_.block.origin; }
  const Facts& of_other_rank(const Cell& cell) const;

  const Voxels& voxels_;
  const Voxels* finer_;
  Box own_;
  /// With x fastest.
  std::vector<Facts> others_;
};

/// A level and the next finer one, where they meet in a rank's block.
struct LevelPair {
  /// Collective. The arguments must outlive this.
  LevelPair(const Setup& setup, const Voxels& coarser, const Voxels& finer);

  const Geometry& geometry;
  /// A cell's children along each axis, and in all.
  Cell ratio;
  int children;
  /// The rank's own coarse cells that touch the finer level; and its covered ones that touch the coarser.
  CellSet rim, border;
  NearbyCells coarse, fine;
};

/// With x fastest.
inline bool comes_before(const Cell& a, const Cell& b) {
  return std::tie(a[2], a[1], a[0]) < std::tie(b[2], b[1], b[0]);
}

}  // namespace lbm
