// Compiled once for each instruction set, with LBM_ISA naming its namespace. Nothing outside that namespace
// may be emitted here, or the linker could hand wide instructions to callers on a narrow processor.
#include "kernels/cpu/machine.hpp"

#include "kernels/cpu/sweep_compact.hpp"
#include "kernels/cpu/sweep_distributions.hpp"

namespace lbm::LBM_ISA {
namespace {

template <class Layout>
struct Machine {
  using View = Layout;
  using Real = typename View::Real;
  using Pack = Lanes<Real>;
  using Tally = LBM_ISA::Tally;
  static constexpr int threads_per_row = 1;
  static constexpr Index least_items = 64;

  static Index field_bytes(const CellMap& cells) { return View::bytes(cells); }
  static TileShape tile_shape(const CellMap& cells, int rows, const Queue& queue) {
    return Sweeper<View>::tile_shape(cells, rows, queue);
  }
  static Index scratch_bytes(const Grid& grid) { return Sweeper<View>::scratch_bytes(grid); }

  template <class Task>
  static void launch(const Task& task, const Queue& queue) {
    if constexpr (std::same_as<Task, Sweep>) {
      task.medium.varies() ? Sweeper<View>::template launch<true>(task, queue)
                           : Sweeper<View>::template launch<false>(task, queue);
    } else {
      share_out(task.template items<Machine>(), least_items, queue.threads,
                [&](int /*thread*/, Index begin, Index end) {
                  Tally tally;
                  for (Index item = begin; item < end; ++item) task.template run<Machine>(item, tally);
                });
    }
  }
};

}  // namespace

constinit const KernelsByStorage kernels = kernels_by_storage<Machine, PlanarPacking>();

}  // namespace lbm::LBM_ISA
