// Requests from outside to stop at a checkpoint.
#pragma once

namespace lbm {

/// SIGUSR1, SIGUSR2 and SIGTERM. This must follow the start of MPI, whose plug-ins install handlers of their
/// own.
void catch_stop_signals();

/// Ctrl-C, once; the next one kills.
void catch_interrupt();

/// The number of the last that came; zero if none has.
int stop_signal();

const char* signal_name(int number);

}  // namespace lbm
