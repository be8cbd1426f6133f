#pragma once

#include "kernels/given.hpp"
#include "solver/device/buffer.hpp"
#include "solver/setup.hpp"

namespace lbm {

/// A profile at some sites, and what turns it into lattice units.
struct GivenSource {
  Profile profile;
  std::string key;
  std::vector<Vec3> points;
  double factor = 1;
  /// Is taken off before the factor is applied.
  double zero = 0;
};

/// Keeps a device supplied with the values that a case gives for scalars and fans. What it holds at a step
/// depends on that step's number alone.
class GivenTable {
 public:
  /// A formula need not hold past `horizon`.
  GivenTable(Device& device, double time_step, double horizon)
      : device_(device), time_step_(time_step), horizon_(horizon), table_(device, 0) {}

  /// All of these come before the rest.
  Given add(GivenSource source);

  /// Makes ready for some steps from this one on, and returns for how many of those wanted.
  Index prepare(Index step, Index wanted);
  Givens givens() const { return {table_.data()}; }

 private:
  struct Entry {
    GivenSource source;
    Given place;
  };

  void upload(const Entry& entry, Index step, Index first);

  Device& device_;
  double time_step_, horizon_;
  std::vector<Entry> entries_;
  Index size_ = 0;
  Buffer<float> table_;
  /// The step of the earlier knot; negative before the first upload.
  Index knot_ = -1;
};

}  // namespace lbm
