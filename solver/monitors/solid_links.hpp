#pragma once

#include <tuple>

#include "solver/stepping/simulation.hpp"

namespace lbm {

/// Splits the force on a level's cut links among named solids. Patches do not tell those apart, so it
/// measures a copy of the parts' boundary cells, whose links bear labels in place of patches.
///
/// Where labels meet in a cell, MeasureLinks moves some pressure between the cell's sides, which would change
/// the sum. So each cell first counts whole for the solid that most of its links meet. A cell at a seam is
/// then listed again, to hand the other solids their shares out of that one's.
class SolidLinks {
 public:
  static constexpr int none = -1;

  /// `numbers` has, for each part and each solid of its mesh, a number below `count`; or nothing for a part
  /// that is not to be split. Collective, as is reading. The simulation must outlive this.
  SolidLinks(const Simulation& simulation, const Level& level, const std::vector<std::vector<int>>& numbers,
             int count);

  /// By number, in newtons and the simulation's axes; empty if the level has none of them. They lack what a
  /// wall exchanges with an interface.
  std::vector<Vec3> forces() const;

 private:
  /// What the links of one label exchange goes from one solid to another.
  struct Transfer {
    int patch, from, to;

    bool operator<(const Transfer& other) const {
      return std::tie(patch, from, to) < std::tie(other.patch, other.from, other.to);
    }
  };
  /// Cells that share a range of labels, as a link has only 16 bits for one.
  struct Stretch {
    Index first_cell, first_label;
  };
  struct Lists;

  void list_cells(const std::vector<std::vector<int>>& numbers, Lists& lists) const;
  void follow_wall_terms() const;

  const Simulation& simulation_;
  const Level& level_;
  int count_;
  bool has_cells_ = false;
  std::vector<Stretch> stretches_;
  /// By label.
  std::vector<Transfer> transfers_;
  /// Each link's place in the level's own list. Empty unless wall terms vary in time.
  std::vector<Index> originals_;
  Buffer<BoundaryCell> cells_;
  Buffer<WallCell> walls_;
  Buffer<CutLink> links_;
  Buffer<OpenShare> open_shares_;
  Buffer<PatchTotals<ExactSum>> totals_;
};

}  // namespace lbm
