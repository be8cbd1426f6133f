#pragma once

#include <span>
#include <vector>

#include "kernels/grid.hpp"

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
  /// A link that leads round a sharp edge stands for the wall that its cell faces along this axis, and has
  /// that link's fraction, part and triangle.
  std::uint8_t met_along = direction;

  /// Where the air is to be at rest along the link. Round a sharp edge it is half way, as if that lay on the
  /// grid.
  float rest_fraction() const { return met_along == direction ? fraction : 0.5F; }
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
