#include "solver/zones/zone_forces.hpp"

namespace lbm {

ZoneForces::ZoneForces(const FlowParts& flow, const BodyForce& body, const ZoneList& list)
    : flow_(flow),
      body_(body),
      zones_(list.zones),
      models_(flow.device, list.models),
      points_(flow.device, list.points),
      offsets_(flow.device, list.offsets),
      starts_(flow.device, list.starts),
      shares_(flow.device, list.shares),
      fans_(flow.device, models_.count()),
      fan_sums_(flow.device, list.fan_count),
      all_sums_(flow.device, models_.count()),
      shared_sums_(flow.device, flow.launchpad, flow.block.ranks, fan_sums_.data(), fan_sums_.bytes()) {}

void ZoneForces::launch_push(const Field& field, ZoneSums* sums, Index summed) const {
  flow_.launchpad.launch(PushAir{field, flow_.medium, body_, flow_.clock, offsets_.data(), starts_.data(),
                                 shares_.data(), offsets_.count(), models_.data(), fans_.data(), sums,
                                 static_cast<int>(summed)});
}

void ZoneForces::push_and_sum(const Field& field) { launch_push(field, fan_sums_.data(), fan_sums_.count()); }

void ZoneForces::control_fans() const {
  flow_.launchpad.launch(ControlFans{flow_.clock, models_.data(), points_.data(), flow_.givens.givens(),
                                     fans_.data(), fan_sums_.data(), static_cast<int>(fan_sums_.count())});
}

std::vector<ZoneForces::Passing> ZoneForces::measure(const Field& field) const {
  flow_.device.clear(all_sums_.data(), all_sums_.bytes());
  launch_push(field, all_sums_.data(), all_sums_.count());
  std::vector<ZoneSums> sums = all_sums_.download();
  flow_.block.ranks.add_up(std::span(sums));
  std::vector<Passing> result;
  for (const ZoneModel& model : models_.download()) {
    const std::size_t n = result.size();
    result.push_back({zones_[n], sums[n].flow.value(), sums[n].force.value() / model.area});
  }
  return result;
}

void ZoneForces::restore(const std::vector<FanState>& fans) {
  flow_.device.copy(fans_.data(), fans.data(), fans_.bytes());
  fan_sums_.clear();
}

}  // namespace lbm
