#pragma once

#include <stdexcept>

namespace lbm {

/// The user asked for something that cannot be done. Any exception not named here is a bug in lbm.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The machine lacks the memory, the disk space or the GPU that the run needs.
class ResourceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The flow has blown up.
class DivergenceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace lbm
