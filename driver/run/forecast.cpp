#include "driver/run/forecast.hpp"

#include <fmt/format.h>

#include "driver/run/case_checks.hpp"
#include "driver/run/disk_use.hpp"
#include "driver/run/timing.hpp"
#include "solver/boundaries/patch_area.hpp"
#include "solver/device/host_memory.hpp"
#include "solver/planning/coarse_features.hpp"
#include "solver/planning/level_placement.hpp"
#include "solver/planning/load_balance.hpp"
#include "solver/planning/storage_choice.hpp"
#include "solver/setup/coarsening.hpp"

namespace lbm {
namespace {

/// A plan takes about ten seconds for a hundred million cells on a laptop, and some bytes for each.
double most_planned_cells() { return std::min(3e8, static_cast<double>(free_host_bytes()) / 16); }

/// A cell of a finer level lies near a wall or an interface more often than not.
double planned_cells(const Setup& setup) {
  return setup.domain.cell_count() + 4 * rough_refined_cells(setup);
}

/// Its remarks would be about the wrong grid. Null if the case has details that are too small for any.
std::unique_ptr<Plan> plan_stand_in(const Setup& setup, Device& device, Diagnostics& diagnostics) {
  std::string complaint;
  for (const double cells : {most_planned_cells() / 30, most_planned_cells()}) {
    constexpr double fewest_cells = 64;
    const double coarsest_cells = cells * setup.domain.cell_count() / planned_cells(setup);
    if (coarsest_cells < fewest_cells && cells < most_planned_cells()) continue;
    if (coarsest_cells < fewest_cells) refuse_count(rough_refined_cells(setup), "The levels");
    try {
      auto plan = std::make_unique<Plan>(coarsened(setup, coarsest_cells), device, Ranks());
      diagnostics.notes.push_back(fmt::format(
          "This grid is too large to look at here. Cells of {:.3g} m stand in for it, so its "
          "geometry is not checked in full, and speeds and times are estimates{}",
          plan->setup().domain.cell_size,
          plan->setup().level_count() > 1 ? ". The finer levels will be smaller than is said here" : ""));
      return plan;
    } catch (const SetupError& error) {
      complaint = fmt::format("{}: {}", error.key(), error.what());
    }
  }
  diagnostics.warnings.push_back(
      "This grid is too large to look at here, so the time step is not known. With larger cells the case is "
      "refused: " +
      complaint);
  return nullptr;
}

std::vector<OpeningSize> measure_openings(const Plan& plan, double coarsening) {
  const Setup& setup = plan.setup();
  const Patches& patches = plan.voxels().patches();
  std::vector<OpeningSize> openings;
  for (int index = 0; index < std::ssize(setup.boundaries); ++index) {
    const BoundaryCondition& boundary = setup.boundaries[index];
    if (!passes_air(boundary)) continue;
    OpeningSize& opening = openings.emplace_back(OpeningSize{boundary.name, boundary.type, 0, 0});
    for (const int patch : patches.of_boundary(index)) {
      for (const AreaElement& element : area_elements(setup, plan.voxel_levels(), patch)) {
        opening.area += length(element.area);
        opening.cells += length(element.area) * coarsening * coarsening /
                         plan.voxels_at(element.point).block.lattice.area();
      }
    }
    if (boundary.flow_rate && boundary.flow_rate->is_constant())
      opening.flow_rate = boundary.flow_rate->constant;
  }
  return openings;
}

void warn_of_small_openings(const Forecast& forecast, double coarsening, Diagnostics& diagnostics) {
  constexpr double fewest_cells = 16;
  for (const OpeningSize& opening : forecast.openings) {
    if (opening.cells >= fewest_cells * coarsening * coarsening) continue;
    diagnostics.warnings.push_back(
        fmt::format("Boundary {} covers only a few of the cells that stand in for the grid, so "
                    "its speed, and with it the step and the run time, may be off by a factor of two.",
                    opening.name));
  }
}

/// Times the first steps of the case on a small grid; or, if it has details that are too small for that, of
/// an empty box. The time is for each stored cell.
double seconds_per_update(const Case& definition, Device& device, Storage storage,
                          const Occupancy& occupancy) {
  constexpr double ample_bytes_per_cell = 1000;
  const double cells =
      std::min(device.is_gpu() ? 3e7 : 2e6, static_cast<double>(device.free_bytes()) / ample_bytes_per_cell);
  Setup trial =
      coarsened(unrefined(definition.setup), std::min(cells / occupancy.stored, most_planned_cells()));
  trial.layout = storage == Storage::compact ? Layout::compact : Layout::distributions;
  const auto time = [](Simulation& simulation) {
    return seconds_each(
               {}, [&](Index steps) { simulation.advance(steps); }, 0.05) /
           (simulation.cell_count() * Occupancy::of(simulation.voxels()).stored);
  };
  try {
    Simulation simulation(trial, device);
    check_columns(simulation, definition.outputs,
                  trial.domain.cells != definition.setup.domain.cells || definition.setup.asks_for_levels());
    return time(simulation);
  } catch (const SetupError& error) {
    if (error.key().starts_with("time.stop_when") || error.key().starts_with("columns.") ||
        error.key().starts_with("controls."))
      throw;
  } catch (const DivergenceError&) {
    // The run will say where and when.
  }
  trial.domain = coarsened(trial, cells).domain;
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

/// How many of the case's cells one of the plan's stands for.
double cells_per_cell(const Setup& setup, const Plan& plan) {
  return setup.domain.cell_count() / plan.setup().domain.cell_count();
}

/// What the plan of one rank means for the largest block of the case's own grid. Finer levels are taken to be
/// shared out evenly.
MemoryLoad load_of_block(const Plan& plan, Storage storage, const HostLoad& host, const Block& block) {
  const double coarsening = plan.setup().domain.cell_size / block.lattice.cell_size;
  MemoryLoad load = plan.memory_load(storage, host);
  load.host.per_box_cell *= largest_box_ratio(plan.voxel_levels(), block.partition.blocks());
  for (LevelLoad& level : load.levels) {
    level.occupancy = level.occupancy.coarsened(1 / coarsening);
    level.lists *= coarsening * coarsening / block.partition.count();
    for (int axis = 0; axis < 3; ++axis) {
      int& cells = level.block.grid.cells[axis];
      if (cells > 1) cells = static_cast<int>(std::ceil(cells * coarsening / block.partition.blocks()[axis]));
    }
  }
  load.levels.front().block = block;
  return load;
}

/// Fills in all that takes a plan.
MemoryLoad follow_plan(const Case& definition, Device& device, const Schedule& schedule, Forecast& forecast,
                       Diagnostics& diagnostics) {
  const Setup& setup = definition.setup;
  const Plan& plan = *forecast.plan;
  const HostLoad host = host_load(definition);
  forecast.storage = choose_storage(forecast.is_stand_in ? setup : plan.setup(), device,
                                    load_of_block(plan, forecast.storage, host, forecast.block));
  MemoryLoad load = load_of_block(plan, forecast.storage, host, forecast.block);
  for (const TurningRegion& region : plan.turning_regions()) {
    const Plan turning(plan.setup_of(region), device, Ranks());
    if (!forecast.is_stand_in) diagnostics.add(turning.diagnostics());
    load.levels[region.overlap.level].lists +=
        cells_per_cell(setup, plan) *
        memory_need(device, forecast.storage, turning.setup(), turning.memory_load(forecast.storage, {}))
            .device;
  }
  std::vector<double> cells;
  for (const Voxels& voxels : plan.voxel_levels()) {
    cells.push_back(std::round(static_cast<double>(voxels.active_cells) * cells_per_cell(setup, plan)));
    forecast.levels.push_back({setup.domain.lattice(voxels.level()).cell_size, cells.back(),
                               level_bytes(device, forecast.storage, setup, load.levels[voxels.level()]),
                               plan.time_share(voxels.level())});
  }
  const double coarsening = plan.setup().domain.cell_size / setup.domain.cell_size;
  forecast.openings = measure_openings(plan, coarsening);
  if (forecast.is_stand_in) warn_of_small_openings(forecast, coarsening, diagnostics);

  const bool is_refined = cells.size() > 1;
  const Occupancy occupancy = is_refined ? Occupancy{} : load.levels.front().occupancy;
  const double updates = is_refined ? plan.work_per_step() * cells_per_cell(setup, plan)
                                    : occupancy.stored * setup.domain.cell_count();
  forecast.disk_bytes = disk_use(definition, schedule, forecast.storage,
                                 is_refined ? cells : std::vector{setup.domain.cell_count()});
  forecast.seconds = seconds_per_update(definition, device, forecast.storage, occupancy) * updates *
                     static_cast<double>(schedule.steps) / forecast.block.partition.count();
  return load;
}

}  // namespace

Forecast make_forecast(const Case& definition, Device& device, int rank_count, Diagnostics& diagnostics) {
  const Setup& setup = definition.setup;
  const Block block = largest_block(setup, rank_count);
  MemoryLoad load{{{block}}, host_load(definition)};
  Forecast forecast{block, choose_storage(setup, device, load)};
  forecast.is_stand_in = planned_cells(setup) > most_planned_cells();
  if (forecast.is_stand_in) {
    forecast.plan = plan_stand_in(setup, device, diagnostics);
    if (forecast.plan) {
      Setup with_levels = setup;
      with_levels.covered_cells.resize(forecast.plan->setup().covered_cells.size());
      forecast.schedule = plan_time(with_levels, forecast.plan->scales(), diagnostics).expected(setup.time);
    }
  } else {
    forecast.plan = std::make_unique<Plan>(Setup(setup), device, Ranks());
    forecast.schedule = forecast.plan->schedule().expected(setup.time);
    diagnostics.add(forecast.plan->diagnostics());
    warn_of_empty_probes(*forecast.plan, definition.outputs, diagnostics);
  }
  if (forecast.plan) note_coarse_features(setup, *forecast.plan, diagnostics);
  if (forecast.plan && forecast.schedule)
    load = follow_plan(definition, device, *forecast.schedule, forecast, diagnostics);
  forecast.memory = memory_need(device, forecast.storage, setup, load);
  try {
    require_memory(device, forecast.storage, setup, load);
  } catch (const ResourceError& error) {
    diagnostics.warnings.push_back(fmt::format("The case does not fit here: {}", error.what()));
  }
  return forecast;
}

}  // namespace lbm
