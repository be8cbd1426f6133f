#include "solver/turning/frame_motion.hpp"

namespace lbm {
namespace {

constexpr const char* frame_key = "frame";

StateMembers<FrameState> frame_members() {
  return {{{"angle", &FrameState::angle},
           {"speed", &FrameState::speed},
           {"speed_gain", &FrameState::speed_gain}}};
}

}  // namespace

FramePlan::FramePlan(const Setup& setup, const Block& block, const Units& units, TimeTable& time_table) {
  const int part = setup.turning_frame.value().part;
  const Rotation& spin = setup.spin_of(part);
  axis = normalized(spin.axis);
  // Short arms keep their digits.
  const Vec3 nearest = spin.centre + dot(setup.domain.bounds().centre() - spin.centre, axis) * axis;
  centre = block.lattice.to_lattice(nearest) - to_vec3(block.origin);
  const std::string key = "geometry." + setup.parts[part].name + ".spin.speed";
  speed = time_table.add({spin.speed, key, {}, units.time}, block.lattice.level);
  first_speed = units.time * finite_values(spin.speed, {&nearest, 1}, key).front();
}

FrameMotion::FrameMotion(const LevelParts& level, const FramePlan& plan)
    : level_(level), plan_(plan), state_(level.device, 1) {}

void FrameMotion::launch(bool advances) const {
  level_.launchpad.launch(
      TurnFrame{level_.clock, level_.time_table, plan_.speed, plan_.axis, state_.data(), advances});
}

void FrameMotion::start() {
  const Schedule& schedule = level_.schedule;
  state_.upload(std::array{
      FrameState{.speed = smooth_ramp(0, schedule.ramp_steps) * schedule.stretch() * plan_.first_speed}});
  resume();
}

void FrameMotion::resume() {
  launch(false);
  refresh();
}

void FrameMotion::refresh() const {
  level_.launchpad.launch(ApplyFrameForces{{{level_.fields.cells()}, level_.clock},
                                           level_.fields.flow(),
                                           level_.medium,
                                           level_.body,
                                           state_.data(),
                                           to_floats(plan_.centre)});
}

void FrameMotion::rescale(double ratio) {
  const FrameState old = state();
  state_.upload(std::array{FrameState{old.angle, ratio * old.speed, ratio * ratio * old.speed_gain}});
}

void FrameMotion::save(StateValues& values) const { values[frame_key] = frame_members().save(state()); }

void FrameMotion::restore(const StateValues& values) {
  FrameState kept;
  frame_members().restore(values.at(frame_key), kept);
  state_.upload(std::array{kept});
}

}  // namespace lbm
