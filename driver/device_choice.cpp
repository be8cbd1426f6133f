#include "driver/device_choice.hpp"

namespace lbm {

std::unique_ptr<Device> open_device(DeviceChoice choice, std::vector<std::string>& notes) {
  if (choice == DeviceChoice::cpu) return open_cpu();
  try {
    return open_gpu();
  } catch (const ResourceError& error) {
    if (choice == DeviceChoice::gpu) {
      throw ResourceError(std::string(error.what()) + " To run here all the same, ask for the device `cpu`.");
    }
    notes.emplace_back(error.what());
    return open_cpu();
  }
}

}  // namespace lbm
