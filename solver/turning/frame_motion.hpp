#pragma once

#include "kernels/turning/frame.hpp"
#include "solver/base/units.hpp"
#include "solver/grid/process.hpp"

namespace lbm {

/// How a turning grid moves, in lattice units of the longest step.
struct FramePlan {
  FramePlan(const Setup& setup, const Block& block, const Units& units, TimeTable& time_table);

  /// Among the stored cells: the point of the axis from which arms count.
  Vec3 centre;
  Vec3 axis;
  TimeTableEntry speed;
  double first_speed;
};

/// Turns the frame of a grid, and gives its air the forces that follow.
class FrameMotion final : public Process {
 public:
  FrameMotion(const LevelParts& level, const FramePlan& plan);

  const Vec3& centre() const { return plan_.centre; }
  const FrameState* on_device() const { return state_.data(); }
  FrameState state() const { return state_.download().front(); }

  /// Follows a sweep. The fringes need it before the processes have their turn.
  void turn() const { launch(true); }

  void start() override;
  void resume() override;
  void advance() override { refresh(); }
  int period() const override { return 1; }
  bool sets_forces() const override { return true; }
  void refresh() const override;

  void rescale(double ratio) override;
  void save(StateValues& values) const override;
  void restore(const StateValues& values) override;

 private:
  void launch(bool advances) const;

  LevelParts level_;
  FramePlan plan_;
  Buffer<FrameState> state_;
};

}  // namespace lbm
