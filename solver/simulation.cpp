#include "solver/simulation.hpp"

#include <bit>

#include <fmt/core.h>

#include "kernels/records.hpp"
#include "solver/boundaries/wall_cells.hpp"
#include "solver/initial_fields.hpp"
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
  sum.density_excess.add(more.density_excess);
  sum.axis_links.add(more.axis_links);
}

std::vector<Vec3> outlet_centres(const std::vector<Drive>& drives) {
  std::vector<Vec3> centres;
  for (const Drive& drive : drives) {
    if (drive.role() == Role::pressure) centres.push_back(0.5 * (drive.extent().min + drive.extent().max));
  }
  return centres;
}

}  // namespace

Simulation::Simulation(Setup setup, Device& device, const Ranks& ranks, double host_bytes_per_cell)
    : setup_(std::move(setup)), device_(device) {
  const Block block = setup_.block(ranks);
  storage_ = choose_storage(setup_, block, device, host_bytes_per_cell);
  require_memory(device, storage_, setup_, block, {.host_per_cell = host_bytes_per_cell});
  voxels_ = std::make_unique<Voxels>(voxelize(setup_, block, remarks_));
  LinkList links = list_links(*voxels_);
  Forcing forcing{*voxels_, make_drives(setup_, *voxels_, links, remarks_), place_zones(setup_, *voxels_)};
  forcing.agents = find_agents(setup_, *voxels_, links, forcing.drives, forcing.zones);
  schedule_ = plan_time(setup_, forcing, remarks_);
  units_ = {setup_.domain.cell_size, schedule_.time_step, setup_.fluid.density};
  const std::vector<Vec3> outlets = outlet_centres(forcing.drives);
  Flow::Lists lists = list_forcing(std::move(links), std::move(forcing));

  const Index sparse_bytes =
      Flow::boundary_bytes(device, storage_, lists.boundary) + lists.zones.bytes() +
      lists.transport.sparse_bytes() +
      GhostExchange::bytes(block, record_bytes(storage_) + Transport::ghost_bytes(setup_));
  require_memory(device, storage_, setup_, block, {sparse_bytes, host_bytes_per_cell});
  device_bytes_ = ranks.sum(Flow::grid_bytes(device, storage_, block.grid, setup_) + sparse_bytes);

  const Vec3 acceleration = (1 / units_.acceleration()) * setup_.domain.acceleration;
  const double viscosity = setup_.fluid.kinematic_viscosity / units_.viscosity();
  const Flow::Model model{
      storage_,
      {viscosity, acceleration,
       lists.boundary.walls.body_count > 0 ? eddy_factor_for(smagorinsky_constant) : 0},
      voxels_->patches().count(),
      schedule_.ramp_steps,
      setup_.medium_varies(),
      {acceleration, to_floats((1 / units_.acceleration()) * (setup_.heat ? setup_.heat->lift() : Vec3{}))},
      schedule_.averages_after,
      setup_.domain.frame,
      viscosity};
  flow_ = std::make_unique<Flow>(device, model, *voxels_, std::move(lists));
  if (setup_.medium_varies())
    set_sources(*flow_, setup_, setup_.sources.value_or(Sources{}), *voxels_, units_);
  set_initial_state(*flow_, setup_, *voxels_, units_, outlets);
  // The initial state may hold another run's flow, which is large.
  setup_.initial = {};
  device.wait();
}

Flow::Lists Simulation::list_forcing(LinkList links, Forcing forcing) {
  const double horizon = setup_.time.end.value_or(static_cast<double>(schedule_.steps) * units_.time);
  GivenTable givens(device_, units_.time, horizon);
  WallList walls = schedule_.has_wall_model ? list_walls(setup_, *voxels_, links) : WallList{};
  BoundaryList boundary =
      list_boundary(setup_, *voxels_, std::move(links), std::move(forcing.drives), units_, horizon);
  boundary.walls = std::move(walls);
  outlet_names_ = boundary.outlet_names;
  for (const Agent& agent : forcing.agents.all)
    agents_.push_back({agent.name, agent.boundary, agent.patch, agent.zone});
  ZoneList zones = list_zones(setup_, block(), forcing.zones, units_, givens);
  TransportPlan transport =
      plan_transport(setup_, *voxels_, std::move(forcing.agents), forcing.zones, schedule_, units_, givens);
  return {std::move(boundary), std::move(zones), std::move(transport), std::move(givens)};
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
                  time(), step(), point_text(setup_.domain.frame.point_to_map(setup_.domain.centre(*cell))),
                  (*cell)[0], (*cell)[1], (*cell)[2], two_digits_down(schedule_.time_step / 2)));
}

