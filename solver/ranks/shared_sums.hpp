#pragma once

#include "solver/device/buffer.hpp"
#include "solver/device/launchpad.hpp"
#include "solver/ranks/messages.hpp"

namespace lbm {

/// Adds up ExactSums that lie on the ranks' devices, in stages between which those can work. On one rank it
/// does nothing.
class SharedSums {
 public:
  SharedSums(Device& device, const Launchpad& launchpad, const Ranks& ranks, void* sums, Index bytes)
      : device_(device),
        launchpad_(launchpad),
        sums_(sums),
        bytes_(ranks.count() > 1 ? bytes : 0),
        on_host_(device.allocate_staging(bytes_)),
        messages_(ranks) {}

  bool is_needed() const { return bytes_ > 0; }

  void pack() const {
    if (is_needed()) launchpad_.launch(CopyWords{on_host_.get(), sums_, bytes_});
  }
  /// The device must have done `pack`.
  void post() {
    if (is_needed()) messages_.add_up(on_host_.get(), bytes_);
  }
  void wait_and_unpack() {
    messages_.wait();
    if (is_needed()) launchpad_.launch(CopyWords{sums_, on_host_.get(), bytes_});
  }

  /// All of the above.
  void add_up() {
    if (!is_needed()) return;
    pack();
    device_.wait();
    post();
    wait_and_unpack();
  }

 private:
  Device& device_;
  const Launchpad& launchpad_;
  void* sums_;
  Index bytes_;
  Memory on_host_;
  Messages messages_;
};

}  // namespace lbm
