#pragma once

#include "solver/flow_parts.hpp"
#include "solver/ranks/shared_sums.hpp"
#include "solver/zones/zone_list.hpp"

namespace lbm {

/// Fans and porous media on a device. They act through the medium's acceleration.
class ZoneForces {
 public:
  ZoneForces(const FlowParts& flow, const BodyForce& body, const ZoneList& list);

  /// To follow any change of the state or of the temperature, ghosts too.
  void push(const Field& field) const { launch_push(field, nullptr, 0); }
  /// The same, once for each step: it also sums the fans' flows.
  void push_and_sum(const Field& field);
  /// The sums must have been shared by now.
  void control_fans() const;
  SharedSums& shared_sums() { return shared_sums_; }

  struct Passing {
    /// Its place among the setup's zones.
    int zone;
    double flow, pressure_change;
  };
  /// Collective. In the order of the models.
  std::vector<Passing> measure(const Field& field) const;

  std::vector<FanState> fans() const { return fans_.download(); }
  /// To be called before the first step, and followed by `push_and_sum`.
  void restore(const std::vector<FanState>& fans);
  const std::vector<int>& zones() const { return zones_; }

 private:
  void launch_push(const Field& field, ZoneSums* sums, Index summed) const;

  FlowParts flow_;
  BodyForce body_;
  std::vector<int> zones_;
  Buffer<ZoneModel> models_;
  Buffer<CurvePoint> points_;
  Buffer<Index> offsets_, starts_;
  Buffer<ZoneShare> shares_;
  Buffer<FanState> fans_;
  Buffer<ZoneSums> fan_sums_, all_sums_;
  SharedSums shared_sums_;
};

}  // namespace lbm
