#include "driver/run/balances.hpp"

#include <cmath>

#include <fmt/format.h>

namespace lbm {
namespace {

constexpr const char* mass_key = "balance of mass";
constexpr const char* supplied_key = "balance of what solids are supplied";
constexpr const char* stored_key = "balance of what solids store";
constexpr double tolerated_imbalance = 0.005;
constexpr double tolerated_drift = 0.05;
constexpr double tolerated_mass_drift = 0.01;

std::string balance_key(const Scalar& scalar) { return "balance of scalar " + scalar.name; }

void add_term(Balance& balance, const std::string& name, double rate) {
  auto term = std::ranges::lower_bound(balance.by_name, name, {}, &Column::name);
  if (term == balance.by_name.end() || term->name != name) term = balance.by_name.insert(term, {name, 0.0});
  term->value = term->value.value_or(0) + rate;
}

/// For each boundary that passes air, under its name, its `flow_rate` in a row.
Row boundary_flows(const Setup& setup, const Row& row) {
  std::map<std::string_view, std::optional<double>> values;
  for (const Column& column : row) values.emplace(column.name, column.value);
  Row flows;
  for (const BoundaryCondition& boundary : setup.boundaries) {
    if (!passes_air(boundary)) continue;
    const auto found = values.find(boundary.name + ".flow_rate");
    flows.push_back({boundary.name, found == values.end() ? std::nullopt : found->second});
  }
  return flows;
}

/// Differences below `least` are rounding. Returns what the imbalance is a share of.
double add_up_terms(Balance& balance, double least) {
  for (const Column& term : balance.by_name)
    (term.value > 0 ? balance.in : balance.out) += std::abs(term.value.value_or(0));
  const double stored = balance.stored.value_or(0);
  const double largest = std::max({balance.in, balance.out, std::abs(stored), least});
  balance.imbalance = largest > 0 ? (balance.in - balance.out - stored) / largest : 0;
  return largest;
}

std::string sentence_on(const Balance& balance) {
  return fmt::format(
      "Balance of {} since {:.4g} s: {:.5g} in, {:.5g} out and {:.5g} stored, in {}{}; {:.2f}% is "
      "unaccounted for",
      balance.name, balance.from, balance.in, balance.out, balance.stored.value_or(0), balance.unit,
      balance.name == "heat" ? " counted from the reference temperature" : "",
      100 * std::abs(balance.imbalance));
}

void warn_if_unsettled(const Balance& balance, double turnover, double limit, Log& log,
                       bool has_solids = false) {
  const double stored = balance.stored.value_or(0);
  if (turnover <= 0 || std::abs(stored) <= limit * turnover) return;
  log.warn(fmt::format(
      "The balance of {} has not settled: since `time.average_from` the air {} {} {:.0f}% of the turnover. "
      "For the means of a steady state, {}run for longer and average later.",
      balance.name, has_solids ? "and the solids have" : "has", stored > 0 ? "kept" : "given up",
      100 * std::abs(stored) / turnover, has_solids ? "set `heat.solids: steady`, or " : ""));
}

}  // namespace

Balances::Balances(Simulation& simulation) : simulation_(simulation) {
  if (simulation.step() == 0 || !simulation.kept_values().contains(mass_key)) begin();
}

void Balances::begin() {
  StateValues& kept = simulation_.kept_values();
  kept[mass_key] = {{"time", {simulation_.time()}},
                    {"mass", {simulation_.air_totals().mass - simulation_.rescaled_mass()}}};
  const std::vector<ScalarBudget> budgets = read_budgets(simulation_);
  for (std::size_t scalar = 0; scalar < budgets.size(); ++scalar) {
    StateEntry& first = kept[balance_key(simulation_.setup().scalars[scalar])];
    first = {{"time", {scalar_time(simulation_)}},
             {"amount", {budgets[scalar].amount}},
             {"totals", {}},
             {"volume_times", {}},
             {"volumes_out", {}}};
    for (const ScalarBudget::Entry& entry : budgets[scalar].entries) {
      first["totals"].push_back(entry.total);
      first["volume_times"].push_back(entry.volume_time);
      first["volumes_out"].push_back(entry.volume_out);
    }
  }
  if (simulation_.solid_coupling() == nullptr) return;
  const Solids::Books books = simulation_.solid_coupling()->books(scalar_time(simulation_));
  kept[stored_key] = {{"heat", {books.stored}}};
  StateEntry& supplied = kept[supplied_key];
  for (const auto& [name, heat] : books.supplied) supplied[name] = {heat};
}

void Balances::add_solids(Balance& balance, double duration) const {
  const StateValues& kept = simulation_.kept_values();
  const Solids::Books books = simulation_.solid_coupling()->books(scalar_time(simulation_));
  for (const auto& [name, heat] : books.supplied)
    add_term(balance, name, (heat - number_in(kept.at(supplied_key), name)) / duration);
  balance.stored =
      balance.stored.value_or(0) + (books.stored - number_in(kept.at(stored_key), "heat")) / duration;
}

std::pair<ScalarBudget, double> Balances::first_budget(int scalar) const {
  const StateEntry& first = simulation_.kept_values().at(balance_key(simulation_.setup().scalars[scalar]));
  ScalarBudget budget{.amount = number_in(first, "amount")};
  for (std::size_t i = 0; i < first.at("totals").size(); ++i)
    budget.entries.push_back({.total = first.at("totals")[i],
                              .volume_time = first.at("volume_times").at(i),
                              .volume_out = first.at("volumes_out").at(i)});
  return {budget, number_in(first, "time")};
}

Balances::Tally Balances::of_mass(const Row& row, bool is_of_means) const {
  const StateEntry& first = simulation_.kept_values().at(mass_key);
  const double duration = simulation_.time() - number_in(first, "time");
  const double mass = simulation_.air_totals().mass - simulation_.rescaled_mass();
  Balance balance{"mass", "kg/s", is_of_means ? number_in(first, "time") : simulation_.time()};
  for (const Column& flow : boundary_flows(simulation_.setup(), row))
    balance.by_name.push_back({flow.name, simulation_.setup().fluid.density * flow.value.value_or(0)});
  if (is_of_means) balance.stored = (mass - number_in(first, "mass")) / duration;
  const double turnover = add_up_terms(balance, is_of_means ? 0.01 * mass / duration : 0);
  return {balance, turnover};
}

Balance Balances::close_mass(const RunRecord& record, Log& log) const {
  const bool has_means =
      !record.mean.empty() && simulation_.time() > number_in(simulation_.kept_values().at(mass_key), "time");
  const auto [balance, turnover] = of_mass(has_means ? record.mean : record.final, has_means);
  if (!has_means) return balance;
  double scatter = 0;
  for (const Column& error : boundary_flows(simulation_.setup(), record.mean_error))
    scatter += simulation_.setup().fluid.density * error.value.value_or(Bounds::far);
  if (std::abs(balance.imbalance) > tolerated_imbalance + scatter / turnover)
    log.warn(sentence_on(balance) + ". Write the history more often, or average for longer.");
  warn_if_unsettled(balance, turnover, tolerated_mass_drift, log);
  return balance;
}

Balances::Tally Balances::of_scalar(int scalar, const ScalarBudget& budget) const {
  const Setup& setup = simulation_.setup();
  const Scalar& carried = setup.scalars[scalar];
  const auto [first, from] = first_budget(scalar);
  const double duration = scalar_time(simulation_) - from;
  const bool is_heat = setup.is_temperature(scalar);
  Balance balance{is_heat ? "heat" : carried.name, is_heat ? "W" : "its unit times m3/s", from};
  if (duration <= 0) return {balance};
  double volume = carrying_volume(simulation_);
  double traded = 0;
  for (std::size_t n = 0; n < budget.entries.size(); ++n) {
    const ScalarBudget::Entry& entry = budget.entries[n];
    const ScalarCondition& condition = simulation_.conditions()[n];
    // What a coupled wall gives the air, the solids lose.
    if (is_heat && condition.is_coupled) {
      traded = std::max(traded, std::abs(entry.total - first.entries.at(n).total) / duration);
      continue;
    }
    if (entry.total == 0 && (condition.is_unnamed_wall() || condition.is_decay())) continue;
    add_term(balance, condition.name, (entry.total - first.entries.at(n).total) / duration);
    // From the present volume to its mean over the time.
    volume += (entry.volume_time - first.entries.at(n).volume_time) / duration - entry.volume;
  }
  if (carried.is_age) add_term(balance, carried.name, volume);
  balance.stored = (budget.amount - first.amount) / duration;
  double widest = std::max(budget.highest - carried.ambient, carried.ambient - budget.lowest);
  if (is_heat && simulation_.solid_coupling() != nullptr) {
    add_solids(balance, duration);
    // Solids round their temperatures, so even with no heat at all their books are not empty.
    widest = std::max(widest, 1e-3);
  }
  const double most_held = volume * (is_heat ? setup.fluid.heat_capacity() : 1) * widest;
  const double turnover = add_up_terms(balance, std::max(1e-3 * most_held / duration, traded));
  return {balance, turnover};
}

std::vector<Balance> Balances::close(const RunRecord& record, Log& log) const {
  const Setup& setup = simulation_.setup();
  std::vector<Balance> balances{close_mass(record, log)};
  const std::vector<ScalarBudget> budgets = read_budgets(simulation_);
  for (int scalar = 0; scalar < std::ssize(budgets); ++scalar) {
    const Balance& balance = balances.emplace_back(of_scalar(scalar, budgets[scalar]).balance);
    if (!balance.stored) continue;
    if (std::abs(balance.imbalance) > tolerated_imbalance) {
      log.warn(sentence_on(balance) + ". The air is faster than the step allows for: halve `time.step`.");
      continue;
    }
    log.note(sentence_on(balance));
    const bool has_solids = setup.is_temperature(scalar) && simulation_.solids() != nullptr &&
                            !setup.heat.value().are_solids_steady;
    if (!record.mean.empty())
      warn_if_unsettled(balance, std::max(balance.in, balance.out), tolerated_drift, log, has_solids);
  }
  return balances;
}

std::optional<std::string> Balances::unsettled(const Row& means, double share) const {
  const auto stores_over = [](const Tally& tally, double limit) {
    return std::abs(tally.balance.stored.value_or(0)) > limit * tally.turnover;
  };
  if (const Tally mass = of_mass(means, true); stores_over(mass, tolerated_mass_drift))
    return mass.balance.name;
  const std::vector<ScalarBudget> budgets = read_budgets(simulation_);
  for (int scalar = 0; scalar < std::ssize(budgets); ++scalar) {
    const Tally tally = of_scalar(scalar, budgets[scalar]);
    if (stores_over(tally, std::min(share, tolerated_drift))) return tally.balance.name;
  }
  return std::nullopt;
}

std::optional<double> Balances::exhaust_age(int scalar) const {
  const Setup& setup = simulation_.setup();
  const ScalarBudget budget = read_budgets(simulation_)[scalar];
  const ScalarBudget first = first_budget(scalar).first;
  double age = 0;
  double volume = 0;
  for (std::size_t n = 0; n < budget.entries.size(); ++n) {
    const ScalarCondition& condition = simulation_.conditions()[n];
    const auto is_of_loop = [&](const BoundaryCondition& unit) {
      return unit.recirculation &&
             (unit.name == condition.name || unit.recirculation->intake == condition.name);
    };
    if (condition.boundary < 0 || std::any_of(setup.boundaries.begin(), setup.boundaries.end(), is_of_loop))
      continue;
    age -= budget.entries[n].total - first.entries.at(n).total;
    volume += budget.entries[n].volume_out - first.entries.at(n).volume_out;
  }
  return volume > 0 ? std::optional(age / volume) : std::nullopt;
}

}  // namespace lbm
