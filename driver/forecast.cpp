#include "driver/forecast.hpp"

#include <fmt/core.h>

#include "driver/case_checks.hpp"
#include "driver/disk_use.hpp"
#include "driver/timing.hpp"
#include "solver/boundaries/patch_area.hpp"
#include "solver/coarsening.hpp"
#include "solver/device/host_memory.hpp"
#include "solver/storage_choice.hpp"

namespace lbm {
namespace {

/// A plan takes about ten seconds for a hundred million cells on a laptop, and some bytes for each.
double most_planned_cells() { return std::min(3e8, static_cast<double>(free_host_bytes()) / 16); }

/// Its remarks would be about the wrong grid. Null if the case has details that are too small for any.
std::unique_ptr<Plan> plan_stand_in(const Setup& setup, Device& device, Storage storage, Remarks& remarks) {
  std::string complaint;
  for (const double cells : {most_planned_cells() / 30, most_planned_cells()}) {
    try {
      auto plan = std::make_unique<Plan>(coarsened(setup, cells), device, Ranks(), storage);
      remarks.notes.push_back(
          fmt::format("This grid is too large to look at here. Cells of {:.3g} m stand in for it, so its "
                      "geometry is not checked in full, and speeds and times are estimates",
                      plan->setup().domain.cell_size));
      return plan;
    } catch (const SetupError& error) {
      complaint = fmt::format("{}: {}", error.key(), error.what());
    }
  }
  remarks.warnings.push_back(
      "This grid is too large to look at here, so the time step is not known. With larger cells the case is "
      "refused: " +
      complaint);
  return nullptr;
}

std::vector<OpeningSize> measure_openings(const Plan& plan) {
  const Setup& setup = plan.setup();
  const Patches& patches = plan.voxels().patches();
  std::vector<OpeningSize> openings;
  for (int index = 0; index < std::ssize(setup.boundaries); ++index) {
    const BoundaryCondition& boundary = setup.boundaries[index];
    if (!passes_air(boundary)) continue;
    OpeningSize& opening = openings.emplace_back(OpeningSize{boundary.name, boundary.type, 0});
    for (int patch = 0; patch < patches.count(); ++patch) {
      if (patches[patch].boundary != index) continue;
      for (const AreaElement& element : area_elements(setup, plan.voxels(), patch))
        opening.area += length(element.area);
    }
    if (boundary.flow_rate && boundary.flow_rate->is_constant())
      opening.flow_rate = boundary.flow_rate->constant;
  }
  return openings;
}

void warn_of_small_openings(const Forecast& forecast, Remarks& remarks) {
  constexpr double fewest_cells = 16;
  for (const OpeningSize& opening : forecast.openings) {
    if (opening.area >= fewest_cells * std::pow(forecast.plan->setup().domain.cell_size, 2)) continue;
    remarks.warnings.push_back(
        fmt::format("Boundary {} covers only a few of the cells that stand in for the grid, so "
                    "its speed, and with it the step and the run time, may be off by a factor of two.",
                    opening.name));
  }
}

/// Times the first steps of the case on a small grid; or, if it has details that are too small for that, of
/// an empty box.
double seconds_per_update(const Case& definition, Device& device, Storage storage) {
  constexpr double ample_bytes_per_cell = 1000;
  Setup trial = coarsened(
      definition.setup,
      std::min(device.is_gpu() ? 3e7 : 2e6, static_cast<double>(device.free_bytes()) / ample_bytes_per_cell));
  trial.layout = storage == Storage::compact ? Layout::compact : Layout::distributions;
  const auto time = [](Simulation& simulation) {
    return seconds_each(
               {}, [&](Index steps) { simulation.advance(steps); }, 0.05) /
           simulation.cell_count();
  };
  try {
    Simulation simulation(trial, device);
    check_stop_rule(simulation, definition.outputs, trial.domain.cells != definition.setup.domain.cells);
    return time(simulation);
  } catch (const SetupError& error) {
    if (error.key().starts_with("time.stop_when")) throw;
  } catch (const DivergenceError&) {
    // The run will say where and when.
  }
  trial.domain.air_at.reset();
  trial.domain.acceleration = {};
  Simulation box({.fluid = trial.fluid,
                  .domain = trial.domain,
                  .heat = trial.heat,
                  .scalars = trial.scalars,
                  .time = {.steps = 0},
                  .precision = trial.precision,
                  .layout = trial.layout},
                 device);
  return time(box);
}

}  // namespace

Forecast make_forecast(const Case& definition, Device& device, int rank_count, Remarks& remarks) {
  const Setup& setup = definition.setup;
  const Block block = setup.largest_block(rank_count);
  ExtraMemory extra{.host_per_cell = host_bytes_per_cell(definition)};
  Forecast forecast{block, choose_storage(setup, block, device, extra.host_per_cell)};
  forecast.is_stand_in = setup.domain.cell_count() > most_planned_cells();
  if (forecast.is_stand_in) {
    forecast.plan = plan_stand_in(setup, device, forecast.storage, remarks);
    if (forecast.plan) forecast.schedule = plan_time(setup, forecast.plan->expected(), remarks);
  } else {
    forecast.plan = std::make_unique<Plan>(Setup(setup), device, Ranks(), forecast.storage);
    forecast.schedule = forecast.plan->schedule();
    const Remarks& found = forecast.plan->remarks();
    remarks.notes.insert(remarks.notes.end(), found.notes.begin(), found.notes.end());
    remarks.warnings.insert(remarks.warnings.end(), found.warnings.begin(), found.warnings.end());
    warn_of_empty_probes(*forecast.plan, definition.outputs, remarks);
  }
  if (forecast.plan && forecast.schedule) {
    const Plan& plan = *forecast.plan;
    const double surface_ratio = std::pow(plan.setup().domain.cell_size / setup.domain.cell_size, 2);
    extra.lists = static_cast<Index>(
        std::min(1e18, static_cast<double>(plan.list_bytes()) * surface_ratio / block.partition.count()));
    forecast.openings = measure_openings(plan);
    if (forecast.is_stand_in) warn_of_small_openings(forecast, remarks);
    forecast.disk_bytes = disk_use(definition, *forecast.schedule, forecast.storage);
    forecast.seconds = seconds_per_update(definition, device, forecast.storage) * setup.domain.cell_count() *
                       static_cast<double>(forecast.schedule->steps) / block.partition.count();
  }
  forecast.memory = memory_need(device, forecast.storage, setup, block, extra);
  try {
    require_memory(device, forecast.storage, setup, block, extra);
  } catch (const ResourceError& error) {
    remarks.warnings.push_back(fmt::format("The case does not fit here: {}", error.what()));
  }
  return forecast;
}

}  // namespace lbm
