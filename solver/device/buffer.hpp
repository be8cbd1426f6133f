#pragma once

#include <span>
#include <vector>

#include "solver/device/device.hpp"

namespace lbm {

/// An array on a device, which must outlive it.
template <class T>
class Buffer {
 public:
  /// Filled with zero bytes.
  Buffer(Device& device, Index count) : device_(&device), count_(count), memory_(device.allocate(bytes())) {}

  Buffer(Device& device, std::span<const T> values) : Buffer(device, std::ssize(values)) { upload(values); }

  T* data() const { return static_cast<T*>(memory_.get()); }
  Index count() const { return count_; }
  Index bytes() const { return count_ * Index{sizeof(T)}; }
  void clear() const { device_->clear(data(), bytes()); }

  void upload(std::span<const T> values) const { device_->copy(data(), values.data(), bytes()); }

  std::vector<T> download() const {
    std::vector<T> values(count_);
    device_->copy(values.data(), data(), bytes());
    return values;
  }

 private:
  Device* device_;
  Index count_;
  Memory memory_;
};

}  // namespace lbm
