#include "driver/run/log.hpp"

#include <iostream>

#include <sys/ioctl.h>
#include <unistd.h>

#include "solver/ranks/launcher.hpp"

namespace lbm {
namespace {

constexpr const char* erase_line = "\r\033[K";

}  // namespace

Log::Log(GrowingResult file, bool quiet, const Ranks& ranks)
    : file_(std::move(file)), speaks_(ranks.is_first()), quiet_(quiet || !speaks_) {}

Log::~Log() { clear_status(); }

void Log::note(const std::string& line) {
  clear_status();
  if (!quiet_) std::cout << line << std::endl;
  record(line);
}

void Log::warn(const std::string& line) {
  clear_status();
  warnings_.push_back(line);
  if (speaks_) std::cerr << "Warning: " + line + "\n";
  record("Warning: " + line);
}

void Log::tell(const Diagnostics& diagnostics) {
  for (const std::string& line : diagnostics.notes) note(line);
  for (const std::string& line : diagnostics.warnings) warn(line);
}

void Log::record(const std::string& line) { file_.append_sealed(line + "\n"); }

int Log::terminal_width() const {
  // mpirun poses as a terminal, wherever its own output goes.
  if (quiet_ || has_launcher() || isatty(STDOUT_FILENO) == 0) return 0;
  winsize size{};
  constexpr int usual_width = 80;
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : usual_width;
}

void Log::show_status(const std::string& line) {
  std::cout << erase_line << line << std::flush;
  shows_status_ = true;
}

void Log::clear_status() {
  if (shows_status_) std::cout << erase_line << std::flush;
  shows_status_ = false;
}

}  // namespace lbm
