#pragma once

#include "io/disk.hpp"
#include "solver/setup.hpp"

namespace lbm {

/// What a run tells its user: on the screen, unless it is quiet, and in log.txt. The first rank speaks for
/// all.
class Log {
 public:
  Log(GrowingFile file, bool quiet, const Ranks& ranks);
  Log(const Log&) = delete;
  Log& operator=(const Log&) = delete;
  ~Log();

  void note(const std::string& line);
  /// Shown even when quiet.
  void warn(const std::string& line);
  void tell(const Remarks& remarks);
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
  bool speaks_;
  bool quiet_;
  bool shows_status_ = false;
  std::vector<std::string> warnings_;
};

}  // namespace lbm
