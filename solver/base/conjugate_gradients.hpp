#pragma once

#include <numeric>
#include <vector>

namespace lbm {

/// Improves `x` in A x = b, and keeps `residual` at b - A x. A and the preconditioner are symmetric and
/// positive definite, and each is a function from a vector to a vector. It ends when `is_done(r . M r)`, with
/// M the preconditioner, or after so many rounds.
template <class Matrix, class Preconditioner, class Test>
void conjugate_gradients(const Matrix& matrix, const Preconditioner& preconditioner, std::vector<double>& x,
                         std::vector<double>& residual, int most_rounds, const Test& is_done) {
  const auto inner = [](const std::vector<double>& a, const std::vector<double>& b) {
    return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
  };
  std::vector<double> direction(x.size());
  double earlier = 1;
  for (int round = 0; round < most_rounds; ++round) {
    const std::vector<double> guess = preconditioner(residual);
    const double size = inner(residual, guess);
    if (!(size > 0) || is_done(size)) return;
    const double kept = size / earlier;
    for (std::size_t i = 0; i < x.size(); ++i) direction[i] = guess[i] + kept * direction[i];
    const std::vector<double> effect = matrix(direction);
    const double step = size / inner(direction, effect);
    for (std::size_t i = 0; i < x.size(); ++i) {
      x[i] += step * direction[i];
      residual[i] -= step * effect[i];
    }
    earlier = size;
  }
}

}  // namespace lbm
