// The functions of Solids that measure it.
#include "solver/solids/solids.hpp"

namespace lbm {

const std::vector<Solids::Reading>& Solids::readings() const {
  if (!readings_.empty()) return readings_;
  radiate();
  readings_.resize(setup_.surface_count() + setup_.boundaries.size());
  const auto for_owners = [&](int surface, int boundary, const auto& add) {
    add(readings_[surface]);
    if (boundary != Patches::no_boundary) add(readings_[setup_.surface_count() + boundary]);
  };
  for (std::size_t n = 0; const SolidBody& body : plan_.bodies) {
    double volume = 0;
    for (const auto& [node, share] : body.volumes) volume += share;
    const std::vector<double> within = places_[n++].times(temperatures_);
    if (within.empty()) continue;
    const double mean = weighted(body.volumes, temperatures_) / volume;
    for_owners(body.surface, body.boundary, [&](Reading& reading) {
      reading.volume += volume;
      reading.mean_temperature += volume / reading.volume * (mean - reading.mean_temperature);
      reading.max_temperature = std::max(reading.max_temperature, std::ranges::max(within));
    });
  }
  for (std::size_t i = 0; i < surface_.size(); ++i) {
    const auto [surface, boundary, role] = levels_.front().patches()[plan_.elements[i].patch];
    for_owners(surface, boundary, [&](Reading& reading) { reading.radiation += radiation_[i]; });
    if (setup_.conductor_at(surface) != nullptr && !plan_.elements[i].nodes.empty())
      readings_[surface].max_temperature = std::max(readings_[surface].max_temperature, surface_[i]);
  }
  return readings_;
}

double Solids::temperature(const Weights& weights, bool of_means) const {
  return weighted(weights, of_means && averaged_time_ > 0 ? mean_temperatures_ : temperatures_);
}

std::optional<double> Solids::surface_temperature(const Hit& hit, bool of_means) const {
  const int patch = levels_.front().patches().patch_at(hit);
  const int surfel = plan_.surfels.value().find(hit.point, hit.normal, patch);
  if (surfel < 0) return std::nullopt;
  const WallElement& element = plan_.elements[plan_.element_of[surfel]];
  if (element.patch != patch || element.nodes.empty()) return std::nullopt;
  return temperature(element.nodes, of_means);
}

RadiantScene Solids::radiant_scene() const {
  radiate();
  const bool has_means = averaged_time_ > 0;
  RadiantScene scene{setup_,
                     levels_,
                     plan_.surfels.value(),
                     plan_.tracer.value(),
                     {},
                     has_means ? mean_irradiance_ : irradiance_};
  for (const int element : plan_.element_of)
    scene.radiosities.push_back(
        (has_means ? mean_radiosities_ : radiosities_)[plan_.elements[element].panel]);
  return scene;
}

}  // namespace lbm
