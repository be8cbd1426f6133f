#pragma once

#include "solver/setup/setup.hpp"

namespace lbm {

/// A field of random eddies with von Karman's spectrum, as a sum of Fourier modes without divergence
/// (Kraichnan 1970; Shur, Spalart, Strelets and Travin 2014). It is a pure function of place and time, and
/// each component has an rms of one.
class SyntheticEddies {
 public:
  /// `size` is the integral length. No wave is shorter than the cells can carry. The field drifts with
  /// `stream`, which is along x, and changes as eddies of speed `turnover` would.
  SyntheticEddies(double size, double cell_size, const Vec3& stream, double turnover, std::uint64_t seed);

  /// The points count from a place near them.
  std::vector<Vec3> at(const std::vector<Triple<float>>& points, double time) const;

 private:
  static constexpr int mode_count = 256;
  using Column = std::array<float, mode_count>;

  struct Modes {
    /// In turns for each metre, and for each second.
    Triple<Column> waves{};
    std::array<double, mode_count> frequencies{}, phases{};
    Triple<Column> amplitudes{};
  };

  Modes modes_;
};

}  // namespace lbm
