#include "solver/simulation.hpp"

#include <bit>

#include <fmt/core.h>

#include "solver/memory_budget.hpp"
#include "solver/storage_choice.hpp"
#include "solver/text.hpp"

namespace lbm {
namespace {

void add_to(PatchTotals<ExactSum>& sum, const PatchTotals<ExactSum>& more) {
  for (int axis = 0; axis < 3; ++axis) {
    sum.force[axis].add(more.force[axis]);
    sum.moment[axis].add(more.moment[axis]);
  }
  sum.inflow.add(more.inflow);
  sum.pressure.add(more.pressure);
  sum.axis_links.add(more.axis_links);
}

/// Looks at the memory before the geometry, which takes a while on a grid that is too large.
Storage fitting_storage(const Setup& setup, const Device& device, const Ranks& ranks,
                        double host_bytes_per_cell) {
  const Block block = setup.block(ranks);
  const Storage storage = choose_storage(setup, block, device, host_bytes_per_cell);
  require_memory(device, storage, setup, block, {.host_per_cell = host_bytes_per_cell});
  return storage;
}

Flow::Model model_of(const Plan& plan, bool has_modelled_walls) {
  const Setup& setup = plan.setup();
  const double per_acceleration = 1 / plan.units().acceleration();
  const Vec3 acceleration = per_acceleration * setup.domain.acceleration;
  const double viscosity = setup.fluid.kinematic_viscosity / plan.units().viscosity();
  return {plan.storage(),
          {viscosity, acceleration, has_modelled_walls ? eddy_factor_for(smagorinsky_constant) : 0},
          plan.voxels().patches().count(),
          plan.schedule().ramp_steps,
          setup.medium_varies(),
          {acceleration, to_floats(per_acceleration * (setup.heat ? setup.heat->lift() : Vec3{}))},
          plan.schedule().averages_after,
          setup.domain.frame,
          viscosity};
}

}  // namespace

Simulation::Simulation(Setup wanted, Device& device, const Ranks& ranks, double host_bytes_per_cell)
    // NOLINTNEXTLINE(bugprone-use-after-move): the plan takes the setup only once its arguments are known.
    : Plan(std::move(wanted), device, ranks, fitting_storage(wanted, device, ranks, host_bytes_per_cell)) {
  const ExtraMemory extra{list_bytes(), host_bytes_per_cell};
  require_memory(device, storage(), setup(), block(), extra);
  device_bytes_ = static_cast<double>(
      ranks.sum(static_cast<Index>(memory_need(device, storage(), setup(), block(), extra).device)));
  Flow::Lists lists = take_lists();
  const Flow::Model model = model_of(*this, lists.boundary.walls.body_count > 0);
  flow_ = std::make_unique<Flow>(device, model, voxels(), std::move(lists));
  put_initial_state(*flow_);
  device.wait();
}

void Simulation::advance(Index steps) {
  flow_->advance(steps);
  check_health();
}

void Simulation::check_health() {
  const std::optional<Cell> cell = flow_->find_fault();
  if (!cell) return;
  throw DivergenceError(
      fmt::format("The flow blew up at time {:.6g} s (step {}), at {} in cell ({}, {}, {}). The air there is "
                  "probably much faster than expected: try `time.step: {:.2g}`, a longer `time.ramp`, or "
                  "smaller cells in narrow gaps.",
                  time(), step(), setup().domain.place_text(setup().domain.centre(*cell)), (*cell)[0],
                  (*cell)[1], (*cell)[2], two_digits_down(schedule().time_step / 2)));
}

AirTotals Simulation::air_totals() {
  const FieldTotals totals = flow_->measure_field();
  check_health();
  const auto cells = static_cast<double>(voxels().air_cells);
  return {.kinetic_energy = totals.speed_squared.value() / (2 * cells) * units().speed() * units().speed(),
          .max_speed = std::sqrt(std::bit_cast<double>(totals.largest_speed_squared)) * units().speed(),
          .mass = (cells + totals.density_excess.value()) * units().mass()};
}

std::vector<Exchange> Simulation::exchanges() {
  const auto vector = [](const Triple<ExactSum>& sums) {
    return Vec3{sums[0].value(), sums[1].value(), sums[2].value()};
  };
  const double cell_area = units().length * units().length;
  // Summed in fixed point, so that the order of the case's keys cannot show.
  const Patches& patches = voxels().patches();
  const std::vector<PatchTotals<ExactSum>> by_patch = flow_->measure_links();
  std::vector<PatchTotals<ExactSum>> sums(setup().surface_count() + setup().boundaries.size());
  for (int patch = 0; patch < patches.count(); ++patch) {
    add_to(sums[patches[patch].surface], by_patch[patch]);
    if (patches[patch].boundary != Patches::no_boundary)
      add_to(sums[setup().surface_count() + patches[patch].boundary], by_patch[patch]);
  }
  std::vector<Exchange> exchanges;
  for (const PatchTotals<ExactSum>& totals : sums) {
    const Vec3 force = units().force() * vector(totals.force);
    exchanges.push_back({
        .force = force,
        .moment = units().force() * units().length * vector(totals.moment) +
                  cross(setup().domain.centre({}), force),
        .flow_rate = totals.inflow.value() * units().flow_rate(),
        .pressure_integral = totals.pressure.value() * units().pressure() * cell_area,
        .area = totals.axis_links.value() * cell_area,
    });
  }
  return exchanges;
}

std::vector<std::optional<double>> Simulation::y_plus() {
  const Patches& patches = voxels().patches();
  const std::vector<WallSums> by_patch = flow_->measure_walls();
  std::vector<WallSums> sums(setup().surface_count());
  for (int patch = 0; patch < patches.count(); ++patch) {
    if (roughness_of(setup(), patches[patch]) > 0) continue;
    sums[patches[patch].surface].area.add(by_patch[patch].area);
    sums[patches[patch].surface].friction.add(by_patch[patch].friction);
  }
  const double per_friction = 0.5 * units().viscosity() / setup().fluid.kinematic_viscosity;
  std::vector<std::optional<double>> values;
  for (const auto& [area, friction] : sums)
    values.push_back(area.value() > 0 ? std::optional(per_friction * friction.value() / area.value())
                                      : std::nullopt);
  return values;
}

std::vector<ZoneFlow> Simulation::zone_flows() const {
  std::vector<ZoneFlow> flows(setup().zones.size());
  if (!flow_->has_zones()) return flows;
  for (const auto& [zone, flow, pressure_change] : flow_->zones().measure(flow_->field())) {
    // A porous medium takes pressure whichever way the air passes it.
    const double way = setup().zones[zone].porous && flow < 0 ? -1 : 1;
    flows[zone] = {flow * units().flow_rate(), way * pressure_change * units().pressure()};
  }
  return flows;
}

Reading Simulation::to_reading(const Sample& sample) const {
  return {units().speed() * sample.velocity, units().pressure() * sample.pressure};
}

}  // namespace lbm
