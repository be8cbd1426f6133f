#include "io/results/summary.hpp"

#include <fstream>

#include <nlohmann/json.hpp>

namespace lbm {

std::string summary_json(const Simulation& simulation, const RunRecord& record) {
  using Json = nlohmann::ordered_json;
  const auto by_name = [](const Row& row) {
    Json object = Json::object();
    for (const Column& column : row) object[column.name] = column.value ? Json(*column.value) : Json();
    return object;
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
  const Json summary{
      {"format_version", results_format_version},
      {"lbm_version", LBM_VERSION},
      {"status", record.status},
      {"cells", setup.domain.cells},
      {"air_volume", simulation.air_volume()},
      {"cell_size", setup.domain.cell_size},
      {"time_step", simulation.schedule().time_step},
      {"steps", simulation.step()},
      {"time", simulation.time()},
      {"device", simulation.device().is_gpu() ? "gpu" : "cpu"},
      {"device_name", simulation.device().description()},
      {"layout", layout_name(simulation.storage())},
      {"precision", precision_name(setup.precision)},
      {"ranks", simulation.ranks().count()},
      {"blocks", simulation.block().partition.blocks()},
      {"bytes_per_cell", simulation.bytes_per_cell()},
      {"mlups", record.mlups},
      {"setup_seconds", record.setup_seconds},
      {"loop_seconds", record.loop_seconds},
      {"sweep_seconds", record.step_seconds[0]},
      {"boundary_seconds", record.step_seconds[1]},
      {"exchange_seconds", record.step_seconds[2]},
      {"scalar_seconds", record.step_seconds[3]},
      {"output_seconds", record.output_seconds},
      {"first_step", record.first_step},
      {"warnings", record.warnings},
      {"steady", record.is_steady},
      {"final", by_name(record.final)},
      {"mean", by_name(record.mean)},
      {"mean_error", by_name(record.mean_error)},
      {"balances", balances},
      {"y_plus", by_name(record.y_plus)},
  };
  return summary.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::optional<EarlierSummary> read_summary(const std::filesystem::path& folder) {
  try {
    const auto summary = nlohmann::json::parse(std::ifstream(folder / summary_file));
    return EarlierSummary{summary.at("status"), summary.at("steps"), summary.at("time_step"),
                          summary.value("steady", false)};
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

}  // namespace lbm
