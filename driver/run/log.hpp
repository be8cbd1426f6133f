#pragma once

#include "io/results/growing_result.hpp"
#include "solver/base/diagnostics.hpp"
#include "solver/ranks/ranks.hpp"

namespace lbm {

/// What a run tells its user: on the screen, unless it is quiet, and in log.txt. The first rank speaks for
/// all.
class Log {
 public:
  Log(GrowingResult file, bool quiet, const Ranks& ranks);
  Log(const Log&) = delete;
  Log& operator=(const Log&) = delete;
  ~Log();

  void note(const std::string& line);
  /// Shown even when quiet.
  void warn(const std::string& line);
  void tell(const Diagnostics& diagnostics);
  /// For the file alone.
  void record(const std::string& line);

  const std::vector<std::string>& warnings() const { return warnings_; }

  /// The columns of the terminal that shows the log; zero if none does.
  int terminal_width() const;
  /// A line on the terminal that the next one replaces.
  void show_status(const std::string& line);

 private:
  void clear_status();

  GrowingResult file_;
  bool speaks_;
  bool quiet_;
  bool shows_status_ = false;
  std::vector<std::string> warnings_;
};

}  // namespace lbm
