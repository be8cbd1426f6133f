#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "kernels/dispatch/machine_table.hpp"

namespace lbm {

/// Owns a stretch of memory, and frees it in the way that it was allocated.
using Memory = std::unique_ptr<void, void (*)(void*)>;

/// Not filled.
inline Memory host_memory(Index bytes) {
  return {::operator new(bytes), [](void* data) { ::operator delete(data); }};
}

/// What another process needs to open a stretch of a GPU's memory.
using ExportHandle = std::array<char, 64>;

/// A place in the order of a device's work.
class Marker {
 public:
  Marker() = default;
  Marker(const Marker&) = delete;
  Marker& operator=(const Marker&) = delete;
  virtual ~Marker() = default;

  /// Puts it after all that has been handed in so far.
  virtual void set() = 0;
  virtual void wait() const = 0;
  /// Both must have been reached.
  virtual double seconds_since(const Marker& earlier) const = 0;
};

/// How many ranks draw on the same memory. Each may take an equal share of it.
struct Sharing {
  int device = 1;
  int host = 1;
};

/// A GPU or the CPU's cores. Work is done in the order in which it is handed in.
class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  virtual bool is_gpu() const = 0;
  virtual std::string description() const = 0;
  /// The same for two devices of one host only if they are one and the same.
  virtual std::string identity() const = 0;
  virtual Index free_bytes() const = 0;
  const Sharing& sharing() const { return sharing_; }
  void share(const Sharing& sharing) { sharing_ = sharing; }
  /// To be called first on any further thread that calls MPI, which may work on the device from there.
  virtual void adopt_thread() const = 0;

  /// Filled with zeros. Throws a ResourceError if there is no room.
  virtual Memory allocate(Index bytes) = 0;
  /// Host memory that copies to and from the device at full speed.
  virtual Memory allocate_staging(Index bytes) = 0;
  /// Memory that other processes on this host can open, if it comes with a handle. It lasts until the process
  /// ends, as nobody knows when they have let go.
  virtual Memory allocate_exported(Index bytes, std::optional<ExportHandle>& /*handle*/) {
    return allocate(bytes);
  }
  /// Null if this device cannot reach it.
  virtual Memory open_exported(const ExportHandle& /*handle*/) { return {nullptr, nullptr}; }

  /// Between any two of host and device; done on return.
  void copy(void* to, const void* from, Index bytes) {
    copy_later(to, from, bytes);
    wait();
  }
  /// The same, done in its turn.
  virtual void copy_later(void* to, const void* from, Index bytes) = 0;
  /// The same, done at once, beside the work that has been handed in.
  virtual void copy_aside(void* to, const void* from, Index bytes) = 0;
  virtual void clear(void* memory, Index bytes) = 0;

  virtual const KernelsByStorage& kernels() const = 0;
  const Kernels& kernels_for(Storage storage) const { return kernels()[static_cast<std::size_t>(storage)]; }
  virtual Queue queue() const = 0;
  /// A function that does what `launches` does, at the least cost for each launch.
  virtual std::function<void()> record(const std::function<void()>& launches) = 0;
  /// Returns when all work handed in is done, and throws if any of it failed.
  virtual void wait() = 0;
  virtual std::unique_ptr<Marker> make_marker() = 0;

 private:
  Sharing sharing_;
};

/// By default with the widest instruction set.
std::unique_ptr<Device> open_cpu(const std::optional<std::string>& instruction_set = {});

/// Of those that the driver shows.
int gpu_count();

/// Throws a ResourceError that says why, if there is no usable GPU. A host's ranks take its GPUs in turn.
std::unique_ptr<Device> open_gpu(int place_on_host = 0);

}  // namespace lbm
