#pragma once

#include "io/case/case.hpp"
#include "io/results/results_folder.hpp"

namespace lbm {

/// A run's snapshots, and the index that lets ParaView open them as one series in time.
class SnapshotSeries {
 public:
  SnapshotSeries(ResultsFolder& folder, SnapshotFormat format, std::string case_text)
      : folder_(folder), format_(format), case_text_(std::move(case_text)) {}

  static std::string index_name(SnapshotFormat format);
  /// How the name of every snapshot starts.
  static constexpr const char* file_prefix = "flow/step_";

  /// A second snapshot of the same time is dropped.
  void add(const Snapshot& snapshot);

 private:
  struct Item {
    std::string name;
    double time;
  };

  std::string series_index() const;
  std::string collection_index() const;

  ResultsFolder& folder_;
  SnapshotFormat format_;
  std::string case_text_;
  std::vector<Item> items_;
};

}  // namespace lbm
