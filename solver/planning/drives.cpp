#include "solver/planning/drives.hpp"

#include <set>

#include "solver/geometry/sampling.hpp"

namespace lbm {
namespace {

constexpr int time_samples = 4096;

}  // namespace

Drives::Drives(const Setup& setup, const Forcing& forcing, double horizon)
    : horizon_(horizon), density_(setup.fluid.density) {
  const double cell_area = setup.domain.lattice().area();
  ExactSum outlet_cells;
  for (const BoundaryValues& imposed : forcing.boundary_values) {
    add(imposed, horizon);
    if (imposed.role() == Role::pressure) outlet_cells.add(imposed.open_cells());
  }
  for (std::size_t index = 0; index < setup.zones.size(); ++index) {
    const Zone& zone = setup.zones[index];
    if (!zone.fan || !zone.fan->curve.empty()) continue;
    const double speed = 1 / (forcing.zones.front()[index].area * cell_area * std::cos(zone.fan->swirl));
    const Signal flow = signal_of(zone.fan->flow_rate, {}, "zones." + zone.name + ".fan.flow_rate", horizon);
    drives_.push_back({"fan " + zone.name, Role::velocity, {}, {{{flow}, speed, 1}}, true});
    if (zone.fan->flow_rate.varies_in_time()) marks_.push_back(0);
  }
  // The order of the case's keys must not change a sum.
  std::ranges::stable_sort(drives_, {}, &Drive::name);
  for (const Drive& drive : drives_) {
    for (const Parameter& parameter : drive.parameters) {
      for (const Signal& signal : parameter.scouts)
        marks_.insert(marks_.end(), signal.marks.begin(), signal.marks.end());
    }
  }
  const std::vector<double> times = times_up_to(horizon, varies() ? time_samples : 0, marks_);

  // Small outlets make a Helmholtz resonator of the air, whose tone is lower than that of its length.
  outlet_area_ = outlet_cells.value() * cell_area;
  const double volume = air_cells_in(forcing.levels) * setup.domain.lattice().volume();
  acoustic_length_ = std::max(std::ranges::max(setup.domain.size()),
                              outlet_area_ > 0 ? std::sqrt(volume / std::sqrt(outlet_area_)) : 0);
  for (const Magnitudes& each : at(times)) most_.raise(each);
  for (const Drive& drive : drives_) {
    for (const BoundaryValues::Term& term : drive.at(times))
      largest_flow_ = std::max(largest_flow_, drive.role == Role::velocity ? std::abs(term.total) : 0);
  }
  largest_pressure_ = std::max(most_.pressure.value, density_ * std::pow(most_.speed.value, 2) / 2);
  // A third of sound's way across, at the usual step. It bounds how far a jump can shorten that.
  if (most_.fastest() > 0) reach_ = 0.1 / sound_speed * acoustic_length_ / most_.fastest() / 3;
}

Magnitudes Drives::usual() const {
  std::vector<Magnitudes> all = at(times_up_to(horizon_, varies() ? time_samples : 0));
  Magnitudes usual;
  for (const auto scale : Magnitudes::all) {
    std::ranges::stable_sort(all, {}, [&](const Magnitudes& each) { return (each.*scale).value; });
    usual.*scale = all[all.size() * 9 / 10].*scale;
  }
  return usual;
}

void Drives::add(const BoundaryValues& imposed, double horizon) {
  Drive drive{"boundary " + imposed.boundary().name, imposed.role(), imposed.steady_term()};
  drive.steady.links = {};
  const std::vector<std::vector<Signal>> scouts = imposed.scouts(horizon);
  // A louvre blows fastest where it is most askew.
  for (const double time : times_up_to(horizon, imposed.boundary().swing ? 24 : 0)) {
    for (std::size_t n = 0; const BoundaryValues::Term& unit : imposed.unit_terms(time)) {
      if (n == drive.parameters.size()) drive.parameters.push_back({scouts[n], 0, unit.total});
      drive.parameters[n].speed = std::max(drive.parameters[n].speed, unit.largest_speed);
      ++n;
    }
    if (imposed.boundary().swing && drive.parameters.empty())
      drive.steady.largest_speed = std::max(drive.steady.largest_speed, imposed.at(time).largest_speed);
  }
  if (!drive.parameters.empty()) marks_.push_back(0);
  drives_.push_back(std::move(drive));
}

std::vector<BoundaryValues::Term> Drives::Drive::at(std::span<const double> times) const {
  std::vector<BoundaryValues::Term> terms(times.size(), steady);
  for (const auto& [scouts, speed, flow] : parameters) {
    std::vector<Range> ranges(times.size());
    for (const Signal& signal : scouts) {
      for (std::size_t i = 0; const double value : signal.at(times)) {
        terms[i].total += flow * value / static_cast<double>(scouts.size());
        ranges[i++].take_in(value);
      }
    }
    for (std::size_t i = 0; i < times.size(); ++i) {
      terms[i].largest_speed = std::hypot(terms[i].largest_speed, speed * ranges[i].farthest_from(0));
      terms[i].lowest_pressure = ranges[i].lowest;
      terms[i].highest_pressure = ranges[i].highest;
    }
  }
  return terms;
}

std::vector<double> Drives::times_of_steps(double begin, double time_step, Index count) const {
  std::vector<double> marks = marks_;
  for (double& mark : marks) mark -= begin;
  std::vector<double> times = times_up_to(static_cast<double>(count) * time_step, 0, marks);
  for (Index step = 0; step < count; ++step) times.push_back(static_cast<double>(step) * time_step);
  for (double& time : times) time += begin;
  return times;
}

void Drives::add_pulsations(const Drive& drive, std::span<const double> times,
                            std::vector<Magnitudes>& all) const {
  const double scale = drive.role == Role::pressure ? largest_pressure_ : largest_flow_;
  if (drive.role == Role::moving_wall || drive.parameters.empty() || reach_ == 0 || scale == 0) return;
  std::vector<double> round;
  for (const double time : times) {
    for (const int side : {-1, 0, 1}) round.push_back(std::max(time, reach_) + side * reach_);
  }
  const std::vector<BoundaryValues::Term> terms = drive.at(round);
  for (std::size_t i = 0; i < times.size(); ++i) {
    const double bend = std::abs(terms[3 * i].total - 2 * terms[3 * i + 1].total + terms[3 * i + 2].total);
    all[i].pulsation.raise(std::sqrt(bend / scale) / reach_ * acoustic_length_, drive.name);
  }
}

std::vector<Magnitudes> Drives::at(std::span<const double> times) const {
  std::vector<Magnitudes> all(times.size());
  std::vector<double> inflows(times.size());
  std::vector<Range> pressures(times.size());
  for (const Drive& drive : drives_) {
    for (std::size_t i = 0; const BoundaryValues::Term& term : drive.at(times)) {
      all[i].speed.raise(term.largest_speed, drive.name);
      if (drive.role == Role::velocity && !drive.is_fan) inflows[i] += term.total;
      if (drive.role == Role::pressure) {
        pressures[i].take_in(term.lowest_pressure);
        pressures[i].take_in(term.highest_pressure);
        all[i].pressure.raise(std::max(pressures[i].size(), pressures[i].farthest_from(0)), drive.name);
      }
      ++i;
    }
    add_pulsations(drive, times, all);
  }
  for (std::size_t i = 0; i < times.size() && outlet_area_ > 0; ++i) {
    all[i].throat_velocity.raise(std::abs(inflows[i]) / outlet_area_, "the outlets' size");
    all[i].throat_velocity.raise(std::sqrt(2 * pressures[i].size() / density_), "the outlets' pressures");
  }
  return all;
}

}  // namespace lbm
