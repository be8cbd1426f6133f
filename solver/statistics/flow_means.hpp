#pragma once

#include "solver/grid/process.hpp"

namespace lbm {

/// Keeps each cell's means and rms of velocity and pressure.
class FlowMeans final : public Process {
 public:
  /// Of its field, and of that one's halo, dataset and form.
  static constexpr const char* name = "means";

  static void add_fields(FieldList& fields) {
    fields.add({name, CellMeans::word_count, name, name, name, true});
  }

  /// The rms of the velocity is kept in the axes of the frame's map.
  FlowMeans(const LevelParts& level, const Frame& frame) : level_(level), frame_(frame) {}

  void sample(Index step) override {
    // A finer level takes an even number of steps between two samples. So every other one is of the step
    // before, and ripples that change sign at each step cancel here too.
    const bool looks_back = level_.block.lattice.level > 0 && level_.schedule.samples_by(step) % 2 == 0;
    level_.launchpad.launch(Average{looks_back ? level_.fields.next_flow() : level_.fields.flow(),
                                    level_.medium, field(step), level_.clock});
  }

  MeanField field(Index step) const {
    const double weight = level_.schedule.sample_weight_by(step);
    return {level_.fields.array<std::uint32_t>(name),
            level_.fields.stride(),
            weight > 0 ? 1 / weight : 1,
            level_.schedule.stretch(),
            frame_.cosine,
            frame_.sine};
  }

 private:
  LevelParts level_;
  Frame frame_;
};

}  // namespace lbm
