#include "solver/scalars/transport.hpp"

#include <cmath>
#include <numbers>

namespace lbm {
namespace {

constexpr const char* momentum_field = "momentum and potential";
constexpr const char* register_field = "registered mass";
constexpr const char* values_halo = "scalars";
constexpr const char* means_halo = "means of scalars";

constexpr const char* steps_key = "steps in one of the transport";

std::string units_key(const std::string& scalar) { return "zero and scale of " + scalar; }
std::string budget_key(const std::string& scalar, const std::string& condition) {
  return "account of " + scalar + " with " + condition;
}

StateMembers<ConditionBudget> budget_members(int level_count) {
  using Budget = ConditionBudget;
  StateMembers<Budget> members{{{"total", &Budget::total},
                                {"rate", &Budget::rate},
                                {"value", &Budget::value},
                                {"mass", &Budget::mass},
                                {"mass_steps", &Budget::mass_steps},
                                {"mass_out", &Budget::mass_out}}};
  if (level_count > 1) members.by_name["traffic"] = &Budget::traffic;
  return members;
}

}  // namespace

/// In the order of ScalarField's arrays.
void Transport::add_fields(const Setup& setup, int level, FieldList& fields) {
  fields.add_group_table(sizeof(FaceGroup));
  fields.add({.name = momentum_field, .words = ScalarField::mass_excess, .halo = momentum_field});
  fields.add({.name = "mass and slow potential", .words = 2, .dataset = "carrier", .form = "float_pair"});
  fields.add(
      {.name = "fluxes and eddy diffusivity", .words = ScalarField::first_value - ScalarField::first_flux});
  for (const Scalar& scalar : setup.scalars)
    fields.add({value_field(scalar.name), 1, values_halo, scalar_dataset(scalar.name), "float_pair"});
  for (const Scalar& scalar : setup.scalars)
    fields.add({"remainder of " + scalar.name, 1, "", scalar_dataset(scalar.name), "float_pair"});
  for (const Scalar& scalar : setup.scalars) {
    if (setup.time.average_from)
      fields.add({"mean of " + scalar.name, 1, means_halo, "mean_" + scalar.name, "float", true});
  }
  if (level + 1 == setup.level_count()) return;
  fields.add({register_field, 1, "", "register", "float"});
  for (const Scalar& scalar : setup.scalars)
    fields.add({"registered " + scalar.name, 1, "", "register_" + scalar.name, "float"});
}

Transport::Transport(const LevelParts& level, const Boundary& boundary, const TransportPlan& plan,
                     const Transport* coarser)
    : level_(level),
      steps_(plan.steps),
      carried_(plan.scalars),
      condition_names_(plan.condition_names),
      condition_count_(static_cast<int>(condition_names_.size())),
      decay_condition_(plan.decay_condition),
      faces_(level.device, plan.faces),
      scalars_{level.fields.cells(),
               faces_.data(),
               level.fields.array<float>(momentum_field),
               level.fields.stride(),
               static_cast<int>(carried_.size()),
               level.fields.list().has(register_field) ? level.fields.array<float>(register_field) : nullptr},
      offsets_(level.device, plan.conditions.offsets),
      starts_(level.device, plan.conditions.starts),
      sites_(level.device, plan.conditions.sites),
      masses_(level.device, sites_.count()),
      port_cells_(level.device, plan.conditions.port_cells),
      ports_{port_cells_.data(),  0, port_cells_.count(), boundary.links, boundary.outlets, nullptr, 0, {},
             boundary.open_shares},
      inflows_(level.device, port_cells_.count() * direction_count),
      rules_(level.device, plan.rules),
      level_count_(plan.level_count),
      condition_budgets_(level.device, coarser == nullptr ? level_count_ * rules_.count() : 0),
      all_budgets_(coarser == nullptr ? condition_budgets_.data() : coarser->all_budgets_),
      sums_(level.device, rules_.count()),
      scales_(level.device, scalars_.scalar_count),
      value_sums_(level.device, 1),
      surface_sums_(level.device, plan.patch_count),
      element_temperatures_(level.device, plan.element_count),
      film_sums_(level.device, plan.element_count),
      shared_sums_(level.device, level.launchpad, level.block.ranks, sums_.data(), sums_.bytes()),
      registered_cells_(level.device, plan.registered_cells) {
  upload_scales();
  if (coarser != nullptr && plan.interface)
    interface_.emplace(InterfaceFaces::Side{coarser->level_, coarser->scalars_},
                       InterfaceFaces::Side{level_, scalars_}, *plan.interface);
}

std::vector<ConditionBudget> Transport::condition_budgets() const {
  std::vector<ConditionBudget> budgets(rules_.count());
  level_.device.copy(budgets.data(), own_budgets(), rules_.count() * Index{sizeof(ConditionBudget)});
  return budgets;
}

void Transport::upload_scales() const {
  std::vector<double> scales;
  for (const TransportPlan::Carried& scalar : carried_) scales.push_back(scalar.scale);
  scales_.upload(scales);
}

void Transport::save(StateValues& values) const {
  values[steps_key] = {{"steps", {static_cast<double>(steps_)}}};
  const std::vector<ConditionBudget> budgets = condition_budgets();
  auto budget = budgets.begin();
  for (const TransportPlan::Carried& scalar : carried_) {
    values[units_key(scalar.name)] = {{"zero", {scalar.ambient}}, {"scale", {scalar.scale}}};
    for (const std::string& condition : condition_names_)
      values[budget_key(scalar.name, condition)] = budget_members(level_count_).save(*budget++);
  }
}

void Transport::restore(const StateValues& values) {
  std::vector<ConditionBudget> budgets;
  for (TransportPlan::Carried& scalar : carried_) {
    scalar.scale = number_in(values.at(units_key(scalar.name)), "scale");
    for (const std::string& condition : condition_names_)
      budget_members(level_count_)
          .restore(values.at(budget_key(scalar.name, condition)), budgets.emplace_back());
  }
  level_.device.copy(own_budgets(), budgets.data(), rules_.count() * Index{sizeof(ConditionBudget)});
  upload_scales();
}

void Transport::fill_mean_ghosts() const { level_.fields.fill_ghosts(means_halo); }

void Transport::spread() {
  level_.fields.fill_ghosts(values_halo);
  if (level_.body.excess_temperature != nullptr)
    level_.launchpad.launch(ApplyBuoyancy{rows(), level_.medium, level_.body});
}

void Transport::find_fluxes(ComputeMomentum::Stage stage) {
  const Launchpad& launchpad = level_.launchpad;
  launchpad.launch(
      ComputeMomentum{rows(), level_.fields.stepped(level_.fields.flow()), level_.medium, stage});
  launchpad.launch(
      MeasureLinks{level_.fields.flow(), level_.medium, ports_, level_.clock, {}, nullptr, inflows_.data()});
  level_.fields.fill_ghosts(momentum_field);
  launchpad.launch(ComputeFaceFluxes{rows(), static_cast<float>(steps_)});
  launchpad.launch(
      AddBoundaryFluxes{scalars_, level_.clock, sites(), inflows_.data(), static_cast<float>(steps_)});
}

ThermalAir Transport::air_of(int scalar) const {
  const auto stretch = static_cast<float>(level_.schedule.stretch());
  const auto& [viscosity, diffusivity, buoyancy] = carried_[scalar].air;
  return {stretch * viscosity, stretch * diffusivity, stretch * stretch * buoyancy};
}

Drift Transport::drift_of(int scalar) const {
  return {to_floats(steps_ * level_.schedule.stretch() * carried_[scalar].settling), turn_};
}

float Transport::book_decay(int scalar) const {
  const TransportPlan::Carried& carried = carried_[scalar];
  if (carried.decay_rate == 0) return 0;
  const auto share =
      static_cast<float>(-std::expm1(-steps_ * level_.schedule.stretch() * carried.decay_rate));
  level_.launchpad.launch(
      MeasureDecay{{counted_cells()},
                   scalars_.array(scalars_.value(scalar)),
                   scalars_.array(ScalarField::mass_excess),
                   share / carried.scale,
                   &sums_.data()[Index{scalar} * condition_count_ + decay_condition_].amount});
  return share;
}

void Transport::touch(int scalar, bool is_trial) const {
  const Index first = Index{scalar} * condition_count_;
  level_.launchpad.launch(
      ApplyScalarSources{scalars_,
                         level_.clock,
                         sites(),
                         scalar,
                         rules_.data() + first,
                         {all_budgets_ + first, rules_.count(), level_count_},
                         sums_.data() + first,
                         level_.time_table,
                         steps_,
                         1 / carried_[scalar].scale,
                         air_of(scalar),
                         drift_of(scalar),
                         static_cast<float>(carried_[scalar].relaxation_time / level_.schedule.stretch()),
                         element_temperatures_.data(),
                         is_trial ? nullptr : film_sums_.data()});
}

std::vector<SurfaceSums> Transport::measure_surfaces() const {
  surface_sums_.clear();
  level_.launchpad.launch(MeasureSurfaceTemperatures{
      level_.fields.flow(), scalars_.array(scalars_.value(0)), level_.clock, sites(), rules_.data(),
      level_.time_table, air_of(0), element_temperatures_.data(), surface_sums_.data()});
  std::vector<SurfaceSums> sums = surface_sums_.download();
  level_.block.ranks.add_up(std::span(sums));
  return sums;
}

void Transport::update_budgets(bool is_trial) {
  shared_sums_.add_up();
  level_.launchpad.launch(UpdateBudgets{level_.clock, own_budgets(), sums_.data(), scales_.data(),
                                        scalars_.scalar_count, condition_count_, steps_,
                                        level_.block.lattice.area_share(), is_trial});
}

void Transport::start() {
  level_.block.ranks.agree();
  find_fluxes(ComputeMomentum::Stage::first);
  // The second round finds what the intakes have measured in the first.
  for (int round = 0; round < 2; ++round) {
    for (int scalar = 0; scalar < scalars_.scalar_count; ++scalar) {
      level_.device.clear(scalars_.array(ScalarField::change), scalars_.stride * Index{sizeof(float)});
      touch(scalar, true);
    }
    update_budgets(true);
  }
  level_.launchpad.launch(ComputeMomentum{rows(), level_.fields.stepped(level_.fields.flow()), level_.medium,
                                          ComputeMomentum::Stage::first});
}

void Transport::empty_register(int scalar) const {
  if (registered_cells_.count() > 0)
    level_.launchpad.launch(
        EmptyRegister{scalars_, level_.clock, registered_cells_.data(), registered_cells_.count(), scalar});
}

void Transport::advance() {
  find_fluxes(ComputeMomentum::Stage::later);
  if (interface_) interface_->move_mass(steps_);
  empty_register(EmptyRegister::of_mass);
  const auto steps = static_cast<float>(steps_);
  for (int scalar = 0; scalar < scalars_.scalar_count; ++scalar) {
    const float conductance = steps * air_of(scalar).diffusivity;
    level_.launchpad.launch(Advect{rows(), scalar, conductance});
    if (carried_[scalar].settling != Vec3{})
      level_.launchpad.launch(Settle{rows(), scalar, drift_of(scalar)});
    for (const auto& launch : watchers_) launch(scalar);
    if (interface_) interface_->move(scalar, conductance, drift_of(scalar));
    empty_register(scalar);
    touch(scalar, false);
    const float decay = book_decay(scalar);
    level_.launchpad.launch(
        ApplyChange{rows(), scalar,
                    static_cast<float>(level_.schedule.stretch()) * steps * carried_[scalar].growth, decay});
  }
  if (interface_) interface_->finish();
  update_budgets(false);
  spread();
}

void Transport::sample(Index step) {
  const Schedule& schedule = level_.schedule;
  const double turn = static_cast<double>(schedule.samples_by(step)) * std::numbers::phi;
  level_.launchpad.launch(
      AverageScalars{rows(), static_cast<float>(schedule.stretch() / schedule.sample_weight_by(step)),
                     static_cast<float>(0.999 * (turn - std::round(turn)))});
}

Transport::Totals Transport::measure(const Selection& selection, int scalar, bool of_means) const {
  return measure(CellTask{level_.fields.flow(), {}, selection}, scalar, of_means);
}

CellTask Transport::counted_cells() const {
  return {level_.fields.counted(level_.fields.flow()),
          {},
          Selection::stored_in(scalars_.cells, level_.block.own)};
}

Transport::Totals Transport::measure(const CellTask& cells, int scalar, bool of_means) const {
  return measure(cells, scalars_.array(of_means ? scalars_.mean(scalar) : scalars_.value(scalar)),
                 of_means ? std::nullopt : std::optional(scalar), carried_[scalar].scale);
}

double Transport::mass_excess() const {
  const auto total = [&](const float* values) {
    return values == nullptr ? 0 : measure(counted_cells(), values, std::nullopt, 1).value;
  };
  const double own = total(scalars_.array(ScalarField::mass_excess));
  return own + total(scalars_.registered_mass());
}

Transport::Totals Transport::measure(const CellTask& cells, const float* values, std::optional<int> scalar,
                                     double scale) const {
  value_sums_.clear();
  level_.launchpad.launch(
      MeasureValues{{cells},
                    values,
                    scalar ? scalars_.array(scalars_.remainder(*scalar)) : nullptr,
                    scalars_.array(ScalarField::mass_excess),
                    scalars_.registered_mass(),
                    scalar && scalars_.flux_register != nullptr ? scalars_.registered_gain(*scalar) : nullptr,
                    1 / scale,
                    value_sums_.data()});
  ValueSums sums;
  for (const ValueSums& some : level_.block.ranks.each(value_sums_.download().front())) {
    sums.value.add(some.value);
    sums.amount.add(some.amount);
    sums.take_in(some.highest_rank, some.lowest_rank);
  }
  return {scale * sums.value.value(), scale * sums.amount.value(), -ValueSums::of_rank(sums.lowest_rank),
          ValueSums::of_rank(sums.highest_rank)};
}

std::string scalar_dataset(const std::string& scalar) { return "scalar_" + scalar; }

std::optional<double> zero_of_scalar(const StateValues& values, const std::string& scalar) {
  return find_number(values, units_key(scalar), "zero");
}

int transport_steps(const StateValues& values) {
  return static_cast<int>(find_number(values, steps_key, "steps").value_or(0));
}

}  // namespace lbm
