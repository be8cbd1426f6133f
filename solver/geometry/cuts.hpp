#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "kernels/grid/grid.hpp"

namespace lbm {

/// Where a part cuts a link, as seen from one of the link's two cells.
struct Cut {
  Index offset;
  /// The distance from the cell's centre, as a share of the link's length.
  float fraction;
  std::uint16_t part;
  std::uint8_t direction;
  /// Of the part's Surface; negative if the link was closed without meeting one.
  int triangle = -1;
  /// Whether the link lies in the triangle's plane, which then tells nothing of the wall that it meets.
  bool is_edge_on = false;
  /// How squarely the link meets the triangle, from 0 to 255. It picks among those that meet in an edge.
  std::uint8_t squareness = 0;
  /// A link at an edge of two surfaces may borrow all but `direction` from the cell's cut along this one.
  std::uint8_t met_along = direction;
  bool leads_round_edge = false;

  /// Where along the link the air has the wall's velocity. Less than half way round an edge would make a lip.
  float wall_fraction() const { return leads_round_edge ? std::max(fraction, 0.5F) : fraction; }
};

/// Cuts in order of cell and direction, with only the nearest for each link.
class Cuts {
 public:
  Cuts(const Grid& grid, std::vector<Cut> cuts);

  std::span<const Cut> all() const { return cuts_; }
  /// Rows are numbered y + ny z.
  std::span<const Cut> in_row(Index row) const;
  std::span<const Cut> at(Index offset) const;
  Directions directions_at(Index offset) const;

 private:
  int pitch_;
  std::vector<Cut> cuts_;
  std::vector<Index> row_starts_;
};

}  // namespace lbm
