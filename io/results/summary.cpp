#include "io/results/summary.hpp"

#include <fstream>

#include "io/build_info.hpp"

namespace lbm {

namespace {

Json legs_json(const Schedule& schedule) {
  Json legs = Json::array();
  for (const Leg& leg : schedule.legs)
    legs.push_back({{"step", leg.step},
                    {"time", schedule.time_at(leg.step)},
                    {"time_step", leg.stretch * schedule.time_step}});
  return legs;
}

/// Coarsest first: the size of the cells, and how many of air there are.
Json levels_json(const Plan& plan) {
  Json levels = Json::array();
  for (const Voxels& voxels : plan.voxel_levels())
    levels.push_back({{"cell_size", voxels.block.lattice.cell_size}, {"cells", voxels.active_cells}});
  return levels;
}

}  // namespace

Json summary_of_setup(const std::string& name, const Setup& setup, const Device& device, Storage storage,
                      const Partition& partition) {
  return {
      {"format_version", results_format_version},
      {"lbm_version", LBM_VERSION},
      {"lbm_commit", built_commit()},
      {"name", name},
      {"cells", setup.domain.cells},
      {"cell_size", setup.domain.cell_size},
      {"device", device.is_gpu() ? "gpu" : "cpu"},
      {"device_name", device.description()},
      {"layout", layout_name(storage)},
      {"precision", precision_name(setup.precision)},
      {"ranks", partition.count()},
      {"blocks", partition.blocks()},
  };
}

std::string summary_json(const Simulation& simulation, const RunRecord& record) {
  const auto by_name = [](const Row& row) {
    // Adding a key by its name would search all those before it.
    Json::object_t object;
    object.reserve(row.size());
    std::set<std::string_view> names;
    for (const Column& column : row) {
      if (names.insert(column.name).second)
        object.emplace_back(column.name, column.value ? Json(*column.value) : Json());
    }
    return Json(std::move(object));
  };
  Json balances = Json::object();
  for (const Balance& balance : record.balances) {
    balances[balance.name] = {{"unit", balance.unit},
                              {"from", balance.from},
                              {"in", balance.in},
                              {"out", balance.out},
                              {"stored", balance.stored ? Json(*balance.stored) : Json()},
                              {"imbalance", balance.imbalance},
                              {"by_name", by_name(balance.by_name)}};
  }
  const Setup& setup = simulation.setup();
  Json summary = summary_of_setup(record.name, setup, simulation.device(), simulation.storage(),
                                  simulation.block().partition);
  double updates = 0;
  for (const Voxels& voxels : simulation.voxel_levels())
    updates += std::ldexp(static_cast<double>(voxels.active_cells), voxels.level());
  if (setup.time.average_from) summary["average_from"] = *setup.time.average_from;
  summary.update(Json{
      {"status", record.status},
      {"levels", levels_json(simulation)},
      {"cell_updates", updates * static_cast<double>(simulation.step())},
      {"air_volume", simulation.air_volume()},
      {"ambient_pressure", simulation.units().ambient_pressure},
      {"reynolds_number", simulation.scales().reynolds_number(setup.fluid)},
      {"time_step", simulation.schedule().mean_step_by(simulation.step())},
      {"time_steps", legs_json(simulation.schedule())},
      {"steps", simulation.step()},
      {"time", simulation.time()},
      {"bytes_per_cell", simulation.bytes_per_cell()},
      {"mlups", record.mlups},
      {"setup_seconds", record.setup_seconds},
      {"loop_seconds", record.loop_seconds},
      {"sweep_seconds", record.step_seconds[0]},
      {"boundary_seconds", record.step_seconds[1]},
      {"exchange_seconds", record.step_seconds[2]},
      {"scalar_seconds", record.step_seconds[3]},
      {"interface_seconds", record.step_seconds[4]},
      {"solid_seconds", record.solid_seconds},
      {"level_seconds", record.level_seconds},
      {"output_seconds", record.output_seconds},
      {"first_step", record.first_step},
      {"warnings", record.warnings},
      {"steady", record.is_steady},
      {"final", by_name(record.final)},
      {"mean", by_name(record.mean)},
      {"mean_error", by_name(record.mean_error)},
      {"main_frequency", by_name(record.main_frequencies)},
      {"balances", balances},
      {"y_plus", by_name(record.y_plus)},
  });
  for (const ForcesBySolid& split : record.solid_forces)
    summary["solid_forces"][split.part] = {
        {"names", split.names}, {"final", split.final}, {"mean", split.mean}};
  if (!record.stopped_by.empty()) summary["stopped_by"] = record.stopped_by;
  if (!record.error.empty()) summary["error"] = record.error;
  return json_text(summary);
}

std::optional<EarlierSummary> read_summary(const std::filesystem::path& folder) {
  try {
    const auto summary = nlohmann::json::parse(std::ifstream(folder / summary_file));
    return EarlierSummary{summary.at("status"), summary.at("steps"), summary.at("time_step"),
                          summary.at("steady") == true || summary.contains("stopped_by")};
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

}  // namespace lbm
