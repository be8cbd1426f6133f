#pragma once

#include "kernels/base/clock.hpp"

namespace lbm {

/// Where a value that the case gives stands in the table of them.
struct TimeTableEntry {
  enum class Kind : std::uint8_t {
    steady,
    /// It is the same at all sites, and has its mean over each of a level's steps in the window.
    per_step,
    /// It is linear in time between two knots, each with a value for each site. A header comes first.
    between_knots
  };
  enum Header : int { earlier_knot, first_step, per_length, header_size };

  Kind kind = Kind::steady;
  /// Whether it is wanted at the start of a step, as a boundary's is, and not in the middle.
  bool is_at_start = false;
  Index first = 0;
  /// One if all sites share a value; and the site from which a reader counts.
  Index site_count = 1, first_site = 0;
};

/// The table as one level reads it.
struct TimeTableView {
  /// In steps of the coarsest level. Windows follow one another from the start of the clock's leg.
  static constexpr int window = 48;

  const float* table = nullptr;
  int level = 0;

  /// The mean over some steps from `step` on.
  LBM_INLINE float at(const TimeTableEntry& entry, Index site, const Clock& clock, Index step,
                      int steps = 1) const {
    const float* values = table + entry.first;
    site = entry.site_count == 1 ? 0 : entry.first_site + site;
    if (entry.kind == TimeTableEntry::Kind::steady) return values[site];
    const auto place =
        static_cast<int>((step > clock.leg_step ? step - clock.leg_step : 0) % (Index{window} << level));
    if (entry.kind == TimeTableEntry::Kind::per_step) {
      float sum = 0;
      for (int n = 0; n < steps; ++n) sum += values[place + n];
      return sum / static_cast<float>(steps);
    }
    const float middle =
        static_cast<float>(place) + (entry.is_at_start ? 0 : 0.5F * static_cast<float>(steps));
    const float share = (middle / static_cast<float>(1 << level) - values[TimeTableEntry::first_step]) *
                        values[TimeTableEntry::per_length];
    const auto knot = static_cast<Index>(values[TimeTableEntry::earlier_knot]);
    values += TimeTableEntry::header_size + site;
    const float earlier = values[knot * entry.site_count];
    return fma(share, values[(1 - knot) * entry.site_count] - earlier, earlier);
  }
};

}  // namespace lbm
