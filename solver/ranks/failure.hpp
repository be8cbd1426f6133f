// An error as a value, which can travel between ranks and threads.
#pragma once

#include <string>

namespace lbm {

struct Failure {
  /// The types of errors.hpp. The numbers are the program's exit codes.
  enum class Kind : int { internal = 1, input = 2, resources = 3, divergence = 4 };

  Kind kind;
  std::string message;

  /// Of the exception that is being handled.
  static Failure current();
  [[noreturn]] void raise() const;
  /// To the standard error stream.
  void print() const;
};

}  // namespace lbm
