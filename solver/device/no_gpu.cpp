// Takes the place of gpu_device.cpp in a build without the CUDA Toolkit.
#include "kernels/base/errors.hpp"
#include "solver/device/device.hpp"

namespace lbm {

int gpu_count() { return 0; }

std::unique_ptr<Device> open_gpu(int /*place_on_host*/) {
  throw ResourceError("No usable GPU: this lbm was built without the CUDA Toolkit.");
}

}  // namespace lbm
