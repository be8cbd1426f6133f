#pragma once

#include "solver/grid/process.hpp"
#include "solver/zones/zone_list.hpp"

namespace lbm {

/// Fans, rotors and porous media on a device. They act through the medium's acceleration.
class ZoneForces final : public Process {
 public:
  ZoneForces(const LevelParts& level, const ZoneList& list, const Rotors& rotors);

  void start() override { advance(); }
  void resume() override { advance(); }

  /// Sets the fans' rises from their flows in the last step.
  void control() override;
  /// Sets the forces, and sums the fans' flows.
  void advance() override { push(fan_sums_.data(), fan_sums_.count()); }
  int period() const override { return 1; }
  SharedSums* shared_sums() override { return &shared_sums_; }

  bool sets_forces() const override { return true; }
  void refresh() const override { push(nullptr, 0); }

  void rescale(double ratio) override;
  void save(StateValues& values) const override;
  void restore(const StateValues& values) override;

  struct Passing {
    /// Its place among the setup's zones.
    int zone;
    double flow, pressure_change;
  };
  /// Collective. In the order of the models.
  std::vector<Passing> measure() const;

 private:
  void push(ZoneSums* sums, Index summed) const;

  LevelParts level_;
  Rotors rotors_;
  std::vector<int> zones_;
  std::vector<std::string> names_;
  Buffer<ZoneModel> models_;
  Buffer<CurvePoint> points_;
  Buffer<Index> offsets_, starts_;
  Buffer<ZoneShare> shares_;
  Buffer<FanState> fans_;
  Buffer<ZoneSums> fan_sums_, all_sums_;
  SharedSums shared_sums_;
};

}  // namespace lbm
