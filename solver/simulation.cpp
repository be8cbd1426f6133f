#include "solver/simulation.hpp"

#include <bit>

#include <fmt/core.h>

#include "solver/memory_budget.hpp"
#include "solver/parallel.hpp"
#include "solver/text.hpp"

namespace lbm {

Exchange& Exchange::operator+=(const Exchange& other) {
  force = force + other.force;
  moment = moment + other.moment;
  flow_rate += other.flow_rate;
  pressure_integral += other.pressure_integral;
  area += other.area;
  return *this;
}

Simulation::Simulation(Setup setup, Device& device, double host_bytes_per_cell)
    : setup_(std::move(setup)),
      device_(device),
      storage_(setup_.precision == Precision::double_precision ? Storage::distributions_double
                                                               : Storage::distributions_single) {
  require_memory(device, storage_, setup_.domain, {.host_per_cell = host_bytes_per_cell});
  voxels_ = std::make_unique<Voxels>(voxelize(setup_, remarks_));
  const std::vector<Face> faces = make_faces(setup_, *voxels_);
  schedule_ = plan_time(setup_, *voxels_, faces, remarks_);
  units_ = {setup_.domain.cell_size, schedule_.time_step, setup_.fluid.density};

  const BoundaryList boundary = list_boundary(*voxels_, faces, units_);
  require_memory(device, storage_, setup_.domain, {Flow::boundary_bytes(boundary), host_bytes_per_cell});
  device_bytes_ = Flow::grid_bytes(device, storage_, voxels_->grid) + Flow::boundary_bytes(boundary);

  const Medium medium(setup_.fluid.kinematic_viscosity / units_.viscosity(),
                      (1 / units_.acceleration()) * setup_.domain.acceleration);
  const int patch_count = patch_of_part(static_cast<int>(setup_.parts.size()));
  flow_ = std::make_unique<Flow>(device, Flow::Model{storage_, medium, patch_count, schedule_.ramp_steps},
                                 *voxels_, boundary);
  set_initial_state();
}

void Simulation::set_initial_state() {
  const InitialState& initial = setup_.initial;
  const bool velocity_varies = std::any_of(initial.velocity.begin(), initial.velocity.end(),
                                           [](const Profile& profile) { return bool{profile.function}; });
  const auto to_sample = [&](double pressure, const Vec3& velocity) {
    return Sample{pressure / units_.pressure(), (1 / units_.speed()) * velocity};
  };
  const Sample uniform =
      to_sample(initial.pressure.constant,
                {initial.velocity[0].constant, initial.velocity[1].constant, initial.velocity[2].constant});
  const auto fill = [&](Index first, std::span<Sample> samples) {
    std::fill(samples.begin(), samples.end(), uniform);
    if (!velocity_varies && !initial.pressure.function) return;
    // Formulas need not hold inside solids.
    std::vector<Index> items;
    std::vector<Vec3> points;
    for (Index item = 0; item < std::ssize(samples); ++item) {
      const Cell cell = Selection{.first = first}.cell(voxels_->grid, item);
      if (!voxels_->is_air(cell)) continue;
      items.push_back(item);
      points.push_back(setup_.domain.centre(cell));
    }
    const std::vector<Vec3> velocities = finite_values(initial.velocity, points, "initial.velocity");
    const std::vector<double> pressures = finite_values(initial.pressure, points, "initial.pressure");
    for (std::size_t i = 0; i < items.size(); ++i) samples[items[i]] = to_sample(pressures[i], velocities[i]);
  };
  flow_->write({.count = voxels_->grid.count()}, [&](Index first, std::span<Sample> samples) {
    constexpr Index batch = 16384;
    parallel_for(ceil_div(std::ssize(samples), batch), [&](Index job) {
      fill(first + job * batch,
           samples.subspan(job * batch, std::min(batch, std::ssize(samples) - job * batch)));
    });
  });
  if (velocity_varies) flow_->add_stress();
  device_.wait();
}

void Simulation::advance(Index steps) {
  flow_->advance(steps);
  check_health();
}

void Simulation::check_health() {
  const std::optional<Cell> cell = flow_->find_fault();
  if (!cell) return;
  throw DivergenceError(fmt::format(
      "The flow blew up at time {:.6g} s (step {}), at {} in cell ({}, {}, {}). The air there is probably "
      "much "
      "faster than expected: try `time.step: {:.2g}`, a longer `time.ramp`, or smaller cells in narrow gaps.",
      time(), step(), point_text(setup_.domain.centre(*cell)), (*cell)[0], (*cell)[1], (*cell)[2],
      two_digits_down(schedule_.time_step / 2)));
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
  std::vector<Exchange> exchanges;
  for (const PatchTotals<ExactSum>& totals : flow_->measure_links()) {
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

Reading Simulation::to_reading(const Sample& sample) const {
  return {units_.speed() * sample.velocity, units_.pressure() * sample.pressure};
}

}  // namespace lbm
