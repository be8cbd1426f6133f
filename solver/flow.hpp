#pragma once

#include "solver/boundaries/timetable.hpp"
#include "solver/stepper.hpp"

namespace lbm {

/// One block's flow on its device, in lattice units: its memory, and the ways to look at it. What advances or
/// measures it is collective and speaks of the whole grid. What reads or writes cells is the block's own
/// affair.
class Flow {
 public:
  /// Odd, so that ripples that change sign at each step cancel.
  static constexpr Index steps_per_sample = 11;

  struct Model {
    Storage storage;
    Medium medium;
    int patch_count;
    double ramp_steps;
    /// Whether viscosity and acceleration are given for each cell, by `write_sources`.
    bool has_sources = false;
    /// With no warmth.
    BodyForce body;
    /// Means are kept of each step after this one that is a multiple of `steps_per_sample`.
    std::optional<Index> averages_after;
    /// The rms of the velocity is kept in its map's axes.
    Frame frame;
    /// The fluid's own.
    double viscosity = 0;
  };

  /// Takes values for consecutive cells of a selection, from its `first` on. The cells come in pieces, so
  /// that no copy of the whole grid is needed.
  template <class T>
  using Piece = std::function<void(Index first, std::span<T>)>;

  /// The device memory that a flow takes, but for its boundary and its exchange.
  static Index grid_bytes(const Device& device, Storage storage, const Grid& grid, const Setup& setup);
  static Index boundary_bytes(const Device& device, Storage storage, const BoundaryList& boundary);

  /// What acts on the air.
  struct Lists {
    BoundaryList boundary;
    ZoneList zones;
    TransportPlan transport;
    GivenTable givens;
  };

  /// The air starts at rest. The device and the voxels must outlive the flow.
  Flow(Device& device, const Model& model, const Voxels& voxels, Lists lists);
  Flow(const Flow&) = delete;
  Flow& operator=(const Flow&) = delete;
  ~Flow() = default;

  /// Returns before a GPU has finished; whatever gives values to the host waits for it.
  void advance(Index steps);
  /// If the flow has blown up, it says where that first showed. The step goes back to that time, and so does
  /// the block that holds the place.
  std::optional<Cell> find_fault();
  /// Gives a flow in equilibrium the viscous stress of its velocity.
  void add_stress();

  /// To follow the initial state, or else the restored one.
  void start();
  void resume();

  bool has_wall_model() const { return refunds_.count() > 0; }
  bool has_zones() const { return zones_ != nullptr; }
  ZoneForces& zones() const { return *zones_; }
  Transport& transport() const { return *transport_; }
  const Field& field() const { return stepper_->field(); }

  FieldTotals measure_field();
  std::vector<PatchTotals<ExactSum>> measure_links();
  std::vector<WallSums> measure_walls();
  CellSums measure_cells(const Selection& selection);
  /// See Interpolate. All pointers are to the device.
  void interpolate(const Neighbour* neighbours, const Index* starts, Index count, Sample* samples);
  void interpolate(const Neighbour* neighbours, const Index* starts, Index count, Statistics* statistics);
  /// The scalars or their means, point by point.
  void interpolate(const Neighbour* neighbours, const Index* starts, Index count, bool of_means,
                   double* values);
  /// One of the transport's arrays plus `zero`, with `filling` outside the block's own air.
  void read_array(const Selection& selection, int array, double zero, float filling, float* numbers);
  /// In SI units and the flow's precision, and zero for the cells of other blocks.
  void read_image(const Selection& selection, FieldKind kind, const Units& units, void* numbers);

  Index bytes_per_update() const;
  Index step() const { return step_; }
  Index sample_count() const;
  const Stepper& stepper() const { return *stepper_; }

  /// Parts of the state; see state.hpp.
  std::vector<Outlet> outlets() const { return outlets_.download(); }
  std::vector<double> wall_state() const;
  /// That of a run with no wall model is passed over.
  void restore_walls(const std::vector<double>& state);
  void restore(Index step, const std::vector<Outlet>& outlets);

  /// Puts the selected cells in equilibrium with the values that `fill` gives.
  void write(const Selection& selection, const Piece<Sample>& fill);
  void write_sources(const Selection& selection, const Piece<Source>& fill);
  void write_array(const Selection& selection, int array, const Piece<float>& fill);
  void write_arrays(const Selection& selection, const Arrays& arrays, const void* records);
  void write_records(const Selection& selection, const void* records);

  void read(const Selection& selection, const Piece<const Sample>& take);
  /// A piece holds its cells' populations direction by direction.
  void read_populations(const Selection& selection, const Piece<const double>& take);
  void read_records(const Selection& selection, void* records);
  void read_arrays(const Selection& selection, const Arrays& arrays, void* records);
  void read_mean_records(const Selection& selection, void* records);
  void write_mean_records(const Selection& selection, const void* records);

 private:
  static Index staging_bytes(const Grid& grid);

  Boundary boundary() const;

  WallLeaks leaks() const;
  MeanField mean_field() const;
  Index next_sample_step() const;
  void take_sample();
  void fill_mean_ghosts();

  /// `task(cells)` makes the task that fills or empties the device's staging memory.
  template <class MakeTask>
  void read_bytes(const Selection& selection, Index cell_bytes, void* bytes, const MakeTask& task);
  template <class MakeTask>
  void write_bytes(const Selection& selection, Index cell_bytes, const void* bytes, const MakeTask& task);
  template <class Work>
  void in_pieces(const Selection& selection, Index bytes_per_cell, const Work& work);
  template <class T, class MakeTask>
  void upload(const Selection& selection, const Piece<T>& fill, const MakeTask& make_task);
  template <class Task, class T>
  void download(const Selection& selection, Index values_per_cell, const Piece<const T>& take);

  Device& device_;
  const Block& block_;
  Launchpad launchpad_;
  Model model_;
  Index inner_boundary_cells_;
  std::array<Buffer<char>, 2> buffers_;
  Buffer<char> scratch_;
  Buffer<char> sources_;
  Buffer<std::uint32_t> means_;
  Buffer<char> corrections_;
  Buffer<CellGroup> groups_;
  Buffer<BoundaryCell> cells_;
  Buffer<CutLink> links_;
  Buffer<WallCell> walls_;
  Buffer<ExactSum> leak_sums_;
  Buffer<double> refunds_;
  Timetable timetable_;
  Buffer<Outlet> outlets_;
  Buffer<OutletSums> outlet_sums_;
  Buffer<Clock> clock_;
  Buffer<FieldTotals> field_totals_;
  Buffer<PatchTotals<ExactSum>> patch_totals_;
  Buffer<CellSums> cell_sums_;
  Buffer<char> device_staging_;
  Memory host_staging_;
  GivenTable givens_;
  std::unique_ptr<Transport> transport_;
  std::unique_ptr<ZoneForces> zones_;
  std::unique_ptr<Stepper> stepper_;
  Index step_ = 0;
};

}  // namespace lbm
