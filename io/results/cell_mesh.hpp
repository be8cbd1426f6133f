#pragma once

#include <vector>

#include "solver/setup/setup.hpp"

namespace lbm {

/// The array that gives each cell's level. No scalar can have this name.
inline constexpr const char* level_array = "grid level";
/// VTK_HEXAHEDRON
inline constexpr std::uint8_t hexahedron_type = 12;
inline constexpr int corners_per_cell = 8;

/// Some cells of one level as hexahedra that share their corners.
class CellMesh {
 public:
  /// The cells must outlive this.
  CellMesh(const Domain& domain, int level, const CellSet& cells);

  Index point_count() const { return first_corners_.back(); }
  /// On the map, three numbers for each.
  template <class Real>
  std::vector<Real> points() const {
    std::vector<Real> numbers;
    numbers.reserve(3 * point_count());
    for (const RowRun& run : corners_.runs()) {
      for (Cell corner = run.first(); corner[0] < run.end; ++corner[0]) {
        for (const double coordinate : place_of(corner)) numbers.push_back(static_cast<Real>(coordinate));
      }
    }
    return numbers;
  }

  /// The corners of each cell in VTK's order, counted from `first_point`.
  template <class Id>
  std::vector<Id> connectivity(Index first_point) const {
    std::vector<Id> ids;
    ids.reserve(corners_per_cell * cells_.count());
    for (const RowRun& run : cells_.runs()) {
      const std::array<Index, corners_per_cell> first = corners_of(run.first());
      for (int x = 0; x < run.count(); ++x) {
        for (const Index corner : first) ids.push_back(static_cast<Id>(first_point + corner + x));
      }
    }
    return ids;
  }

 private:
  Vec3 place_of(const Cell& corner) const;
  std::array<Index, corners_per_cell> corners_of(const Cell& cell) const;

  Frame frame_;
  Lattice lattice_;
  const CellSet& cells_;
  CellSet corners_;
  /// The number of each run's first corner, and their count.
  std::vector<Index> first_corners_{0};
};

/// Whether floats place the corners of the finest cells to a thousandth of one, as they do not on a map.
bool floats_place_cells(const Domain& domain, int finest_level);

/// All that places a refined grid's cells, and the part of it that a file covers, as the numbers that files
/// hold; and back.
inline constexpr int grid_number_count = 21;
std::vector<double> numbers_of_grid(const Domain& domain, const Bounds& covered);
/// Throws an InputError if they make no sense.
std::pair<Domain, Bounds> grid_of_numbers(const std::vector<double>& numbers);

}  // namespace lbm
