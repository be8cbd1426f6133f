#pragma once

#include "solver/flow_parts.hpp"
#include "solver/ranks/shared_sums.hpp"
#include "solver/units.hpp"
#include "solver/zones/zone_cells.hpp"

namespace lbm {

/// The host's copy of the fans and porous media, in lattice units.
struct ZoneList {
  /// For each model, its place among the setup's zones. The fans come first.
  std::vector<int> zones;
  std::vector<ZoneModel> models;
  int fan_count = 0;
  std::vector<CurvePoint> points;
  /// The cells, with where the shares of each begin, and those of the last one end.
  std::vector<Index> offsets, starts;
  std::vector<ZoneShare> shares;

  Index bytes() const {
    return 2 * std::ssize(offsets) * Index{sizeof(Index)} + std::ssize(shares) * Index{sizeof(ZoneShare)};
  }
};

ZoneList list_zones(const Setup& setup, const Block& block, const std::vector<ZoneCells>& cells,
                    const Units& units, GivenTable& givens);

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
