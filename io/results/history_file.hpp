#pragma once

#include "io/results/results_folder.hpp"
#include "io/results/table.hpp"

namespace lbm {

/// history.csv, which a resumed run takes up where its checkpoint was written.
class HistoryFile {
 public:
  static constexpr const char* name = "history.csv";

  /// Keeps only the whole rows from before a step, if the folder has the file.
  static void rewind(ResultsFolder& folder, Index step);

  explicit HistoryFile(ResultsFolder& folder);

  /// Columns that only earlier or only later rows have stay empty in the others.
  void add(const Row& row);
  void sync() { file_.sync(); }

 private:
  void take_in_columns(const Row& row);

  ResultsFolder& folder_;
  GrowingResult file_;
  Row columns_;
  /// For each column of the rows that are added, its place in the file.
  std::vector<std::size_t> places_;
};

}  // namespace lbm
