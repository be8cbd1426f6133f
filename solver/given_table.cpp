#include "solver/given_table.hpp"

#include <algorithm>
#include <cmath>

namespace lbm {

Given GivenTable::add(GivenSource source) {
  const bool per_site = source.profile.varies_in_space();
  if (!per_site) source.points = {Vec3{}};
  const Index count = std::ssize(source.points);
  const Given place{size_, per_site ? 1 : 0, source.profile.moving ? count : 0, bool{source.profile.course}};
  size_ += place.per_step ? Givens::steps_per_knot : count + place.to_later;
  entries_.push_back({std::move(source), place});
  return place;
}

void GivenTable::upload(const Entry& entry, Index step, Index first) {
  const GivenSource& source = entry.source;
  const auto evaluate = [&](double latest, bool must_hold) {
    if (!entry.place.per_step) {
      const double time = std::min(static_cast<double>(step) * time_step_, latest);
      return must_hold ? finite_values(source.profile, source.points, source.key, time)
                       : source.profile.at(source.points, time);
    }
    std::vector<double> times;
    for (int i = 0; i < Givens::steps_per_knot; ++i)
      times.push_back(std::min((static_cast<double>(step + i) + 0.5) * time_step_, latest));
    return must_hold ? finite_course(source.profile, times, source.key) : source.profile.course(times);
  };
  std::vector<double> values = evaluate(horizon_, true);
  if (static_cast<double>(step + Givens::steps_per_knot) * time_step_ > horizon_) {
    const std::vector<double> late = evaluate(Bounds::far, false);
    for (std::size_t i = 0; i < late.size(); ++i) values[i] = std::isfinite(late[i]) ? late[i] : values[i];
  }
  std::vector<float> scaled;
  for (const double value : values)
    scaled.push_back(static_cast<float>(source.factor * (value - source.zero)));
  device_.copy(table_.data() + first, scaled.data(), std::ssize(scaled) * Index{sizeof(float)});
}

Index GivenTable::prepare(Index step, Index wanted) {
  const bool is_first = knot_ < 0;
  if (is_first) table_ = Buffer<float>(device_, size_);
  const Index knot = step - step % Givens::steps_per_knot;
  bool varies = false;
  for (const Entry& entry : entries_) {
    const bool moves = entry.source.profile.varies_in_time();
    varies = varies || moves;
    if (is_first || (moves && knot != knot_)) upload(entry, knot, entry.place.first);
    if (entry.place.to_later != 0 && knot != knot_)
      upload(entry, knot + Givens::steps_per_knot, entry.place.first + entry.place.to_later);
  }
  knot_ = knot;
  return varies ? std::min(wanted, knot + Givens::steps_per_knot - step) : wanted;
}

}  // namespace lbm
