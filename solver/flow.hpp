#pragma once

#include "solver/boundary_list.hpp"
#include "solver/device/buffer.hpp"

namespace lbm {

/// The flow on one device, in lattice units: its memory, its step, and the ways to look at it.
class Flow {
 public:
  struct Model {
    Storage storage;
    Medium medium;
    int patch_count;
    double ramp_steps;
    /// Whether viscosity and acceleration are given for each cell, by `write_sources`.
    bool has_sources = false;
  };

  /// Takes values for consecutive cells of a selection, from its `first` on. The cells come in pieces, so
  /// that no copy of the whole grid is needed.
  template <class T>
  using Piece = std::function<void(Index first, std::span<T>)>;

  /// The device memory that a flow takes, but for its boundary.
  static Index grid_bytes(const Device& device, Storage storage, const Grid& grid, bool has_sources);
  static Index boundary_bytes(const Device& device, Storage storage, const BoundaryList& boundary);

  /// The air starts at rest. The device must outlive the flow.
  Flow(Device& device, const Model& model, const Voxels& voxels, const BoundaryList& boundary);
  Flow(const Flow&) = delete;
  Flow& operator=(const Flow&) = delete;
  ~Flow() = default;

  /// Puts the selected cells in equilibrium with the values that `fill` gives.
  void write(const Selection& selection, const Piece<Sample>& fill);
  void write_sources(const Selection& selection, const Piece<Source>& fill);
  /// Gives a flow in equilibrium the viscous stress of its velocity.
  void add_stress();

  /// Returns before a GPU has finished; everything below waits for it.
  void advance(Index steps);

  /// If the flow has blown up, it goes back to the first step at which that showed, and says where.
  std::optional<Cell> find_fault();

  Index bytes_per_update() const;
  Index step() const { return step_; }
  FieldTotals measure_field();
  std::vector<PatchTotals<ExactSum>> measure_links();
  void read(const Selection& selection, const Piece<const Sample>& take);
  /// A piece holds its cells' populations direction by direction.
  void read_populations(const Selection& selection, const Piece<const double>& take);

 private:
  static Index staging_bytes(const Grid& grid);

  Field field(int buffer) const {
    return {buffers_[buffer].data(), {groups_.data()}, grid_, corrections_.data()};
  }
  Boundary boundary() const { return {cells_.data(), cells_.count(), links_.data(), outlets_.data()}; }
  void launch_step(int from) const;

  template <class Task>
  void launch(const Task& task) const {
    kernels_.launch(task, queue_);
  }

  template <class T, class Work>
  void in_pieces(const Selection& selection, Index values_per_cell, const Work& work);
  template <class Task, class T>
  void upload(const Selection& selection, const Piece<T>& fill);
  template <class Task, class T>
  void download(const Selection& selection, Index values_per_cell, const Piece<const T>& take);

  Device& device_;
  const Kernels& kernels_;
  Queue queue_;
  Model model_;
  Grid grid_;
  double air_cells_;
  double inflow_;
  bool has_outlet_;

  std::array<Buffer<char>, 2> buffers_;
  Buffer<char> scratch_;
  Buffer<char> sources_;
  Buffer<char> corrections_;
  Buffer<CellGroup> groups_;
  Buffer<BoundaryCell> cells_;
  Buffer<CutLink> links_;
  Buffer<Outlet> outlets_;
  Buffer<Clock> clock_;
  Buffer<FieldTotals> field_totals_;
  Buffer<PatchTotals<ExactSum>> patch_totals_;
  Buffer<char> device_staging_;
  Memory host_staging_;

  /// Some steps from buffer 0 back to buffer 0.
  std::function<void()> replay_;
  int current_ = 0;
  Index step_ = 0;
};

}  // namespace lbm
