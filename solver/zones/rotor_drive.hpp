#pragma once

#include "solver/grid/process.hpp"
#include "solver/zones/rotor_list.hpp"

namespace lbm {

/// Turns a level's rotors, and finds their loads. ZoneForces puts those on the air, and comes before this.
class RotorDrive final : public Process {
 public:
  RotorDrive(const LevelParts& level, const RotorList& list);

  Rotors rotors() const { return {models_.data(), states_.data(), loads_.data()}; }

  void start() override { advance(); }
  void resume() override { advance(); }

  /// Sets the angles and the loads, from the air in the last step.
  void control() override;
  /// Sums the air round the blades.
  void advance() override;
  int period() const override { return 1; }
  SharedSums* shared_sums() override { return &shared_sums_; }
  bool sets_forces() const override { return true; }

  void rescale(double ratio) override;
  void save(StateValues& values) const override;
  void restore(const StateValues& values) override;

  /// On the air, along the axis.
  struct Duty {
    /// Its place among the setup's zones.
    int zone;
    double thrust, torque, speed;
  };
  std::vector<Duty> measure() const;

 private:
  LevelParts level_;
  RotorList list_;
  Buffer<RotorModel> models_;
  Buffer<BladeElement> elements_;
  Buffer<PolarPoint> polars_;
  Buffer<RotorState> states_;
  Buffer<ElementState> loads_;
  Buffer<ElementSums> sums_;
  SharedSums shared_sums_;
};

}  // namespace lbm
