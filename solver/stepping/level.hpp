#pragma once

#include "solver/boundaries/boundaries.hpp"
#include "solver/grid/staging.hpp"
#include "solver/grid/sweeps.hpp"
#include "solver/planning/processes.hpp"
#include "solver/refinement/interface.hpp"
#include "solver/stepping/controls.hpp"

namespace lbm {

/// One grid's block on its device, in lattice units: its fields, what acts on them, and the ways to look at
/// them. What measures it is collective and speaks of the whole grid. What reads or writes cells is the
/// block's own affair.
class Level {
 public:
  template <class T>
  using Piece = Staging::Piece<T>;

  /// The air where nothing else is said of it.
  struct Air {
    Source source;
    /// Its `excess_temperature` is null.
    BodyForce body;
  };

  /// Collective. The air starts at rest. `coarser` is the next level of that kind, if there is one. All but
  /// the lists must outlive the level.
  Level(Device& device, Storage storage, const Setup& setup, const LevelPlan& plan, const Air& air,
        LevelLists& lists, const Controls& controls, const Level* coarser);
  Level(const Level&) = delete;
  Level& operator=(const Level&) = delete;
  ~Level() = default;

  int number() const { return plan_.voxels.level(); }
  LevelParts parts() const;
  const Voxels& voxels() const { return plan_.voxels; }
  const Block& block() const { return plan_.voxels.block; }
  const Units& units() const { return plan_.units; }
  const Launchpad& launchpad() const { return launchpad_; }
  const Medium& medium() const { return medium_; }
  const BodyForce& body_force() const { return body_; }
  const Boundaries& boundaries() const { return boundaries_; }
  const Sweeps& sweeps() const { return sweeps_; }
  const Staging& staging() const { return staging_; }
  /// The flow's ghosts are out of date until `fill_ghosts`.
  Fields& fields() { return fields_; }
  const Fields& fields() const { return fields_; }

  const Processes& processes() const { return processes_; }
  template <class Kind>
  Kind* find() const {
    return find_process<Kind>(processes_);
  }
  /// The memory traffic of a sweep, at most.
  Index bytes_per_update() const;

  /// Collective.
  void fill_ghosts() const;
  void refresh_forces() const;
  /// Carries the flow over to a step that is `ratio` times as long; and then takes the air of that step.
  void rescale_flow(double ratio) const;
  void set_air(const Air& air);
  /// Gives a flow in equilibrium the viscous stress of its velocity.
  void add_stress();

  /// Of the air that it counts; or of all its cells, with what they show of turning grids.
  FieldTotals measure_field(bool with_powers) const {
    return measure(fields_.counted(fields_.flow()), with_powers);
  }
  FieldTotals measure_shown() const { return measure(fields_.flow(), false); }
  Index counted_cells() const { return voxels().active_cells - plan_.overlap.foreign.count(); }
  /// An interface sets off a ripple that changes sign at each step of the finer level. So that one sums its
  /// coming step and its last, once it has taken any.
  bool looks_back() const { return number() > 0 && controls_.has_stepped(); }
  std::vector<PatchTotals<ExactSum>> measure_links(const Interface* to_finer) const;
  /// Its first part, for any list of this block's boundary cells. The totals are on the device, and with
  /// walls the ghosts must be filled.
  void launch_measure_links(const Boundary& boundary, PatchTotals<ExactSum>* totals) const;
  std::vector<WallSums> measure_walls() const;
  CellSums measure_cells(const Selection& selection, const Buffer<WeightedCell>& weighted,
                         bool is_of_momentum) const;

  /// See Interpolate. All pointers are to the device.
  void interpolate(const PointStencil* stencils, Index count, Sample* samples) const;
  void interpolate(const PointStencil* stencils, Index count, Statistics* statistics) const;
  /// The scalars or their means, point by point.
  void interpolate(const PointStencil* stencils, Index count, bool of_means, double* values) const;

  /// Puts the selected cells in equilibrium with the values that `fill` gives.
  void write(const Selection& selection, const Piece<Sample>& fill) const;
  void write_sources(const Selection& selection, const Piece<Source>& fill) const;

  void read(const Selection& selection, const Piece<const Sample>& take) const;
  /// A piece holds its cells' populations direction by direction.
  void read_populations(const Selection& selection, const Piece<const double>& take) const;
  /// Collective. To come before reading a field, or some scalar.
  void fill_ghosts_for(FieldKind kind, const Resampling& resampling) const;
  void fill_ghosts_for_scalars(bool of_means, const Resampling& resampling) const;
  /// In SI units and the flow's precision, and zero for the cells of other blocks.
  void read_field(const Selection& selection, const Resampling& resampling, FieldKind kind,
                  void* numbers) const;
  /// A scalar or its mean plus `zero`, with `filling` outside the block's own air.
  void read_scalar(const Selection& selection, const Resampling& resampling, int scalar, bool of_mean,
                   double zero, float filling, float* numbers) const;

  /// Calls `work(selection, first)` for stretches of the cells of some runs, less `origin`. `first` counts
  /// those before.
  void select(std::span<const RowRun> runs, const Cell& origin,
              const std::function<void(const Selection&, Index first)>& work) const;

 private:
  CellTask on(const Selection& cells) const { return {fields_.flow(), medium_, cells}; }
  std::optional<Sweeps::Exceptions> exceptions(const Source& source,
                                               std::optional<CellRuns> varied_cells) const;
  /// The medium of cells that have a source's values.
  Medium plain_medium(const Source& source) const;
  MeanField mean_field() const;
  FieldTotals measure(const Field& flow, bool with_powers) const;

  Device& device_;
  const LevelPlan& plan_;
  const Controls& controls_;
  Buffer<char> scratch_;
  Launchpad launchpad_;
  Boundaries boundaries_;
  Fields fields_;
  double viscosity_;
  bool has_eddy_viscosity_, turns_;
  Medium medium_;
  BodyForce body_;
  Sweeps sweeps_;
  Staging staging_;
  Processes processes_;
  Buffer<FieldTotals> field_totals_;
  Buffer<PatchTotals<ExactSum>> patch_totals_;
  Buffer<CellSums> cell_sums_;
};

}  // namespace lbm
