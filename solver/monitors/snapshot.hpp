#pragma once

#include "solver/comfort.hpp"
#include "solver/simulation.hpp"

namespace lbm {

struct SnapshotRequest {
  /// With their names.
  std::vector<std::pair<std::string, FieldKind>> fields;
  /// By their places in the setup.
  std::vector<int> scalars;
  /// Whether those are the scalars' means. With comfort, its fields follow.
  bool of_means = false;
  std::optional<Comfort> comfort;
  bool distributions = false;
  /// Takes every stride-th cell along each axis, from the first of the box.
  int stride = 1;
  /// By default the whole grid.
  std::optional<Box> box;
  /// Whether each rank also holds a layer of its neighbours' points.
  bool overlaps = false;

  /// The host memory that a snapshot takes, for each cell of a block that lies in the box.
  double bytes_per_cell(Precision precision) const;
};

/// The whole grid's means.
SnapshotRequest mean_request(const Setup& setup, const std::optional<Comfort>& comfort);

/// Values at a rank's points, x fastest, with a point's components together.
struct PointArray {
  std::string name;
  int components;
  /// 1 is an unsigned byte, 4 a float and 8 a double.
  int number_bytes;
  Memory values;
};

/// One rank's share of the flow at one time, on the host, in SI units. Scalars are floats, and the rest has
/// the run's precision.
class Snapshot {
 public:
  /// Takes the memory, which all later snapshots use again. The simulation must outlive this.
  Snapshot(Simulation& simulation, const SnapshotRequest& request);

  /// Collective.
  void take();

  /// The points of the whole snapshot, and those of them that a rank holds, which may be none.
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
  /// The populations before collision, in lattice units: 27 x Z x Y x X.
  std::optional<PointArray> distributions;

 private:
  PointArray make_array(const std::string& name, int components, int number_bytes) const;
  void fill_overlap(const PointArray& array) const;
  void read_distributions(const PointArray& array) const;

  Simulation& simulation_;
  SnapshotRequest request_;
  /// The points, cut up as the cells are.
  Block block_;
  Halo overlap_;
  Selection selection_;
};

}  // namespace lbm
