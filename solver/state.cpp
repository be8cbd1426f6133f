#include "solver/state.hpp"

#include "kernels/records.hpp"

namespace lbm {
namespace {

/// In the order of Storage.
constexpr std::array<std::string_view, 3> forms{"distributions_single", "distributions_double", "compact"};

constexpr const char* means_form = "means";
constexpr const char* averaging_key = "averages after step";

/// One float for each cell, and two.
constexpr const char* float_form = "float";
constexpr const char* pair_form = "float_pair";
constexpr const char* walls_key = "leaks of the walls";
constexpr const char* transport_key = "steps in one of the transport";

std::string account_key(const Simulation& simulation, const Scalar& scalar, const Agent& agent) {
  const std::string place =
      agent.patch < 0
          ? ""
          : " at " + simulation.setup().surface_name(simulation.voxels().patches()[agent.patch].surface);
  return "account of " + scalar.name + " with " + agent.name + place;
}

std::string units_key(const std::string& scalar) { return "zero and scale of " + scalar; }

Selection in_block(const Simulation& simulation, const Box& box) {
  return Selection::of(box.shifted(Cell{} - simulation.block().origin));
}

CellState array_state(Simulation& simulation, const std::string& name, int first, std::optional<int> second) {
  const ScalarField& scalars = simulation.flow().transport().scalars();
  const Arrays arrays{scalars.array(first), (second.value_or(first) - first) * scalars.stride,
                      second ? 2 : 1};
  return {name, second ? pair_form : float_form, arrays.count * Index{sizeof(float)},
          [=, &simulation](const Box& box, void* bytes) {
            simulation.flow().read_arrays(in_block(simulation, box), arrays, bytes);
          },
          [=, &simulation](const Box& box, const std::string& /*form*/, const void* bytes) {
            simulation.flow().write_arrays(in_block(simulation, box), arrays, bytes);
          }};
}

void add_scalar_states(Simulation& simulation, bool has_means, std::vector<CellState>& states) {
  if (simulation.setup().scalars.empty()) return;
  const ScalarField& scalars = simulation.flow().transport().scalars();
  states.push_back(array_state(simulation, "carrier", ScalarField::mass_excess, ScalarField::slow_potential));
  for (int scalar = 0; scalar < scalars.scalar_count; ++scalar) {
    const std::string& name = simulation.setup().scalars[scalar].name;
    states.push_back(
        array_state(simulation, scalar_state(name), scalars.value(scalar), scalars.remainder(scalar)));
    if (has_means) states.push_back(array_state(simulation, "mean_" + name, scalars.mean(scalar), {}));
  }
}

void save_sources(Simulation& simulation, StateValues& values) {
  const Setup& setup = simulation.setup();
  const Flow& flow = simulation.flow();
  if (flow.has_zones()) {
    const std::vector<FanState> fans = flow.zones().fans();
    for (std::size_t n = 0; n < fans.size(); ++n)
      values["zone " + setup.zones[flow.zones().zones()[n]].name] = {fans[n].rise, fans[n].slow_rise,
                                                                     fans[n].last_flow};
  }
  if (setup.scalars.empty()) return;
  values[transport_key] = {static_cast<double>(flow.transport().steps())};
  const std::vector<Account> accounts = flow.transport().accounts();
  auto account = accounts.begin();
  for (int index = 0; index < std::ssize(setup.scalars); ++index) {
    const Scalar& scalar = setup.scalars[index];
    values[units_key(scalar.name)] = {scalar.ambient, flow.transport().scale(index)};
    for (const Agent& agent : simulation.agents()) {
      const auto [total, rate, value, mass, mass_steps, mass_out] = *account++;
      values[account_key(simulation, scalar, agent)] = {total, rate, value, mass, mass_steps, mass_out};
    }
  }
}

void restore_sources(Simulation& simulation, const StateValues& values) {
  const Setup& setup = simulation.setup();
  const Flow& flow = simulation.flow();
  if (flow.has_zones()) {
    std::vector<FanState> fans;
    for (const int zone : flow.zones().zones()) {
      const std::vector<double>& stored = values.at("zone " + setup.zones[zone].name);
      fans.push_back({stored.at(0), stored.at(1), stored.at(2)});
    }
    flow.zones().restore(fans);
  }
  if (setup.scalars.empty()) return;
  std::vector<Account> accounts;
  std::vector<double> scales;
  for (const Scalar& scalar : setup.scalars) {
    scales.push_back(values.at(units_key(scalar.name)).at(1));
    for (const Agent& agent : simulation.agents()) {
      const std::vector<double>& stored = values.at(account_key(simulation, scalar, agent));
      accounts.push_back(
          {stored.at(0), stored.at(1), stored.at(2), stored.at(3), stored.at(4), stored.at(5)});
    }
  }
  flow.transport().restore(accounts, scales);
}

Storage storage_of(const std::string& form) {
  return static_cast<Storage>(std::find(forms.begin(), forms.end(), form) - forms.begin());
}

std::vector<char> converted(Storage from, Storage to, const void* records, Index count) {
  std::vector<char> result(count * record_bytes(to));
#pragma omp parallel for
  for (Index i = 0; i < count; ++i) {
    encode_record(to, decode_record(from, static_cast<const char*>(records) + i * record_bytes(from)),
                  &result[i * record_bytes(to)]);
  }
  return result;
}

}  // namespace

Index bytes_of_form(const std::string& form) {
  if (form == float_form || form == pair_form) return (form == pair_form ? 2 : 1) * Index{sizeof(float)};
  if (form == means_form) return sizeof(CellMeans::Record);
  return std::count(forms.begin(), forms.end(), form) > 0 ? record_bytes(storage_of(form)) : 0;
}

std::vector<CellState> cell_states(Simulation& simulation, Index step) {
  const Storage storage = simulation.storage();
  const auto select = [&](const Box& box) { return in_block(simulation, box); };
  const auto save = [=, &simulation](const Box& box, void* bytes) {
    simulation.flow().read_records(select(box), bytes);
  };
  const auto load = [=, &simulation](const Box& box, const std::string& form, const void* bytes) {
    if (storage_of(form) == storage) return simulation.flow().write_records(select(box), bytes);
    simulation.flow().write_records(select(box),
                                    converted(storage_of(form), storage, bytes, box.count()).data());
  };
  std::vector<CellState> states{
      {flow_state, std::string(forms[static_cast<std::size_t>(storage)]), record_bytes(storage), save, load}};
  const bool has_means = step > simulation.schedule().averages_after.value_or(step);
  add_scalar_states(simulation, has_means, states);
  if (!has_means) return states;
  states.push_back({"means", means_form, bytes_of_form(means_form),
                    [=, &simulation](const Box& box, void* bytes) {
                      simulation.flow().read_mean_records(select(box), bytes);
                    },
                    [=, &simulation](const Box& box, const std::string& /*form*/, const void* bytes) {
                      simulation.flow().write_mean_records(select(box), bytes);
                    }});
  return states;
}

std::optional<Sample> sample_of(const std::string& form, const void* bytes) {
  const Cumulants<double> state = decode_record(storage_of(form), bytes);
  if (std::all_of(state.begin(), state.end(), [](double value) { return value == 0; })) return std::nullopt;
  return Sample{air_pressure(state), {state.velocity(0), state.velocity(1), state.velocity(2)}};
}

StateValues state_values(Simulation& simulation) {
  StateValues values = simulation.kept_values();
  values.erase(averaging_key);
  if (const auto& after = simulation.schedule().averages_after)
    values[averaging_key] = {static_cast<double>(*after)};
  const std::vector<Outlet> outlets = simulation.flow().outlets();
  for (std::size_t i = 0; i < outlets.size(); ++i) {
    values["outlet " + simulation.outlet_names()[i]] = {outlets[i].set_density, outlets[i].density,
                                                        outlets[i].steady_speed, outlets[i].entry_speed};
  }
  values[walls_key] = simulation.flow().wall_state();
  save_sources(simulation, values);
  return values;
}

void restore_values(Simulation& simulation, Index step, const StateValues& values) {
  std::vector<Outlet> outlets = simulation.flow().outlets();
  for (std::size_t i = 0; i < outlets.size(); ++i) {
    const std::vector<double>& stored = values.at("outlet " + simulation.outlet_names()[i]);
    outlets[i].set_density = stored.at(0);
    outlets[i].density = stored.at(1);
    outlets[i].steady_speed = stored.at(2);
    outlets[i].entry_speed = stored.at(3);
  }
  simulation.flow().restore(step, outlets);
  if (values.contains(walls_key)) simulation.flow().restore_walls(values.at(walls_key));
  restore_sources(simulation, values);
  simulation.flow().resume();
  simulation.kept_values() = values;
}

std::string scalar_state(const std::string& scalar) { return "scalar_" + scalar; }

std::optional<double> zero_of_scalar(const StateValues& values, const std::string& scalar) {
  const auto found = values.find(units_key(scalar));
  return found == values.end() ? std::nullopt : std::optional(found->second.at(0));
}

bool had_wall_model(const StateValues& values) {
  return values.contains(walls_key) && !values.at(walls_key).empty();
}

int transport_steps(const StateValues& values) {
  const auto found = values.find(transport_key);
  return found == values.end() ? 0 : static_cast<int>(found->second.at(0));
}

std::optional<Index> averages_after(const StateValues& values) {
  const auto found = values.find(averaging_key);
  return found == values.end() ? std::nullopt : std::optional(static_cast<Index>(found->second.at(0)));
}

}  // namespace lbm
