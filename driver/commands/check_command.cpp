#include "driver/commands/check_command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "driver/run/case_checks.hpp"
#include "driver/run/forecast.hpp"
#include "driver/run/log.hpp"
#include "driver/run/placement.hpp"
#include "io/earlier_run/earlier_run.hpp"
#include "io/preview/preview.hpp"
#include "io/results/summary.hpp"
#include "solver/base/text.hpp"

namespace lbm {
namespace {

const char* type_name(BoundaryType type) {
  return type == BoundaryType::inlet ? "Inlet" : type == BoundaryType::outlet ? "Outlet" : "Opening";
}

/// A case for a GPU can be checked on a machine that has none.
std::unique_ptr<Device> open_any_device(DeviceChoice choice, Diagnostics& diagnostics) {
  std::unique_ptr<Device> device =
      open_device(choice == DeviceChoice::gpu ? DeviceChoice::automatic : choice, {}, diagnostics);
  if (choice == DeviceChoice::gpu && !device->is_gpu())
    diagnostics.warnings.emplace_back(
        "The case demands a GPU, so it will not run here. These figures are for the CPU.");
  return device;
}

Json forecast_json(const Case& definition, const Forecast& forecast, const Device& device,
                   const Diagnostics& diagnostics) {
  const Setup& setup = definition.setup;
  const Partition& partition = forecast.block.partition;
  Json json = summary_of_setup(definition.name, setup, device, forecast.storage, partition);
  json["memory_bytes"] = std::round(forecast.memory.device);
  json["host_memory_bytes"] = std::round(forecast.memory.host);
  double air_cells = 0;
  for (const auto& [cell_size, cells, bytes, time_share] : forecast.levels) {
    json["levels"].push_back({{"cell_size", cell_size},
                              {"cells", std::llround(std::min(cells, 1e18))},
                              {"memory_bytes", std::round(bytes)},
                              {"time_share", time_share}});
    air_cells += cells;
  }
  json["bytes_per_cell"] = forecast.memory.device * partition.count() /
                           (forecast.levels.size() > 1 ? air_cells : setup.domain.cell_count());
  if (forecast.plan && forecast.schedule) {
    if (!forecast.is_stand_in) json["air_volume"] = forecast.plan->air_volume();
    json["reynolds_number"] = forecast.plan->scales().reynolds_number(setup.fluid);
    json["time_step"] = forecast.schedule->mean_step_by(forecast.schedule->steps);
    json["steps"] = forecast.schedule->steps;
    json["time"] = forecast.schedule->time_at(forecast.schedule->steps);
    json["expected_seconds"] = forecast.seconds.value_or(0);
    json["disk_bytes"] = std::round(forecast.disk_bytes.value_or(0));
    json["opening_areas"] = Json::object();
    for (const OpeningSize& opening : forecast.openings) json["opening_areas"][opening.name] = opening.area;
  }
  json["notes"] = diagnostics.notes;
  json["warnings"] = diagnostics.warnings;
  return json;
}

void describe_forecast(const Case& definition, const Forecast& forecast, const Device& device,
                       const Diagnostics& diagnostics, Log& log) {
  const Domain& domain = definition.setup.domain;
  const int ranks = forecast.block.partition.count();
  log.note(fmt::format("Case: {}", definition.name));
  log.note(describe_device(device, forecast.storage, definition.setup.precision));
  log.note(fmt::format("Grid: {} = {:.0f} cells of {:.6g} m", fmt::join(domain.cells, " x "),
                       domain.cell_count(), domain.cell_size));
  for (int level = 0; level < std::ssize(forecast.levels) && forecast.levels.size() > 1; ++level) {
    const auto& [cell_size, cells, bytes, time_share] = forecast.levels[level];
    log.note(fmt::format("{}, {}", describe_level(level, cell_size, cells, time_share), bytes_text(bytes)));
  }
  log.note(fmt::format(
      "Memory: {}{}, and {} on the host for outputs", bytes_text(forecast.memory.device),
      ranks > 1 ? fmt::format(" for each of {} ranks", fmt::join(forecast.block.partition.blocks(), " x "))
                : "",
      bytes_text(forecast.memory.host)));
  for (const std::string& note : diagnostics.notes) log.note(note);
  for (const auto& [name, type, area, cells, flow_rate] : forecast.openings) {
    log.note(fmt::format(
        "{} {}: {:.{}g} m2, which is {:.0f} cells{}", type_name(type), name, area, area < 100 ? 3 : 6, cells,
        flow_rate ? fmt::format("; {:.4g} m3/s at {:.3g} m/s", *flow_rate, *flow_rate / area) : ""));
  }
  if (forecast.schedule) {
    log.note(fmt::format("Run time: about {} for {} steps, {}", duration_text(forecast.seconds.value_or(0)),
                         forecast.schedule->steps,
                         ranks > 1 ? "if each rank has a device like this one" : "on this device"));
    log.note(fmt::format("Disk: about {}", bytes_text(forecast.disk_bytes.value_or(0))));
  }
  for (const std::string& warning : diagnostics.warnings) log.warn(warning);
}

}  // namespace

void check_case(const CheckOptions& options) {
  Case definition = read_case(options.case_file, options.overrides);
  Diagnostics diagnostics = definition.diagnostics;
  const std::unique_ptr<Device> device = open_any_device(definition.device, diagnostics);
  Log log({}, options.json, {});
  try {
    if (definition.earlier_run) start_from(*definition.earlier_run, {}, definition.setup, diagnostics);
    const Forecast forecast = make_forecast(
        definition, *device, useful_ranks(definition.setup.grid(), options.ranks, diagnostics), diagnostics);
    if (options.json) {
      fmt::print("{}", json_text(forecast_json(definition, forecast, *device, diagnostics)));
    } else {
      describe_forecast(definition, forecast, *device, diagnostics, log);
    }
    if (options.preview.empty()) return;
    if (!forecast.plan)
      throw ResourceError(
          "This grid is too large for a preview here. Make it on a machine with more memory.");
    write_preview(options.preview, *forecast.plan, definition.name);
    const std::filesystem::path folder = options.preview;
    log.note(fmt::format("Preview: open {} in a browser, or {} in ParaView", (folder / preview_page).string(),
                         (folder / preview_index).string()));
  } catch (const SetupError& error) {
    throw placed(error, definition.document);
  }
}

}  // namespace lbm
