#pragma once

#include <stdexcept>
#include <string>

#include <cuda_runtime_api.h>

#include "kernels/base/errors.hpp"

namespace lbm::cuda {

/// `action` completes "The GPU failed to ...".
inline void check(cudaError_t result, const char* action) {
  if (result == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());  // or the next launch would be blamed for it
  const std::string message =
      std::string("The GPU failed to ") + action + ": " + cudaGetErrorString(result) + ".";
  if (result == cudaErrorMemoryAllocation) {
    throw ResourceError(message + " Stop other programs that use it, or take larger cells.");
  }
  throw std::runtime_error(message);
}

}  // namespace lbm::cuda
