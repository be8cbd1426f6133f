#include "solver/zones/zone_forces.hpp"

namespace lbm {
namespace {

std::string zone_key(const std::string& name) { return "zone " + name; }

StateMembers<FanState> fan_members() {
  return {
      {{"rise", &FanState::rise}, {"slow_rise", &FanState::slow_rise}, {"last_flow", &FanState::last_flow}}};
}

}  // namespace

ZoneForces::ZoneForces(const LevelParts& level, const ZoneList& list, const Rotors& rotors)
    : level_(level),
      rotors_(rotors),
      zones_(list.zones),
      names_(list.names),
      models_(level.device, list.models),
      points_(level.device, list.points),
      offsets_(level.device, list.offsets),
      starts_(level.device, list.starts),
      shares_(level.device, list.shares),
      fans_(level.device, models_.count()),
      fan_sums_(level.device, list.fan_count),
      all_sums_(level.device, models_.count()),
      shared_sums_(level.device, level.launchpad, level.block.ranks, fan_sums_.data(), fan_sums_.bytes()) {}

void ZoneForces::push(ZoneSums* sums, Index summed) const {
  level_.launchpad.launch(ApplyMomentumSources{level_.fields.flow(), level_.medium, level_.body, level_.clock,
                                               offsets_.data(), starts_.data(), shares_.data(),
                                               offsets_.count(), models_.data(), fans_.data(), rotors_, sums,
                                               static_cast<int>(summed)});
}

void ZoneForces::control() {
  level_.launchpad.launch(ControlFans{level_.clock, models_.data(), points_.data(), level_.time_table,
                                      fans_.data(), fan_sums_.data(), static_cast<int>(fan_sums_.count())});
}

std::vector<ZoneForces::Passing> ZoneForces::measure() const {
  all_sums_.clear();
  push(all_sums_.data(), all_sums_.count());
  std::vector<ZoneSums> sums = all_sums_.download();
  level_.block.ranks.add_up(std::span(sums));
  std::vector<Passing> result;
  for (const ZoneModel& model : models_.download()) {
    const std::size_t n = result.size();
    result.push_back({zones_[n], sums[n].flow.value(), sums[n].force.value() / model.area});
  }
  return result;
}

void ZoneForces::rescale(double ratio) {
  std::vector<FanState> fans = fans_.download();
  for (FanState& fan : fans)
    fan = {ratio * ratio * fan.rise, ratio * ratio * fan.slow_rise, ratio * fan.last_flow};
  fans_.upload(fans);
  fan_sums_.clear();
}

void ZoneForces::save(StateValues& values) const {
  const std::vector<FanState> fans = fans_.download();
  for (std::size_t n = 0; n < fans.size(); ++n) values[zone_key(names_[n])] = fan_members().save(fans[n]);
}

void ZoneForces::restore(const StateValues& values) {
  std::vector<FanState> fans(fans_.count());
  for (std::size_t n = 0; n < fans.size(); ++n)
    fan_members().restore(values.at(zone_key(names_[n])), fans[n]);
  fans_.upload(fans);
  fan_sums_.clear();
}

}  // namespace lbm
