#pragma once

#include "solver/geometry/voxels.hpp"
#include "solver/setup.hpp"

namespace lbm {

/// In order of precedence: a link through an edge of the domain belongs to the face that comes first.
enum class FaceRole : std::uint8_t { resting_wall, inlet, outlet, moving_wall, ghost };

/// A face of the domain with its boundary's values, in SI units, at every half cell: that is where links
/// cross it. A rank has the values next to its own cells, and the summary of the whole face.
class Face {
 public:
  /// Collective. Throws a SetupError for an inlet or outlet that touches no air, and for a wall that does not
  /// slide.
  Face(const Setup& setup, const Voxels& voxels, int face);

  FaceRole role() const { return role_; }
  /// Where the link from a cell next to the face crosses it.
  Vec3 velocity(const Cell& cell, int direction) const { return velocities_[point(cell, direction)]; }
  double pressure(const Cell& cell, int direction) const { return pressures_[point(cell, direction)]; }
  /// The mean speed into the domain over the cell's side, by Simpson's rule.
  double inward_speed(const Cell& cell) const;

  /// Over the cells whose link straight through the face is open.
  struct Summary {
    Index open_cells = 0;
    /// In the whole grid's lattice coordinates.
    Bounds extent;
    double largest_speed = 0;
    /// In m3/s.
    double net_inflow = 0;
    double mean_pressure = 0;
    double lowest_pressure = Bounds::far;
    double highest_pressure = -Bounds::far;
  };

  const Summary& summary() const { return summary_; }

 private:
  Index point(const Cell& cell, int direction) const;
  std::vector<Vec3> points(const Domain& domain, const Cell& origin) const;
  void summarize(const Voxels& voxels, double cell_size);

  int face_;
  int b_, c_;
  Box layer_;
  FaceRole role_ = FaceRole::resting_wall;
  std::vector<Vec3> velocities_;
  std::vector<double> pressures_;
  Summary summary_;
};

/// The six faces. Throws a SetupError if the inlets bring air that no outlet can take.
std::vector<Face> make_faces(const Setup& setup, const Voxels& voxels);

}  // namespace lbm
