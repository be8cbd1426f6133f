#pragma once

#include <map>

#include "solver/ranks/ghost_exchange.hpp"
#include "solver/scalars/transport.hpp"
#include "solver/step_timer.hpp"
#include "solver/zones/zone_forces.hpp"

namespace lbm {

/// The rows whose step needs no rim of ghosts, and so can run while those are under way.
Rows inner_rows(const Block& block);

/// Advances a flow whose memory is another's. Its functions that act are collective.
class Stepper {
 public:
  struct Parts {
    std::array<Field, 2> fields;
    Medium medium;
    /// With the cells of the inner rows first.
    Boundary boundary;
    Index inner_boundary_cells;
    AdvanceClock advance;
    std::vector<UpdateDrives> updates;
    /// Null where there is nothing for them to do.
    ZoneForces* zones;
    Transport* transport;
  };

  Stepper(Device& device, const Launchpad& launchpad, const Block& block, const Parts& parts);
  Stepper(const Stepper&) = delete;
  Stepper& operator=(const Stepper&) = delete;
  ~Stepper() = default;

  /// The field that holds the state. Its ghosts are out of date until `fill_ghosts`.
  const Field& field() const { return parts_.fields[current_]; }
  const Field& spare_field() const { return parts_.fields[1 - current_]; }
  void swap_fields() { current_ = 1 - current_; }

  /// Returns before a GPU has finished.
  void advance(Index from_step, Index steps);
  void fill_ghosts();
  void update_drives();

  const StepTimer& timer() const { return timer_; }
  /// Null on one rank.
  const GhostExchange* exchange() const { return ghosts_.get(); }

 private:
  struct Zone {
    const char* name;
    std::vector<Rows> rows;
    Boundary boundary;
  };

  /// A sweep that applies the boundary's corrections itself gathers into the rows that it is given. The other
  /// kind pushes out of them, and is corrected afterwards.
  bool sweep_gathers() const { return launchpad_.kernels.correction_bytes > 0; }

  void count_steps(int steps);
  void replay(int steps);
  void launch_step();
  void launch_sources();
  void unpack(Halo::Kind kind);
  void launch_with_exchange();
  void launch_zone(const Zone& zone);
  void launch_links(const Boundary& boundary);

  Device& device_;
  const Launchpad& launchpad_;
  Ranks ranks_;
  Parts parts_;
  Zone inner_, outer_;
  std::unique_ptr<GhostExchange> ghosts_;
  GhostExchange::Mover read_records_, write_records_;
  SharedSums outlet_sums_, leak_sums_;
  StepTimer timer_;
  /// On one rank: some steps, by the field and the phase that they start from and by their number.
  std::map<Triple<int>, std::function<void()>> replays_;
  /// The steps since the scalars last moved.
  int phase_ = 0;
  int current_ = 0;
};

}  // namespace lbm
