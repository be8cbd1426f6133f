#pragma once

#include <future>

#include "io/case/case.hpp"
#include "io/results/file_series.hpp"
#include "solver/monitors/snapshot.hpp"

namespace lbm {

/// A run's snapshots, and the index that lets ParaView open them as one series in time. They are written on a
/// thread of their own while the run goes on. All but `check` is collective.
class SnapshotSeries {
 public:
  SnapshotSeries(ResultsFolder& folder, Simulation& simulation, const SnapshotOutput& output,
                 std::string case_text);

  static std::string index_name(SnapshotFormat format);

  /// Waits for the last snapshot and takes the next. A second one of the same step is dropped.
  void add();
  /// Both throw what writing threw. The first does not wait for it.
  void check();
  void finish();
  /// What the slowest took to write; before the first, a cautious guess.
  double seconds_to_write() const { return seconds_to_write_; }

 private:
  std::string piece_format() const { return snapshot_.cells().empty() ? "vti" : "vtu"; }
  void write();
  void write_piece(const std::filesystem::path& file) const;
  std::string write_pieces();

  ResultsFolder& folder_;
  Simulation& simulation_;
  SnapshotOutput output_;
  std::string case_text_;
  /// For the writing thread.
  Ranks ranks_;
  Snapshot snapshot_;
  FileSeries files_;
  Index last_step_;
  std::atomic<double> seconds_to_write_;
  bool has_written_ = false;
  /// Last, as its end waits for the thread that uses all the above.
  std::future<void> writing_;
};

}  // namespace lbm
