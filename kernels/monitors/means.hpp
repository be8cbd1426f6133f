// What each cell keeps of its past, in 60 bytes.
#pragma once

#include "kernels/base/vectors.hpp"
#include "kernels/flow/sample.hpp"

namespace lbm {

/// Over the samples so far. `rms` is about the mean.
struct Statistics {
  Sample mean, rms;
  double mean_speed, rms_speed;
  double lowest_pressure, highest_pressure;
};

/// In the units of a step that is `ratio` times as long.
LBM_INLINE Sample scaled(const Sample& sample, double ratio) {
  const Triple<double>& u = sample.velocity;
  return {ratio * ratio * sample.pressure, {ratio * u[0], ratio * u[1], ratio * u[2]}};
}

/// Running means and sums of squared deviations, by Welford's method. A million samples would drown in a
/// float, so each is a double cut to 48 or 44 bits: its upper word, and a share of two further pairs of
/// words.
class CellMeans {
 public:
  static constexpr int word_count = 15;
  using Record = std::array<std::uint32_t, word_count>;

  LBM_INLINE explicit CellMeans(const Record& words)
      : lowest_(same_bits<float>(words[13])), highest_(same_bits<float>(words[14])) {
    LBM_UNROLL
    for (int n = 0; n < value_count; ++n) {
      const std::uint64_t pair = std::uint64_t{words[pair_of(n) + 1]} << 32U | words[pair_of(n)];
      const std::uint64_t tail = pair >> shift_of(n) & ((1U << tail_bits(n)) - 1);
      values_[n] = same_bits<double>(std::uint64_t{words[n]} << 32U | tail << (32 - tail_bits(n)));
    }
  }

  LBM_INLINE Record record() const {
    Record words{};
    LBM_UNROLL
    for (int n = 0; n < value_count; ++n) {
      const std::uint64_t rounded = same_bits<std::uint64_t>(values_[n]) + (1U << (31 - tail_bits(n)));
      words[n] = static_cast<std::uint32_t>(rounded >> 32U);
      const std::uint64_t tail = std::uint64_t{static_cast<std::uint32_t>(rounded) >> (32 - tail_bits(n))}
                                 << shift_of(n);
      words[pair_of(n)] |= static_cast<std::uint32_t>(tail);
      words[pair_of(n) + 1] |= static_cast<std::uint32_t>(tail >> 32U);
    }
    words[13] = same_bits<std::uint32_t>(lowest_);
    words[14] = same_bits<std::uint32_t>(highest_);
    return words;
  }

  /// `share` is the sample's weight over that of all, this one included.
  LBM_INLINE void add(const Sample& sample, double weight, double share) {
    const Triple<double>& u = sample.velocity;
    const std::array<double, 5> now{u[0], u[1], u[2], sample.pressure,
                                    ::sqrt(u[0] * u[0] + u[1] * u[1] + u[2] * u[2])};
    LBM_UNROLL
    for (int n = 0; n < 5; ++n) {
      const double deviation = now[n] - values_[n];
      values_[n] += share * deviation;
      if (n != speed) values_[squares + n] += weight * (1 - share) * deviation * deviation;
    }
    const auto pressure = static_cast<float>(sample.pressure);
    const bool is_first = share > 1 - 1e-12;
    lowest_ = is_first ? pressure : lesser(lowest_, pressure);
    highest_ = is_first ? pressure : greater(highest_, pressure);
  }

  /// `share` is one over the weight of all samples.
  LBM_INLINE Statistics statistics(double share) const {
    const auto rms = [&](int n) { return ::sqrt(share * values_[squares + n]); };
    double speed_variance = -values_[speed] * values_[speed];
    LBM_UNROLL
    for (int axis = 0; axis < 3; ++axis)
      speed_variance += values_[axis] * values_[axis] + share * values_[squares + axis];
    return {{values_[3], {values_[0], values_[1], values_[2]}},
            {rms(3), {rms(0), rms(1), rms(2)}},
            values_[speed],
            ::sqrt(greater(speed_variance, 0.0)),
            lowest_,
            highest_};
  }

 private:
  /// The values are velocity, pressure and speed, and then the squares of the first four.
  static constexpr int value_count = 9;
  static constexpr int speed = 4;
  static constexpr int squares = 5;

  LBM_INLINE static constexpr int tail_bits(int n) { return n < speed ? 16 : 12; }
  LBM_INLINE static constexpr int pair_of(int n) { return n < speed ? 9 : 11; }
  LBM_INLINE static constexpr int shift_of(int n) { return tail_bits(n) * (n < speed ? n : n - speed); }

  std::array<double, value_count> values_;
  float lowest_, highest_;
};

/// Word by word, for each cell that a block stores, in the units of the longest step. A sample's weight is
/// the stretch of its step.
struct MeanField {
  std::uint32_t* words = nullptr;
  Index stride = 0;
  /// One over the weight of all samples.
  double share = 0;
  double stretch = 1;
  /// Of the angle from the axes in which velocities are kept to the grid's. An rms cannot be turned
  /// afterwards.
  double cosine = 1, sine = 0;

  LBM_INLINE Sample turned(Sample sample, double sign) const {
    sample.velocity = turned_about_z(sample.velocity, cosine, sign * sine);
    return sample;
  }

  LBM_INLINE CellMeans::Record record(Index offset) const {
    CellMeans::Record record;
    LBM_UNROLL
    for (int n = 0; n < CellMeans::word_count; ++n) record[n] = words[n * stride + offset];
    return record;
  }

  LBM_INLINE void restore(Index offset, CellMeans::Record record) const {
    std::uint32_t* const first = words + offset;
    LBM_UNROLL
    for (int n = 0; n < CellMeans::word_count; ++n) first[n * stride] = record[n];
  }

  /// In the units of the present step, with the mean in the grid's axes.
  LBM_INLINE Statistics statistics(Index offset) const {
    const Statistics kept = CellMeans(record(offset)).statistics(share);
    const double squared = stretch * stretch;
    return {scaled(turned(kept.mean, -1), stretch),
            scaled(kept.rms, stretch),
            stretch * kept.mean_speed,
            stretch * kept.rms_speed,
            squared * kept.lowest_pressure,
            squared * kept.highest_pressure};
  }
};

}  // namespace lbm
