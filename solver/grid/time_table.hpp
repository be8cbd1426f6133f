#pragma once

#include "kernels/base/time_table.hpp"
#include "solver/device/buffer.hpp"
#include "solver/setup/schedule.hpp"
#include "solver/setup/signal.hpp"

namespace lbm {

/// Keeps a device supplied with all values that a case gives in time, integrated over the steps. What it
/// holds at a step depends on that step and the schedule alone. Its functions that are not const are
/// collective, and all entries come before the first `prepare`.
class TimeTable {
 public:
  /// Values that vary from site to site and in time.
  struct Knots {
    Index site_count;
    /// Collective.
    std::function<std::vector<float>(double time)> at;
    /// While this is straight, knots are `longest` of the coarsest level's steps apart. They come closer as
    /// it bends, and over `shortest` steps the values are their means.
    Signal indicator;
    int longest, shortest;
  };

  /// A profile, and what turns it into lattice units: `zero` is taken off before the factor is applied.
  struct Given {
    const Profile& profile;
    std::string key;
    std::span<const Vec3> points;
    double factor = 1, zero = 0;
  };

  /// The device and the schedule must outlive this. A formula need not hold past `horizon`.
  TimeTable(Device& device, const Schedule& schedule, Ranks ranks, double horizon)
      : device_(device),
        schedule_(schedule),
        ranks_(std::move(ranks)),
        horizon_(horizon),
        table_(device, 0) {}

  double horizon() const { return horizon_; }
  Index bytes() const { return size_ * Index{sizeof(float)}; }

  /// For the scalars and zones of a level.
  TimeTableEntry add(const Given& given, int level);
  TimeTableEntry add(Signal signal, int level, bool is_at_start);
  TimeTableEntry add(Knots knots, bool is_at_start);

  /// Makes ready for the steps from this one up to `ready_until`. Returns whether that has changed anything.
  bool prepare(Index step);
  Index ready_until() const { return ready_until_; }
  /// To follow a jump in time, or a new leg.
  void forget();

  TimeTableView view(int level) const { return {table_.data(), level}; }

 private:
  struct Entry {
    TimeTableEntry place;
    /// One of these, by its kind.
    std::vector<float> steady;
    Signal signal;
    Knots knots;
    int level = 0;
    /// The step up to which the table holds it. If it has a knot there, that is the later one.
    Index ready_until = -1;
    std::optional<int> later_knot;
  };

  TimeTableEntry add(Entry entry, Index size);
  void upload(const std::vector<float>& values, Index first) const;
  void fill_steps(Entry& entry, Index window) const;
  void fill_knots(Entry& entry, Index window, Index step) const;
  /// The steps between two knots round `step`, and whether the values are straight there.
  std::tuple<Index, Index, bool> find_span(const Knots& knots, Index window, Index step) const;

  Device& device_;
  const Schedule& schedule_;
  Ranks ranks_;
  double horizon_;
  std::vector<Entry> entries_;
  Index size_ = 0;
  Buffer<float> table_;
  Index ready_until_ = -1;
};

}  // namespace lbm
