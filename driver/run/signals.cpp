#include "driver/run/signals.hpp"

#include <atomic>
#include <csignal>
#include <map>

#include <fcntl.h>
#include <unistd.h>

namespace lbm {
namespace {

// A handler can reach nothing but a global.
std::atomic<int> last_signal = 0;

void catch_signal(int number, unsigned flags) {
  struct sigaction action {};
  action.sa_handler = [](int caught) { last_signal = caught; };
  action.sa_flags = static_cast<int>(SA_RESTART | flags);
  sigaction(number, &action, nullptr);
}

void (*handler_of(int number))(int) {
  struct sigaction action {};
  sigaction(number, nullptr, &action);
  return action.sa_handler;
}

}  // namespace

void guard_standard_streams() {
  std::signal(SIGPIPE, SIG_IGN);
  // The next file to be opened would take a closed stream's number, and get its text.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);
  }
}

void catch_stop_signals() {
  for (const int number : {SIGUSR1, SIGUSR2, SIGTERM}) catch_signal(number, 0);
  // nohup has it ignored.
  if (handler_of(SIGHUP) != SIG_IGN) catch_signal(SIGHUP, 0);
  // Libraries and profilers may have a use for these.
  const auto catch_if_fatal = [](int number) {
    if (handler_of(number) == SIG_DFL) catch_signal(number, 0);
  };
  for (const int number : {SIGXCPU, SIGALRM, SIGVTALRM, SIGPROF, SIGPWR, SIGIO}) catch_if_fatal(number);
  for (int number = SIGRTMIN; number <= SIGRTMAX; ++number) catch_if_fatal(number);
  // A limit on the size of files then gives an error, as a full disk does.
  std::signal(SIGXFSZ, SIG_IGN);
}

void catch_interrupt() { catch_signal(SIGINT, SA_RESETHAND); }

int stop_signal() { return last_signal; }

std::string signal_name(int number) {
  const std::map<int, std::string> names{{SIGINT, "Ctrl-C"},   {SIGUSR1, "SIGUSR1"}, {SIGUSR2, "SIGUSR2"},
                                         {SIGTERM, "SIGTERM"}, {SIGHUP, "SIGHUP"},   {SIGXCPU, "SIGXCPU"},
                                         {SIGALRM, "SIGALRM"}, {SIGPWR, "SIGPWR"}};
  return names.contains(number) ? names.at(number) : "signal " + std::to_string(number);
}

}  // namespace lbm
