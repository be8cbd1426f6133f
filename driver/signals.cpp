#include "driver/signals.hpp"

#include <atomic>
#include <csignal>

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

}  // namespace

void catch_stop_signals() {
  for (const int number : {SIGUSR1, SIGUSR2, SIGTERM}) catch_signal(number, 0);
  // A limit on the size of files then gives an error, as a full disk does.
  std::signal(SIGXFSZ, SIG_IGN);
}

void catch_interrupt() { catch_signal(SIGINT, SA_RESETHAND); }

int stop_signal() { return last_signal; }

const char* signal_name(int number) {
  return number == SIGUSR1   ? "SIGUSR1"
         : number == SIGUSR2 ? "SIGUSR2"
         : number == SIGTERM ? "SIGTERM"
                             : "Ctrl-C";
}

}  // namespace lbm
