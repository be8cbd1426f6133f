// Requests from outside to stop at a checkpoint.
#pragma once

#include <string>

namespace lbm {

/// Keeps a pipe that is closed, or a standard stream that was never open, from harming a run.
void guard_standard_streams();

/// All that would end the program and are no fault of its own, but for Ctrl-C, and Ctrl-\ which stays a way
/// to kill. This must follow the start of MPI, whose plug-ins install handlers of their own.
void catch_stop_signals();

/// Ctrl-C, once; the next one kills.
void catch_interrupt();

/// The number of the last that came; zero if none has.
int stop_signal();

std::string signal_name(int number);

}  // namespace lbm
