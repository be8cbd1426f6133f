#pragma once

#include "solver/boundaries/boundary_list.hpp"
#include "solver/device/buffer.hpp"

namespace lbm {

/// The rows whose step needs no rim of ghosts, and so can run while those are under way.
Rows inner_rows(const Block& block);

/// A level's boundary cells and their links, on its device.
class Boundaries {
 public:
  static Index bytes(const Kernels& kernels, const BoundaryList& list, Index corrected);

  /// Sorts the list's cells. `corrected` has the offsets of all boundary cells, those at other levels too, in
  /// rising order. `common` has what is not the level's own: the outlets and the defects of mass.
  Boundaries(Device& device, const Kernels& kernels, const Voxels& voxels, BoundaryList& list,
             const std::vector<Index>& corrected, const Boundary& common);

  /// The cells of the inner rows, the rest, and both.
  Boundary inner() const { return stretch(0, inner_count_); }
  Boundary outer() const { return stretch(inner_count_, cells_.count()); }
  Boundary all() const { return stretch(0, cells_.count()); }

  CutLink* links() const { return links_.data(); }
  /// The cut links of each corrected cell.
  const Directions* cuts() const { return cuts_.data(); }
  void* corrections() const { return corrections_.data(); }

 private:
  Boundary stretch(Index first, Index end) const;

  Index inner_count_;
  Boundary common_;
  Buffer<BoundaryCell> cells_;
  Buffer<CutLink> links_;
  Buffer<WallCell> walls_;
  Buffer<OpenShare> open_shares_;
  Buffer<Directions> cuts_;
  Buffer<char> corrections_;
};

/// Marks the corrected cells.
std::vector<CellGroup> mark_boundary(std::vector<CellGroup> groups, const std::vector<Index>& corrected);

}  // namespace lbm
