#pragma once

#include <chrono>

namespace lbm {

class Stopwatch {
 public:
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Million lattice updates per second.
inline double mlups(double cells, double steps, double seconds) {
  return steps > 0 ? cells * steps / seconds / 1e6 : 0;
}

}  // namespace lbm
