// The functions of Flow that keep and read its means.
#include "solver/flow.hpp"

namespace lbm {

Index Flow::sample_count() const {
  return model_.averages_after
             ? std::max<Index>(0, step_ / steps_per_sample - *model_.averages_after / steps_per_sample)
             : 0;
}

MeanField Flow::mean_field() const {
  return {means_.data(), block_.grid.box(), 1 / static_cast<double>(std::max<Index>(1, sample_count())),
          model_.frame.cosine, model_.frame.sine};
}

Index Flow::next_sample_step() const {
  return model_.averages_after ? round_up(std::max(step_, *model_.averages_after) + 1, steps_per_sample)
                               : std::numeric_limits<Index>::max();
}

void Flow::take_sample() {
  launchpad_.launch(
      Average{{stepper_->field(), model_.medium, Selection::of(block_.own)}, mean_field(), clock_.data()});
  if (transport_) transport_->average(sample_count());
}

void Flow::fill_mean_ghosts() {
  if (block_.ranks.count() == 1) return;
  const auto move = [this](bool into_means) {
    return [=, this](const Selection& cells, void* records) {
      launchpad_.launch(MoveMeans{{stepper_->field(), model_.medium, cells},
                                  mean_field(),
                                  static_cast<CellMeans::Record*>(records),
                                  into_means});
    };
  };
  GhostExchange exchange(device_, block_, sizeof(CellMeans::Record));
  block_.ranks.agree();
  exchange.fill(move(false), move(true));
  device_.wait();
}

}  // namespace lbm
