#include "solver/state.hpp"

#include "kernels/records.hpp"

namespace lbm {
namespace {

/// In the order of Storage.
constexpr std::array<std::string_view, 3> forms{"distributions_single", "distributions_double", "compact"};

constexpr const char* means_form = "means";
constexpr const char* averaging_key = "averages after step";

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
  if (form == means_form) return sizeof(CellMeans::Record);
  return std::count(forms.begin(), forms.end(), form) > 0 ? record_bytes(storage_of(form)) : 0;
}

std::vector<CellState> cell_states(Simulation& simulation, Index step) {
  const Storage storage = simulation.storage();
  const auto select = [&](const Box& box) {
    return Selection::of(box.shifted(Cell{} - simulation.block().origin));
  };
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
  if (step <= simulation.schedule().averages_after.value_or(step)) return states;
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
  simulation.kept_values() = values;
}

std::optional<Index> averages_after(const StateValues& values) {
  const auto found = values.find(averaging_key);
  return found == values.end() ? std::nullopt : std::optional(static_cast<Index>(found->second.at(0)));
}

}  // namespace lbm
