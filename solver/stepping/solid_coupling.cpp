#include "solver/stepping/solid_coupling.hpp"

#include "solver/base/stopwatch.hpp"
#include "solver/scalars/transport.hpp"

namespace lbm {
namespace {

constexpr int finest_steps_per_exchange = 48;

std::string sums_key(const Level& level) {
  return level_prefix(level.number()) + "heat taken from the solids";
}

double signed_value(Word word) { return static_cast<double>(static_cast<std::int64_t>(word)); }

}  // namespace

SolidCoupling::SolidCoupling(const Plan& plan, const std::deque<Level>& levels)
    : setup_(plan.setup()),
      levels_(levels),
      period_(std::max(Schedule::steps_per_turn, finest_steps_per_exchange >> (levels.size() - 1))),
      solids_(plan.setup(), plan.voxel_levels(), *plan.thermal_plan()) {
  upload_temperatures();
}

void SolidCoupling::upload_temperatures() const {
  std::vector<float> excess;
  for (const double temperature : solids_.element_temperatures())
    excess.push_back(static_cast<float>(temperature - setup_.scalars.front().ambient));
  for (const Level& level : levels_) level.find<Transport>()->element_temperatures().upload(excess);
}

std::vector<FilmSums> SolidCoupling::sums_on(const Level& level) const {
  std::vector<FilmSums> sums = level.find<Transport>()->film_sums().download();
  level.block().ranks.add_up(std::span(sums));
  return sums;
}

std::vector<FilmLoad> SolidCoupling::loads() const {
  std::vector<FilmLoad> all(solids_.element_temperatures().size());
  for (const Level& level : levels_) {
    const double unit = setup_.fluid.heat_capacity() * level.units().volume() / FilmSums::scale;
    for (std::size_t i = 0; const auto& [heat, conductance] : sums_on(level)) {
      all[i].heat += unit * signed_value(heat);
      all[i++].per_degree += unit * signed_value(conductance);
    }
  }
  return all;
}

void SolidCoupling::exchange(double time) {
  const Stopwatch exchanging;
  solids_.advance(time, loads());
  for (const Level& level : levels_) level.find<Transport>()->film_sums().clear();
  upload_temperatures();
  seconds_ += exchanging.seconds();
}

Solids::Books SolidCoupling::books(double time) const {
  Solids::Books books = solids_.books(time);
  for (const FilmLoad& load : loads()) books.stored -= load.heat;
  return books;
}

void SolidCoupling::save(StateValues& values) const {
  solids_.save(values);
  for (const Level& level : levels_) {
    StateEntry& entry = values[sums_key(level)] = {{"heat", {}}, {"conductance", {}}};
    for (const auto& [heat, conductance] : sums_on(level)) {
      entry["heat"].push_back(signed_value(heat));
      entry["conductance"].push_back(signed_value(conductance));
    }
  }
}

void SolidCoupling::restore(const StateValues& values) {
  solids_.restore(values);
  upload_temperatures();
  const auto word = [](double value) { return static_cast<Word>(static_cast<std::int64_t>(value)); };
  for (const Level& level : levels_) {
    const StateEntry& entry = values.at(sums_key(level));
    // The first rank takes over those of all.
    std::vector<FilmSums> sums(solids_.element_temperatures().size());
    for (std::size_t i = 0; i < sums.size() && level.block().ranks.is_first(); ++i)
      sums[i] = {word(entry.at("heat").at(i)), word(entry.at("conductance").at(i))};
    level.find<Transport>()->film_sums().upload(sums);
  }
}

}  // namespace lbm
