#include "solver/solids/solids.hpp"

#include <utility>

#include "solver/radiation/view_factors.hpp"

namespace lbm {
namespace {

constexpr const char* solids_key = "solids";
constexpr const char* supplied_key = "supplied to the solids";
constexpr const char* sun_name = "the sun";

std::vector<Weights> nodes_of_elements(const ThermalPlan& plan) {
  std::vector<Weights> rows;
  for (const WallElement& element : plan.elements) rows.push_back(element.nodes);
  return rows;
}

/// The mean between two times, by Gauss's rule.
std::vector<double> mean_between(const Supply& supply, double from, double to) {
  const auto at = [&](double share) {
    return finite_values(supply.value, supply.points, supply.key, std::lerp(from, to, share));
  };
  if (!supply.value.varies_in_time()) return at(0);
  std::vector<double> values = at(0.2113248654);
  std::ranges::transform(values, at(0.7886751346), values.begin(),
                         [](double a, double b) { return (a + b) / 2; });
  return values;
}

void blend(std::vector<double>& means, const std::vector<double>& values, double share) {
  means.resize(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) means[i] += share * (values[i] - means[i]);
}

}  // namespace

Solids::Solids(const Setup& setup, const VoxelLevels& levels, const ThermalPlan& plan)
    : setup_(setup),
      levels_(levels),
      plan_(plan),
      solver_(plan.network),
      to_elements_(nodes_of_elements(plan)),
      to_nodes_(transposed(nodes_of_elements(plan), plan.network.node_count())),
      panel_areas_(plan.panel_count),
      temperatures_(plan.initial_temperatures),
      radiation_(plan.elements.size()) {
  for (const SolidBody& body : plan.bodies) places_.emplace_back(body.places);
  for (const auto& [key, supply] : plan.supplies) supplied_[supply.name] = {};
  for (const auto& [key, supply] : plan.held) supplied_[supply.name] = {};
  if (setup.heat.value().sun) supplied_[sun_name] = {};
  if (plan.tracer) {
    std::vector<double> emissivities(plan.panel_count);
    for (const WallElement& element : plan.elements) {
      panel_areas_[element.panel] += element.area;
      emissivities[element.panel] = element.emissivity;
    }
    std::vector<int> panel_of;
    for (const int element : plan.element_of) panel_of.push_back(plan.elements[element].panel);
    enclosure_.emplace(exchange_areas(plan.surfels.value(), panel_of, panel_areas_, *plan.tracer,
                                      levels.front().block.ranks),
                       panel_areas_, emissivities);
    radiosities_.assign(plan.panel_count, emissive_power(setup.scalars.front().ambient));
  }
  update_surface(0);
}

double Solids::irradiance_at(double time) const {
  const std::optional<Sun>& sun = setup_.heat.value().sun;
  return sun ? std::max(
                   0.0,
                   finite_values(sun->irradiance, std::vector{Vec3{}}, "heat.sun.irradiance", time).front())
             : 0;
}

void Solids::update_surface(double time) {
  surface_ = to_elements_.times(temperatures_);
  for (const auto& [key, held] : plan_.held) {
    const std::vector<double> values = finite_values(held.value, held.points, key, time);
    for (std::size_t i = 0; i < values.size(); ++i) surface_[held.targets[i]] = values[i];
  }
  irradiance_ = irradiance_at(time);
  has_radiated_ = false;
  readings_.clear();
}

/// An element has its share of what its panel gets, and differs from that by its own emission and its own
/// sun.
void Solids::radiate() const {
  if (!enclosure_ || std::exchange(has_radiated_, true)) return;
  std::vector<double> emission(plan_.panel_count);
  std::vector<double> beams(plan_.panel_count);
  for (std::size_t i = 0; const WallElement& element : plan_.elements) {
    emission[element.panel] += element.area / panel_areas_[element.panel] * emissive_power(surface_[i++]);
    beams[element.panel] += irradiance_ * element.lit_area;
  }
  const std::vector<double> net = enclosure_->exchange(emission, beams, radiosities_);
  for (std::size_t i = 0; i < surface_.size(); ++i) {
    const WallElement& element = plan_.elements[i];
    const double share = element.area / panel_areas_[element.panel];
    radiation_[i] =
        share * net[element.panel] +
        element.emissivity * (element.area * (emission[element.panel] - emissive_power(surface_[i])) +
                              irradiance_ * element.lit_area - share * beams[element.panel]);
  }
}

/// Conduction is implicit, and the air and the radiation are explicit. So a node must store at least what
/// those would take from it in a step, for each degree. One that has less is given that much.
std::vector<double> Solids::find_change(double duration, const std::vector<FilmLoad>& loads,
                                        std::span<const double> brought) {
  // A quarter more than the slope of emission, so that two walls that face each other do not swing.
  constexpr double slope_of_emission = 5;
  std::vector<double> gains(loads.size());
  std::vector<double> slopes(loads.size());
  for (std::size_t i = 0; i < loads.size(); ++i) {
    const WallElement& element = plan_.elements[i];
    gains[i] = radiation_[i] - loads[i].heat / duration;
    slopes[i] = loads[i].per_degree / duration;
    if (enclosure_)
      slopes[i] += slope_of_emission * element.emissivity * element.area * emissive_power(surface_[i]) /
                   (surface_[i] + zero_celsius);
  }
  std::vector<double> powers = solver_.inflows(temperatures_, brought);
  std::ranges::transform(powers, to_nodes_.times(gains), powers.begin(), std::plus());
  const std::vector<double> least = to_nodes_.times(slopes);

  std::vector<double> diagonal(least.size());
  std::vector<double> change;
  const auto solve = [&](double caution) {
    for (std::size_t node = 0; node < least.size(); ++node)
      diagonal[node] = std::max(plan_.network.capacities[node] / duration, caution * least[node]);
    change = solver_.solve(diagonal, powers);
  };
  solve(1);
  // Air that has not yet begun to move takes little, so the first steps would overshoot.
  constexpr double widest_step = 30;
  double widest = 0;
  for (const double step : to_elements_.times(change)) widest = std::max(widest, std::abs(step));
  if (widest > widest_step) solve(widest / widest_step);
  stored_ += duration * std::transform_reduce(diagonal.begin(), diagonal.end(), change.begin(), 0.0);
  return change;
}

void Solids::advance(double time, const std::vector<FilmLoad>& loads) {
  radiate();
  const double duration = time - time_;
  std::vector<double> brought(plan_.network.links.size());
  for (const auto& [key, supply] : plan_.supplies) {
    const std::vector<double> values = mean_between(supply, time_, time);
    for (std::size_t i = 0; i < values.size(); ++i)
      brought[supply.targets[i]] = supply.factors[i] * values[i];
  }
  add_to_means(time_, time);
  std::ranges::transform(temperatures_, find_change(duration, loads, brought), temperatures_.begin(),
                         std::plus());

  for (auto& [name, account] : supplied_) account[1] = 0;
  const std::vector<double> losses = solver_.link_losses(temperatures_);
  for (const auto& [key, supply] : plan_.supplies) {
    double& rate = supplied_.at(supply.name)[1];
    for (const int link : supply.targets) rate += brought[link] - losses[link];
  }
  for (const auto& [key, held] : plan_.held) {
    double& rate = supplied_.at(held.name)[1];
    for (const int element : held.targets) rate -= radiation_[element];
  }
  if (const auto sun = supplied_.find(sun_name); sun != supplied_.end()) {
    for (const WallElement& element : plan_.elements) sun->second[1] += irradiance_ * element.lit_area;
  }
  for (auto& [name, account] : supplied_) account[0] += duration * account[1];
  time_ = time;
  update_surface(time);
}

void Solids::add_to_means(double from, double to) {
  const double duration = to - std::max(from, setup_.time.average_from.value_or(to));
  if (duration <= 0) return;
  averaged_time_ += duration;
  blend(mean_temperatures_, temperatures_, duration / averaged_time_);
  blend(mean_radiosities_, radiosities_, duration / averaged_time_);
  mean_irradiance_ += duration / averaged_time_ * (irradiance_ - mean_irradiance_);
}

Solids::Books Solids::books(double time) const {
  Books books{{}, stored_};
  for (const auto& [name, account] : supplied_) {
    books.supplied[name] = account[0] + (time - time_) * account[1];
    books.stored += (time - time_) * account[1];
  }
  return books;
}

void Solids::save(StateValues& values) const {
  radiate();
  values[solids_key] = {{"time", {time_}},
                        {"stored", {stored_}},
                        {"irradiance", {irradiance_}},
                        {"temperatures", temperatures_},
                        {"radiosities", radiosities_},
                        {"surface", surface_},
                        {"radiation", radiation_},
                        {"averaged from", {setup_.time.average_from.value_or(-1)}},
                        {"averaged time", {averaged_time_}},
                        {"mean irradiance", {mean_irradiance_}},
                        {"mean temperatures", mean_temperatures_},
                        {"mean radiosities", mean_radiosities_}};
  StateEntry& supplied = values[supplied_key];
  for (const auto& [name, account] : supplied_) supplied[name] = {account.begin(), account.end()};
}

void Solids::restore(const StateValues& values) {
  const StateEntry& own = values.at(solids_key);
  for (const auto& [name, list] : {std::pair{"temperatures", &temperatures_},
                                   {"radiosities", &radiosities_},
                                   {"surface", &surface_},
                                   {"radiation", &radiation_}}) {
    if (own.at(name).size() != list->size())
      throw InputError(
          "The checkpoint's solids are not those of this case. Start a new run from it, with "
          "`initial.from`.");
    *list = own.at(name);
  }
  has_radiated_ = true;
  time_ = number_in(own, "time");
  stored_ = number_in(own, "stored");
  irradiance_ = number_in(own, "irradiance");
  for (auto& [name, account] : supplied_)
    std::ranges::copy(values.at(supplied_key).at(name), account.begin());
  readings_.clear();
  if (number_in(own, "averaged from") != setup_.time.average_from) return;
  averaged_time_ = number_in(own, "averaged time");
  mean_irradiance_ = number_in(own, "mean irradiance");
  mean_temperatures_ = own.at("mean temperatures");
  mean_radiosities_ = own.at("mean radiosities");
}

}  // namespace lbm
