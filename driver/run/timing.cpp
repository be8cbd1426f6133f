#include "driver/run/timing.hpp"

#include <algorithm>

#include "solver/base/stopwatch.hpp"

namespace lbm {

double seconds_each(const Ranks& ranks, const std::function<void(Index)>& work, double round_seconds) {
  const auto time = [&](Index repeats) {
    const Stopwatch stopwatch;
    work(repeats);
    return ranks.greatest(stopwatch.seconds());
  };
  Index repeats = 2;
  while (time(repeats) < round_seconds / 1.5) repeats *= 2;
  std::array<double, 5> rounds{};
  for (double& seconds : rounds) seconds = time(repeats) / static_cast<double>(repeats);
  std::sort(rounds.begin(), rounds.end());
  return rounds[rounds.size() / 2];
}

}  // namespace lbm
