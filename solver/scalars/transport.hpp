#pragma once

#include "solver/grid/process.hpp"
#include "solver/scalars/transport_plan.hpp"

namespace lbm {

/// Moves temperature and scalars with a flow, on its device and in lattice units, by finite volumes.
class Transport final : public Process {
 public:
  static void add_fields(const Setup& setup, int level, FieldList& fields);
  static std::string value_field(const std::string& scalar) { return "value of " + scalar; }

  /// `boundary` is the level's, and `coarser` the next coarser level's transport, which must outlive this.
  /// All scalars start at their ambient values.
  Transport(const LevelParts& level, const Boundary& boundary, const TransportPlan& plan,
            const Transport* coarser);

  const ScalarField& scalars() const { return scalars_; }

  /// See TransportPlan::Carried. The second is on the device.
  double scale(int scalar) const { return carried_[scalar].scale; }
  const double* scales() const { return scales_.data(); }

  /// `launch(scalar)` will follow each Advect, before walls and zones add to the change.
  void watch(std::function<void(int)> launch) { watchers_.push_back(std::move(launch)); }

  /// Of a grid that turns: see Drift.
  void turn_with(const Triple<Triple<float>>* turn) { turn_ = turn; }

  /// To follow any change of the values from outside. It brings the ghosts and the buoyancy up to date.
  void spread();
  /// Takes the mass from a flow that has just been set, and measures what the conditions do to it.
  void start() override;
  void resume() override { spread(); }

  /// Catches up with the flow.
  void advance() override;
  int period() const override { return steps_; }

  void sample(Index step) override;
  void fill_mean_ghosts() const;

  void save(StateValues& values) const override;
  void restore(const StateValues& values) override;

  struct Totals {
    /// Of the values, and of those times the cells' masses.
    double value, amount;
    float lowest, highest;
  };
  /// Over the air among some of the block's own cells, on all ranks.
  Totals measure(const Selection& selection, int scalar, bool of_means) const;
  /// Over all air that this grid counts.
  Totals measure(int scalar, bool of_means) const { return measure(counted_cells(), scalar, of_means); }
  /// Of the air that carries the scalars, less one for each cell.
  double mass_excess() const;

  /// Those of this level, by scalar and then by condition.
  std::vector<ConditionBudget> condition_budgets() const;

  /// Of the walls, for each patch and on all ranks. The flow's ghosts must be filled.
  std::vector<SurfaceSums> measure_surfaces() const;

  /// For each of the solids' wall elements: its temperature less the ambient one, and this rank's sums.
  const Buffer<float>& element_temperatures() const { return element_temperatures_; }
  const Buffer<FilmSums>& film_sums() const { return film_sums_; }

 private:
  RowTask rows() const { return {scalars_, level_.clock}; }
  SiteList sites() const {
    return {offsets_.data(), starts_.data(), sites_.data(), offsets_.count(), masses_.data()};
  }
  CellTask counted_cells() const;
  Totals measure(const CellTask& cells, int scalar, bool of_means) const;
  /// Only the values of a scalar have remainders and a gain in the register.
  Totals measure(const CellTask& cells, const float* values, std::optional<int> scalar, double scale) const;
  ConditionBudget* own_budgets() const { return all_budgets_ + level_.block.lattice.level * rules_.count(); }
  void empty_register(int scalar) const;
  void upload_scales() const;
  void find_fluxes(ComputeMomentum::Stage stage);
  ThermalAir air_of(int scalar) const;
  Drift drift_of(int scalar) const;
  /// Books what a scalar is about to lose, and returns that share.
  float book_decay(int scalar) const;
  void touch(int scalar, bool is_trial) const;
  void update_budgets(bool is_trial);

  LevelParts level_;
  int steps_;
  std::vector<TransportPlan::Carried> carried_;
  std::vector<std::string> condition_names_;
  int condition_count_, decay_condition_;
  const Triple<Triple<float>>* turn_ = nullptr;

  Buffer<FaceGroup> faces_;

  ScalarField scalars_;

  Buffer<Index> offsets_, starts_;
  Buffer<ConditionSite> sites_;
  Buffer<float> masses_;
  Buffer<BoundaryCell> port_cells_;
  Boundary ports_;
  Buffer<float> inflows_;
  Buffer<LatticeScalarRule> rules_;
  /// The coarsest level holds the budgets of all, as an inlet may blow what an outlet on another level takes.
  int level_count_;
  Buffer<ConditionBudget> condition_budgets_;
  ConditionBudget* all_budgets_;
  Buffer<SiteSums> sums_;
  Buffer<double> scales_;
  Buffer<ValueSums> value_sums_;
  Buffer<SurfaceSums> surface_sums_;
  Buffer<float> element_temperatures_;
  Buffer<FilmSums> film_sums_;

  std::vector<std::function<void(int)>> watchers_;
  SharedSums shared_sums_;
  Buffer<Index> registered_cells_;
  std::optional<InterfaceFaces> interface_;
};

/// The name of the dataset in which each cell's first float is a scalar, less its zero; and that zero, if the
/// run whose values these are had the scalar.
std::string scalar_dataset(const std::string& scalar);
std::optional<double> zero_of_scalar(const StateValues& values, const std::string& scalar);

/// Zero if that run had no scalars.
int transport_steps(const StateValues& values);

}  // namespace lbm
