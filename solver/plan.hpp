#pragma once

#include <utility>

#include "solver/flow.hpp"
#include "solver/time_step.hpp"

namespace lbm {

/// A setup as the grid sees it, with its time step: all that can be known before the flow takes its memory.
/// Making one is collective.
class Plan {
 public:
  /// Throws a SetupError for a setup that cannot run. The device must outlive the plan.
  Plan(Setup&& setup, Device& device, const Ranks& ranks, Storage storage);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;
  ~Plan() = default;

  const Setup& setup() const { return setup_; }
  const Remarks& remarks() const { return remarks_; }
  const Voxels& voxels() const { return voxels_; }
  const Block& block() const { return voxels_.block; }
  const Ranks& ranks() const { return block().ranks; }
  double cell_count() const { return setup_.domain.cell_count(); }
  double air_volume() const { return static_cast<double>(voxels_.air_cells) * units_.volume(); }
  const Expectations& expected() const { return expected_; }
  const Schedule& schedule() const { return schedule_; }
  const Units& units() const { return units_; }
  Device& device() const { return device_; }
  Storage storage() const { return storage_; }
  const std::vector<std::string>& outlet_names() const { return outlet_names_; }
  /// Without their points.
  const std::vector<Agent>& agents() const { return agents_; }
  /// What the block's boundaries and zones take on the device.
  Index list_bytes() const { return list_bytes_; }

 protected:
  /// These may be called once.
  Flow::Lists take_lists() { return *std::exchange(lists_, std::nullopt); }
  /// The initial state is dropped after this, as it may hold another run's flow.
  void put_initial_state(Flow& flow);

 private:
  Flow::Lists list_forcing(LinkList links, Forcing forcing);

  Setup setup_;
  Device& device_;
  Storage storage_;
  Remarks remarks_;
  Voxels voxels_;
  Expectations expected_;
  Schedule schedule_{};
  Units units_;
  std::vector<Vec3> outlet_centres_;
  std::vector<std::string> outlet_names_;
  std::vector<Agent> agents_;
  std::optional<Flow::Lists> lists_;
  Index list_bytes_ = 0;
};

}  // namespace lbm
