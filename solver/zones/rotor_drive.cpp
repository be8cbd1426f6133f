#include "solver/zones/rotor_drive.hpp"

namespace lbm {
namespace {

std::string rotor_key(const std::string& name) { return "rotor " + name; }

StateMembers<RotorState> rotor_members() {
  return {{{"angle", &RotorState::angle},
           {"cosine", &RotorState::cosine},
           {"sine", &RotorState::sine},
           {"speed", &RotorState::speed},
           {"thrust", &RotorState::thrust},
           {"torque", &RotorState::torque}}};
}

/// Each is a list, with a number for each of the rotor's elements.
StateMembers<ElementState> element_members() {
  return {{{"element_thrust", &ElementState::thrust},
           {"element_pull", &ElementState::pull},
           {"per_weight", &ElementState::per_weight},
           {"even_circulation", &ElementState::even_circulation},
           {"odd_circulation", &ElementState::odd_circulation}}};
}

}  // namespace

RotorDrive::RotorDrive(const LevelParts& level, const RotorList& list)
    : level_(level),
      list_(list),
      models_(level.device, list.models),
      elements_(level.device, list.elements),
      polars_(level.device, list.polars),
      states_(level.device, std::vector<RotorState>(list.models.size())),
      loads_(level.device, elements_.count()),
      sums_(level.device, elements_.count()),
      shared_sums_(level.device, level.launchpad, level.block.ranks, sums_.data(), sums_.bytes()) {}

void RotorDrive::control() {
  level_.launchpad.launch(
      TurnRotors{level_.clock, level_.time_table, rotors(), static_cast<int>(models_.count())});
  level_.launchpad.launch(LoadBlades{level_.clock, rotors(), elements_.data(),
                                     static_cast<int>(elements_.count()), polars_.data(), sums_.data()});
}

void RotorDrive::advance() {
  const float width = std::ranges::max(list_.models, {}, &RotorModel::width).width;
  level_.launchpad.launch(SampleBlades{level_.fields.flow(), level_.medium, level_.clock, rotors(),
                                       elements_.data(), static_cast<int>(elements_.count()),
                                       2 * static_cast<int>(std::ceil(RotorModel::reach * width)),
                                       level_.block.own_in_whole(), level_.block.origin, sums_.data()});
}

std::vector<RotorDrive::Duty> RotorDrive::measure() const {
  std::vector<Duty> duties;
  for (const RotorState& state : states_.download())
    duties.push_back({list_.zones[duties.size()], state.thrust, state.torque, state.speed});
  for (std::size_t n = 0; const ElementState& load : loads_.download()) {
    const BladeElement& element = list_.elements[n++];
    duties[element.rotor].thrust += load.thrust;
    duties[element.rotor].torque += load.pull * list_.models[element.rotor].radius_of(element.place);
  }
  return duties;
}

void RotorDrive::rescale(double ratio) {
  const double square = ratio * ratio;
  std::vector<RotorState> states = states_.download();
  for (RotorState& s : states)
    s = {s.angle, s.cosine, s.sine, ratio * s.speed, square * s.thrust, square * s.torque};
  states_.upload(states);
  std::vector<ElementState> loads = loads_.download();
  for (ElementState& e : loads)
    e = {square * e.thrust, square * e.pull, e.per_weight, ratio * e.even_circulation,
         ratio * e.odd_circulation};
  loads_.upload(loads);
  sums_.clear();
}

void RotorDrive::save(StateValues& values) const {
  for (std::size_t n = 0; const RotorState& state : states_.download())
    values[rotor_key(list_.names[n++])] = rotor_members().save(state);
  const std::vector<ElementState> loads = loads_.download();
  for (const auto& [name, member] : element_members().by_name) {
    for (std::size_t n = 0; n < loads.size(); ++n)
      values[rotor_key(list_.names[list_.elements[n].rotor])][name].push_back(loads[n].*member);
  }
}

void RotorDrive::restore(const StateValues& values) {
  std::vector<RotorState> states(states_.count());
  for (std::size_t n = 0; n < states.size(); ++n)
    rotor_members().restore(values.at(rotor_key(list_.names[n])), states[n]);
  states_.upload(states);
  std::vector<ElementState> loads(loads_.count());
  for (const auto& [name, member] : element_members().by_name) {
    for (std::size_t n = 0; n < loads.size(); ++n) {
      const int rotor = list_.elements[n].rotor;
      loads[n].*member =
          values.at(rotor_key(list_.names[rotor])).at(name).at(n - list_.models[rotor].first_element);
    }
  }
  loads_.upload(loads);
  sums_.clear();
}

}  // namespace lbm
