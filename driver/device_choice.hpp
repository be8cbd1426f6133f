#pragma once

#include "io/case/case.hpp"
#include "solver/device/device.hpp"

namespace lbm {

/// With `automatic`, a GPU if there is one; else `notes` says why not.
std::unique_ptr<Device> open_device(DeviceChoice choice, std::vector<std::string>& notes);

}  // namespace lbm
