#pragma once

#include "solver/monitors/field_reader.hpp"
#include "solver/setup/snapshot_request.hpp"
#include "solver/stepping/simulation.hpp"

namespace lbm {

/// Values at a rank's points or in its cells, x fastest, with a point's components together.
struct PointArray {
  std::string name;
  int components;
  /// 1 is an unsigned byte, 4 a float and 8 a double.
  int number_bytes;
  Memory values;
};

/// One rank's share of the flow at one time, on the host, in SI units. Scalars are floats, and the rest has
/// the run's precision. It is either an image of points, or a list of the active cells of a refined grid.
class Snapshot {
 public:
  /// Takes the memory, which all later snapshots use again. The simulation must outlive this.
  Snapshot(Simulation& simulation, const SnapshotRequest& request);

  /// Collective.
  void take();

  /// For each level, the rank's cells in the order of the arrays. Empty for an image.
  const std::vector<CellSet>& cells() const { return cells_; }
  const Domain& domain() const { return simulation_.setup().domain; }
  Bounds bounds() const { return domain().lattice().bounds(request_.box.value_or(Box{{}, domain().cells})); }
  /// Of the values in each of the rank's arrays.
  Index count() const { return reader_.count(); }

  /// The points of the whole image, and those of them that a rank holds, which may be none.
  Triple<int> points() const { return block_.whole.cells; }
  Box piece(int rank) const { return block_.stored_by(rank); }
  Box piece() const { return piece(block_.ranks.rank()); }

  double time = 0;
  Index step = 0;
  Units units;
  /// Vectors, and the first point, are on the map.
  Frame frame;
  Vec3 origin;
  double spacing;
  /// Those asked for, and `solid`. Solid cells hold zeros, or a scalar's mean over the air.
  std::vector<PointArray> arrays;
  /// The populations before collision, in lattice units: 27 x Z x Y x X, or 27 x cells.
  std::optional<PointArray> distributions;

 private:
  PointArray make_array(const std::string& name, int components, int number_bytes) const;
  void fill_overlap(const PointArray& array) const;
  void mark_solids() const;
  FieldReader make_reader() const;

  Simulation& simulation_;
  SnapshotRequest request_;
  std::vector<CellSet> cells_;
  /// The points, cut up as the cells are.
  Block block_;
  Halo overlap_;
  FieldReader reader_;
};

}  // namespace lbm
