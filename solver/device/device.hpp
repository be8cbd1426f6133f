#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "kernels/machine_table.hpp"

namespace lbm {

/// Owns a stretch of memory, and frees it in the way that it was allocated.
using Memory = std::unique_ptr<void, void (*)(void*)>;

/// A GPU or the CPU's cores. Work is done in the order in which it is handed in.
class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  virtual bool is_gpu() const = 0;
  virtual std::string description() const = 0;
  virtual Index free_bytes() const = 0;

  /// Filled with zeros. Throws a ResourceError if there is no room.
  virtual Memory allocate(Index bytes) = 0;
  /// Host memory that copies to and from the device at full speed.
  virtual Memory allocate_staging(Index bytes) = 0;
  /// Between any two of host and device; done on return.
  virtual void copy(void* to, const void* from, Index bytes) = 0;
  virtual void clear(void* memory, Index bytes) = 0;

  virtual const KernelsByStorage& kernels() const = 0;
  virtual Queue queue() const = 0;
  /// A function that does what `launches` does, at the least cost for each launch.
  virtual std::function<void()> record(const std::function<void()>& launches) = 0;
  /// Returns when all work handed in is done, and throws if any of it failed.
  virtual void wait() = 0;
};

/// The instruction sets that are compiled in and that this processor has, the widest last.
std::vector<std::string> cpu_instruction_sets();

/// By default with the widest instruction set.
std::unique_ptr<Device> open_cpu(const std::optional<std::string>& instruction_set = {});

/// Throws a ResourceError that says why, if there is no usable GPU.
std::unique_ptr<Device> open_gpu();

}  // namespace lbm
