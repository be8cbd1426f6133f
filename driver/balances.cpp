#include "driver/balances.hpp"

#include <cmath>

#include <fmt/core.h>

namespace lbm {
namespace {

constexpr const char* mass_key = "balance of mass";
constexpr double tolerated_imbalance = 0.005;
constexpr double tolerated_drift = 0.05;
constexpr double tolerated_mass_drift = 0.01;

std::string book_key(const Scalar& scalar) { return "balance of scalar " + scalar.name; }

void add_term(Balance& balance, const std::string& name, double rate) {
  if (balance.by_name.empty() || balance.by_name.back().name != name) balance.by_name.push_back({name, 0.0});
  balance.by_name.back().value = balance.by_name.back().value.value_or(0) + rate;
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

void warn_if_unsettled(const Balance& balance, double turnover, double limit, Log& log) {
  const double stored = balance.stored.value_or(0);
  if (turnover <= 0 || std::abs(stored) <= limit * turnover) return;
  log.warn(fmt::format(
      "The balance of {} has not settled: since `time.average_from` the air has {} {:.0f}% of the turnover. "
      "For the means of a steady state, run for longer and average later.",
      balance.name, stored > 0 ? "kept" : "given up", 100 * std::abs(stored) / turnover));
}

}  // namespace

Balances::Balances(Simulation& simulation) : simulation_(simulation) {
  if (simulation.step() == 0 || !simulation.kept_values().contains(mass_key)) begin();
}

void Balances::begin() {
  StateValues& kept = simulation_.kept_values();
  kept[mass_key] = {simulation_.time(), simulation_.air_totals().mass};
  const std::vector<ScalarBook> books = read_books(simulation_);
  for (std::size_t scalar = 0; scalar < books.size(); ++scalar) {
    std::vector<double>& values = kept[book_key(simulation_.setup().scalars[scalar])];
    values = {scalar_time(simulation_), books[scalar].amount};
    for (const ScalarBook::Entry& entry : books[scalar].entries)
      values.insert(values.end(), {entry.total, entry.volume_time, entry.volume_out});
  }
}

std::pair<ScalarBook, double> Balances::first_book(int scalar) const {
  const std::vector<double>& values =
      simulation_.kept_values().at(book_key(simulation_.setup().scalars[scalar]));
  ScalarBook book{.amount = values.at(1)};
  for (std::size_t i = 2; i < values.size(); i += 3)
    book.entries.push_back(
        {.total = values[i], .volume_time = values.at(i + 1), .volume_out = values.at(i + 2)});
  return {book, values.at(0)};
}

Balance Balances::of_mass(const RunRecord& record, Log& log) const {
  const Setup& setup = simulation_.setup();
  const std::vector<double>& first = simulation_.kept_values().at(mass_key);
  const double duration = simulation_.time() - first.at(0);
  const double mass = simulation_.air_totals().mass;
  const bool has_means = !record.mean.empty() && duration > 0;
  Balance balance{"mass", "kg/s", has_means ? first.at(0) : simulation_.time()};
  double scatter = 0;
  for (const BoundaryCondition& boundary : setup.boundaries) {
    if (!passes_air(boundary)) continue;
    const std::string column = boundary.name + ".flow_rate";
    add_term(balance, boundary.name,
             setup.fluid.density * value_in(has_means ? record.mean : record.final, column).value_or(0));
    scatter += setup.fluid.density * value_in(record.mean_error, column).value_or(Bounds::far);
  }
  if (has_means) balance.stored = (mass - first.at(1)) / duration;
  const double largest = add_up_terms(balance, has_means ? 0.01 * mass / duration : 0);
  if (has_means && std::abs(balance.imbalance) > tolerated_imbalance + scatter / largest)
    log.warn(sentence_on(balance) + ". Write the history more often, or average for longer.");
  if (has_means) warn_if_unsettled(balance, largest, tolerated_mass_drift, log);
  return balance;
}

Balance Balances::of_scalar(int scalar, const ScalarBook& book) const {
  const Setup& setup = simulation_.setup();
  const Scalar& carried = setup.scalars[scalar];
  const auto [first, from] = first_book(scalar);
  const double duration = scalar_time(simulation_) - from;
  const bool is_heat = setup.is_temperature(scalar);
  Balance balance{is_heat ? "heat" : carried.name, is_heat ? "W" : "its unit times m3/s", from};
  if (duration <= 0) return balance;
  double volume = carrying_volume(simulation_);
  for (std::size_t n = 0; n < book.entries.size(); ++n) {
    const ScalarBook::Entry& entry = book.entries[n];
    add_term(balance, simulation_.agents()[n].name, (entry.total - first.entries.at(n).total) / duration);
    // From the present volume to its mean over the time.
    volume += (entry.volume_time - first.entries.at(n).volume_time) / duration - entry.volume;
  }
  if (carried.is_age) add_term(balance, carried.name, volume);
  balance.stored = (book.amount - first.amount) / duration;
  const double most_held = volume * (is_heat ? setup.fluid.heat_capacity() : 1) *
                           std::max(book.highest - carried.ambient, carried.ambient - book.lowest);
  add_up_terms(balance, 1e-3 * most_held / duration);
  return balance;
}

std::vector<Balance> Balances::close(const RunRecord& record, Log& log) const {
  std::vector<Balance> balances{of_mass(record, log)};
  const std::vector<ScalarBook> books = read_books(simulation_);
  for (int scalar = 0; scalar < std::ssize(books); ++scalar) {
    const Balance& balance = balances.emplace_back(of_scalar(scalar, books[scalar]));
    if (!balance.stored) continue;
    if (std::abs(balance.imbalance) > tolerated_imbalance) {
      log.warn(sentence_on(balance) + ". The air is faster than the step allows for: halve `time.step`.");
      continue;
    }
    log.note(sentence_on(balance));
    if (!record.mean.empty())
      warn_if_unsettled(balance, std::max(balance.in, balance.out), tolerated_drift, log);
  }
  return balances;
}

std::optional<double> Balances::exhaust_age(int scalar) const {
  const Setup& setup = simulation_.setup();
  const ScalarBook book = read_books(simulation_)[scalar];
  const ScalarBook first = first_book(scalar).first;
  double age = 0;
  double volume = 0;
  for (std::size_t n = 0; n < book.entries.size(); ++n) {
    const Agent& agent = simulation_.agents()[n];
    const auto is_of_loop = [&](const BoundaryCondition& unit) {
      return unit.recirculation && (unit.name == agent.name || unit.recirculation->intake == agent.name);
    };
    if (agent.boundary < 0 || std::any_of(setup.boundaries.begin(), setup.boundaries.end(), is_of_loop))
      continue;
    age -= book.entries[n].total - first.entries.at(n).total;
    volume += book.entries[n].volume_out - first.entries.at(n).volume_out;
  }
  return volume > 0 ? std::optional(age / volume) : std::nullopt;
}

}  // namespace lbm
