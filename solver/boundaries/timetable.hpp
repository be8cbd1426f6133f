#pragma once

#include "solver/boundaries/boundary_list.hpp"
#include "solver/device/buffer.hpp"

namespace lbm {

/// Keeps a device supplied with what boundaries that vary in time will do in the coming steps. What it gives
/// for a step depends on that step's number alone.
class Timetable {
 public:
  /// Between knots, a formula in both space and time is taken to be linear.
  static constexpr Index steps_per_knot = 16;

  static Index bytes(const std::vector<VaryingDrive>& drives);

  Timetable(Device& device, std::vector<VaryingDrive> drives);

  Signals signals() const { return {drives_.empty() ? nullptr : table_.data(), width()}; }
  /// To be launched after each step, and once after `prepare` if the step has jumped.
  std::vector<UpdateDrives> tasks(CutLink* links, const Clock* clock) const;
  /// Tells the outlets where to find their densities.
  void connect(std::vector<Outlet>& outlets) const;

  /// Collective. Makes ready for some steps from this one on, and returns for how many of those wanted.
  Index prepare(Index step, Index wanted);

 private:
  struct Entry {
    VaryingDrive drive;
    Buffer<Index> links;
    Buffer<float> terms;
    /// For a drive with knots: the steps of the two that it holds, and their totals.
    std::array<Index, 2> knot_steps{-1, -1};
    std::array<double, 2> knot_totals{};
  };

  int width() const { return Signals::column_of(static_cast<int>(drives_.size())); }
  void upload_term(Entry& entry, Index slot, const VaryingDrive::Term& term);
  void fill_columns(std::size_t index, Index step, Index count, std::vector<double>& rows);

  Device& device_;
  std::vector<Entry> drives_;
  Buffer<double> table_;
  /// The steps from the first up to the last, which the table holds.
  Index first_ready_ = 0, last_ready_ = -1;
};

}  // namespace lbm
