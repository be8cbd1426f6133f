#pragma once

#include <exception>
#include <vector>

#include "kernels/base/number.hpp"

namespace lbm {

/// Calls `body(i)` for each i below `count`, on all of the host's threads. Of the calls that throw, the one
/// with the lowest i is rethrown, so that the message does not depend on the threads.
template <class Body>
void parallel_for(Index count, const Body& body) {
  std::exception_ptr error;
  Index failed = count;
#pragma omp parallel for schedule(guided) if (count > 1)
  for (Index i = 0; i < count; ++i) {
    try {
      body(i);
    } catch (...) {
#pragma omp critical
      if (i < failed) {
        failed = i;
        error = std::current_exception();
      }
    }
  }
  if (error) std::rethrow_exception(error);
}

/// What such calls have found, in their order.
template <class T>
std::vector<T> joined(const std::vector<std::vector<T>>& pieces) {
  std::size_t size = 0;
  for (const std::vector<T>& piece : pieces) size += piece.size();
  std::vector<T> all;
  all.reserve(size);
  for (const std::vector<T>& piece : pieces) all.insert(all.end(), piece.begin(), piece.end());
  return all;
}

/// The same for calls `body(i, found)`, of which there may be one for each cell.
template <class T, class Body>
std::vector<T> parallel_collect(Index count, const Body& body) {
  constexpr Index batch = 256;
  std::vector<std::vector<T>> pieces(ceil_div(count, batch));
  parallel_for(std::ssize(pieces), [&](Index job) {
    for (Index i = job * batch; i < lesser(count, (job + 1) * batch); ++i) body(i, pieces[job]);
  });
  return joined(pieces);
}

}  // namespace lbm
