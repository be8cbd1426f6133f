#include "solver/boundaries/varying_boundaries.hpp"

#include <deque>

#include "solver/base/parallel.hpp"
#include "solver/boundaries/boundary_setup.hpp"
#include "solver/boundaries/inflow_turbulence.hpp"

namespace lbm {
namespace {

VaryingBoundary with_factors(const BoundaryValues& imposed, const Units& units, int control_level,
                             TimeTable& time_table) {
  VaryingBoundary result{imposed.links(), imposed.level_starts()};
  const auto add_term = [&](const BoundaryValues::Term& term) {
    const std::vector<float> scaled = in_lattice_units(term, imposed.role(), units);
    result.terms.insert(result.terms.end(), scaled.begin(), scaled.end() - 1);
    return double{scaled.back()};
  };
  const double steady_total = add_term(imposed.steady_term());
  std::vector<double> totals;
  for (const BoundaryValues::Term& term : imposed.unit_terms()) totals.push_back(add_term(term));
  const std::vector<Signal> factors = joined(imposed.scouts(time_table.horizon()));
  for (int level = 0; level + 1 < std::ssize(result.level_starts); ++level) {
    Triple<TimeTableEntry>& entries = result.entries.emplace_back();
    for (std::size_t n = 0; n < factors.size() && result.level_starts[level + 1] > result.level_starts[level];
         ++n)
      entries[n] = time_table.add(factors[n], level, true);
  }
  result.total = time_table.add(weighted_sum(factors, totals, steady_total), control_level, true);
  return result;
}

/// What gives the values of some boundaries at a knot, one after another.
class KnotValues {
 public:
  KnotValues(std::vector<BoundaryValues> boundary_values, const std::vector<Index>& sealed,
             const VoxelLevels& levels, const Units& units, double horizon)
      : all_(std::move(boundary_values)), units_(units), horizon_(horizon) {
    for (const BoundaryValues& imposed : all_) {
      std::optional<InflowFluctuations>& gusts = gusts_.emplace_back();
      if (const auto& turbulence = imposed.boundary().turbulence)
        gusts.emplace(imposed, *turbulence, levels, horizon, units.time);
    }
    for (const Index region : sealed) cancellations_.emplace_back(all_, levels, region);
  }

  const std::vector<BoundaryValues>& all() const { return all_; }

  std::vector<float> at(double time) {
    std::vector<BoundaryValues::Term> terms;
    for (std::size_t n = 0; n < all_.size(); ++n) {
      const double own_time = time > horizon_ && !all_[n].holds_at(time) ? horizon_ : time;
      std::optional<InflowFluctuations>& gusts = gusts_[n];
      terms.push_back(gusts ? gusts->at(own_time) : all_[n].at(own_time));
    }
    for (const SealedFlows& flows : cancellations_) flows.cancel(terms);
    std::vector<std::vector<float>> scaled;
    for (std::size_t n = 0; n < all_.size(); ++n)
      scaled.push_back(in_lattice_units(terms[n], all_[n].role(), units_));
    return joined(scaled);
  }

 private:
  std::vector<BoundaryValues> all_;
  std::deque<std::optional<InflowFluctuations>> gusts_;
  std::vector<SealedFlows> cancellations_;
  Units units_;
  double horizon_;
};

}  // namespace

std::vector<float> in_lattice_units(const BoundaryValues::Term& term, Role role, const Units& units) {
  const bool is_outlet = role == Role::pressure;
  const double per_unit = 1 / (is_outlet ? units.pressure_per_density() : units.speed());
  std::vector<float> scaled;
  scaled.reserve(term.links.size() + 1);
  for (const double value : term.links) scaled.push_back(static_cast<float>(per_unit * value));
  scaled.push_back(static_cast<float>(term.total * (is_outlet ? per_unit : 1 / units.flow_rate())));
  return scaled;
}

std::vector<VaryingBoundary> tabulate(std::vector<BoundaryValues> boundary_values,
                                      const std::vector<Index>& sealed, const VoxelLevels& levels,
                                      const Units& units, int control_level, TimeTable& time_table) {
  if (sealed.empty() && boundary_values.front().is_separable())
    return {with_factors(boundary_values.front(), units, control_level, time_table)};

  const auto values =
      std::make_shared<KnotValues>(std::move(boundary_values), sealed, levels, units, time_table.horizon());
  TimeTable::Knots knots{0, [values](double time) { return values->at(time); }, {}, 16, 1};
  std::vector<std::vector<Signal>> scouts;
  for (const BoundaryValues& imposed : values->all()) {
    knots.site_count += std::ssize(imposed.links()) + 1;
    knots.longest = std::clamp(16 >> imposed.level(), 1, knots.longest);
    scouts.push_back(joined(imposed.scouts(time_table.horizon())));
  }
  knots.indicator = indicator_of(joined(scouts));
  TimeTableEntry entry = time_table.add(std::move(knots), true);

  std::vector<VaryingBoundary> result;
  for (const BoundaryValues& imposed : values->all()) {
    VaryingBoundary& own = result.emplace_back(VaryingBoundary{imposed.links(), imposed.level_starts()});
    for (std::size_t level = 0; level < levels.size(); ++level) {
      own.entries.push_back({entry});
      entry.first_site += own.level_starts[level + 1] - own.level_starts[level];
    }
    own.total = entry;
    ++entry.first_site;
  }
  return result;
}

UpdateBoundaryValues VaryingLinks::task(const TimeTableView& time_table, CutLink* links,
                                        const Clock* clock) const {
  const Index first = level_starts_[time_table.level];
  const auto term_count = static_cast<int>(terms_.count() / std::max<Index>(1, links_.count()));
  return {links,
          links_.data() + first,
          level_starts_[time_table.level + 1] - first,
          term_count > 0 ? terms_.data() + first : nullptr,
          links_.count(),
          term_count,
          entries_[time_table.level],
          time_table,
          clock};
}

}  // namespace lbm
