#pragma once

#include "kernels/dispatch/kernels.hpp"
#include "kernels/layouts/compact.hpp"
#include "kernels/layouts/distributions.hpp"

namespace lbm {

/// A device's kernels for each kind of storage, in the order of that enum.
using KernelsByStorage = std::array<Kernels, 3>;

template <template <class View> class Machine, class Packing>
constexpr KernelsByStorage kernels_by_storage() {
  using Plain = Machine<Distributions<float>>;
  return {Kernels::of<Plain, Plain>(), Kernels::of<Machine<Distributions<double>>, Plain>(),
          Kernels::of<Machine<Compact<Packing>>, Plain>()};
}

}  // namespace lbm