AirTotals Simulation::air_totals() {
  const FieldTotals totals = flow_->measure_field();
  check_health();
  const auto cells = static_cast<double>(voxels_->air_cells);
  return {.kinetic_energy = totals.speed_squared.value() / (2 * cells) * units_.speed() * units_.speed(),
          .max_speed = std::sqrt(std::bit_cast<double>(totals.largest_speed_squared)) * units_.speed(),
          .mass = (cells + totals.density_excess.value()) * units_.mass()};
}

std::vector<Exchange> Simulation::exchanges() {
  const auto vector = [](const Triple<ExactSum>& sums) {
    return Vec3{sums[0].value(), sums[1].value(), sums[2].value()};
  };
  const double cell_area = units_.length * units_.length;
  // Summed in fixed point, so that the order of the case's keys cannot show.
  const Patches& patches = voxels_->patches();
  const std::vector<PatchTotals<ExactSum>> by_patch = flow_->measure_links();
  std::vector<PatchTotals<ExactSum>> sums(setup_.surface_count() + setup_.boundaries.size());
  for (int patch = 0; patch < patches.count(); ++patch) {
    add_to(sums[patches[patch].surface], by_patch[patch]);
    if (patches[patch].boundary != Patches::no_boundary)
      add_to(sums[setup_.surface_count() + patches[patch].boundary], by_patch[patch]);
  }
  std::vector<Exchange> exchanges;
  for (const PatchTotals<ExactSum>& totals : sums) {
    const Vec3 force = units_.force() * vector(totals.force);
    exchanges.push_back({
        .force = force,
        .moment =
            units_.force() * units_.length * vector(totals.moment) + cross(setup_.domain.centre({}), force),
        .flow_rate = totals.inflow.value() * units_.flow_rate(),
        .pressure_integral = totals.density_excess.value() * units_.pressure_per_density() * cell_area,
        .area = totals.axis_links.value() * cell_area,
    });
  }
  return exchanges;
}

std::vector<std::optional<double>> Simulation::y_plus() {
  const Patches& patches = voxels_->patches();
  const std::vector<WallSums> by_patch = flow_->measure_walls();
  std::vector<WallSums> sums(setup_.surface_count());
  for (int patch = 0; patch < patches.count(); ++patch) {
    if (roughness_of(setup_, patches[patch]) > 0) continue;
    sums[patches[patch].surface].area.add(by_patch[patch].area);
    sums[patches[patch].surface].friction.add(by_patch[patch].friction);
  }
  const double per_friction = 0.5 * units_.viscosity() / setup_.fluid.kinematic_viscosity;
  std::vector<std::optional<double>> values;
  for (const auto& [area, friction] : sums)
    values.push_back(area.value() > 0 ? std::optional(per_friction * friction.value() / area.value())
                                      : std::nullopt);
  return values;
}

std::vector<ZoneFlow> Simulation::zone_flows() const {
  std::vector<ZoneFlow> flows(setup_.zones.size());
  if (!flow_->has_zones()) return flows;
  for (const auto& [zone, flow, pressure_change] : flow_->zones().measure(flow_->field())) {
    // A porous medium takes pressure whichever way the air passes it.
    const double way = setup_.zones[zone].porous && flow < 0 ? -1 : 1;
    flows[zone] = {flow * units_.flow_rate(), way * pressure_change * units_.pressure()};
  }
  return flows;
}

Reading Simulation::to_reading(const Sample& sample) const {
  return {units_.speed() * sample.velocity, units_.pressure() * sample.pressure};
}

}  // namespace lbm
