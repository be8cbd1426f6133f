#pragma once

#include "io/results/results_folder.hpp"

namespace lbm {

/// What a run tells its user: on the screen, unless it is quiet, and in log.txt.
class Log {
 public:
  Log(GrowingFile file, bool quiet);
  Log(const Log&) = delete;
  Log& operator=(const Log&) = delete;
  ~Log();

  void note(const std::string& line);
  /// Shown even when quiet.
  void warn(const std::string& line);
  /// For the file alone.
  void record(const std::string& line);

  const std::vector<std::string>& warnings() const { return warnings_; }

  /// The columns of the terminal that shows the log; zero if none does.
  int terminal_width() const;
  /// A line on the terminal that the next one replaces.
  void show_status(const std::string& line);

 private:
  void clear_status();

  GrowingFile file_;
  bool quiet_;
  bool shows_status_ = false;
  std::vector<std::string> warnings_;
};

}  // namespace lbm
