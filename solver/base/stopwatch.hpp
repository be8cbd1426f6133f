#pragma once

#include <chrono>

namespace lbm {

class Stopwatch {
 public:
  double seconds() const { return Stopwatch().seconds_after(*this); }
  /// How much later this one was started.
  double seconds_after(const Stopwatch& earlier) const {
    return std::chrono::duration<double>(start_ - earlier.start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Million lattice updates per second.
inline double mlups(double cells, double steps, double seconds) {
  return steps > 0 ? cells * steps / seconds / 1e6 : 0;
}

}  // namespace lbm
