#include "solver/stepping/state.hpp"

#include <algorithm>

#include "kernels/dispatch/records.hpp"
#include "solver/statistics/flow_means.hpp"

namespace lbm {
namespace {

std::optional<Storage> storage_of(const std::string& form) {
  for (const Storage storage :
       {Storage::distributions_single, Storage::distributions_double, Storage::compact}) {
    if (form == form_of(storage)) return storage;
  }
  return std::nullopt;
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

void select(const Level& level, const OwnCells& cells,
            const std::function<void(const Selection&, Index first)>& work) {
  const Cell& origin = level.block().origin;
  if (const Box* const box = std::get_if<Box>(&cells))
    return work(Selection::of(box->shifted(Cell{} - origin)), 0);
  level.select(std::get<std::span<const RowRun>>(cells), origin, work);
}

CellState state_of(const Level& level, const std::string& name, const FieldList::Bundle& dataset) {
  const Fields::Movers& movers = level.fields().dataset(name);
  const Storage storage = level.fields().list().storage();
  const Index cell_bytes = dataset.cell_bytes;
  const auto save = [=, &level](const OwnCells& cells, void* bytes) {
    select(level, cells, [&](const Selection& some, Index first) {
      level.staging().read(some, cell_bytes, movers.read, static_cast<char*>(bytes) + first * cell_bytes);
    });
  };
  const auto load = [=, &level](const OwnCells& cells, const std::string& form, const void* bytes) {
    const Storage stored = storage_of(form).value_or(storage);
    select(level, cells, [&](const Selection& some, Index first) {
      const char* const own = static_cast<const char*>(bytes) + first * bytes_of_form(form);
      if (stored == storage) return level.staging().write(some, cell_bytes, movers.write, own);
      level.staging().write(some, cell_bytes, movers.write,
                            converted(stored, storage, own, some.count).data());
    });
  };
  return {level.number(), name, dataset.form, cell_bytes, save, load};
}

}  // namespace

Index bytes_of_form(const std::string& form) {
  if (const std::optional<Storage> storage = storage_of(form)) return record_bytes(*storage);
  if (form == FlowMeans::name) return sizeof(CellMeans::Record);
  return form == "float" ? sizeof(float) : form == "float_pair" ? 2 * sizeof(float) : 0;
}

std::vector<CellState> cell_states(const Simulation& simulation, Index step) {
  const bool has_means = step > simulation.schedule().averages_after.value_or(step);
  std::vector<CellState> states;
  for (const Level& level : simulation.levels()) {
    for (const auto& [name, dataset] : level.fields().list().datasets(has_means))
      states.push_back(state_of(level, name, dataset));
  }
  return states;
}

std::optional<Sample> sample_of(const std::string& form, const void* bytes) {
  const Cumulants<double> state = decode_record(storage_of(form).value_or(Storage::compact), bytes);
  if (std::all_of(state.begin(), state.end(), [](double value) { return value == 0; })) return std::nullopt;
  return Sample{air_pressure(state), {state.velocity(0), state.velocity(1), state.velocity(2)}};
}

}  // namespace lbm
