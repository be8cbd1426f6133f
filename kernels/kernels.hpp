// The seam between the solver and the code that is compiled for each device and layout.
//
// A task is a plain struct of arguments. Apart from the sweep, which each device writes for each layout, it
// also holds its own body: `items<Machine>()` counts independent pieces of work, and `run<Machine>` does one.
// One that says `reads_flow = false` is compiled once for all layouts. A Machine names
//
//     View              the layout (field.hpp)
//     Real, Pack        the number type of one cell, and of as many as one thread handles at once
//     threads_per_row   how many threads should share a row of cells
//     Tally             has add(target, sum), for ExactSums that many threads add to
#pragma once

#include <tuple>

#include "kernels/storage.hpp"
#include "kernels/tasks/advance_clock.hpp"
#include "kernels/tasks/copy_words.hpp"
#include "kernels/tasks/exchange_links.hpp"
#include "kernels/tasks/mean_tasks.hpp"
#include "kernels/tasks/measure_field.hpp"
#include "kernels/tasks/measure_links.hpp"
#include "kernels/tasks/measure_walls.hpp"
#include "kernels/tasks/probe_tasks.hpp"
#include "kernels/tasks/read_image.hpp"
#include "kernels/tasks/scalar_tasks.hpp"
#include "kernels/tasks/sweep.hpp"
#include "kernels/tasks/touch_scalar.hpp"
#include "kernels/tasks/transfer.hpp"
#include "kernels/tasks/value_tasks.hpp"
#include "kernels/tasks/zone_tasks.hpp"

namespace lbm {

/// What a device's launchers need to know of it.
struct Queue {
  /// GPU: the cudaStream_t, and the device's limits.
  void* stream = nullptr;
  int most_threads_per_block = 0;
  Triple<int> most_blocks{};
  int most_shared_bytes = 0;
  int multiprocessors = 0;

  /// CPU: the OpenMP threads, and a private stretch of memory for each.
  int threads = 0;
  char* scratch = nullptr;
  Index scratch_bytes_per_thread = 0;
};

template <class Task>
using Launcher = void (*)(const Task&, const Queue&);

template <class... Tasks>
struct KernelTable {
  /// Of one cell's state, which a step reads once and writes once.
  Index cell_bytes;
  /// For each boundary cell. If there are any, the sweep applies the corrections and so comes after them.
  Index correction_bytes;
  /// The size of one buffer of a flow.
  Index (*field_bytes)(const Grid&);
  /// What a CPU's sweep needs for each thread.
  Index (*scratch_bytes)(const Grid&);
  std::tuple<Launcher<Tasks>...> launchers;

  /// Returns before a GPU has finished.
  template <class Task>
  void launch(const Task& task, const Queue& queue) const {
    std::get<Launcher<Task>>(launchers)(task, queue);
  }

  /// `Plain` is the same device in single precision.
  template <class Machine, class Plain>
  static constexpr KernelTable of() {
    return {Machine::View::cell_bytes,
            Machine::View::correction_bytes,
            &Machine::field_bytes,
            &Machine::scratch_bytes,
            {launcher<Machine, Plain, Tasks>()...}};
  }

  template <class Machine, class Plain, class Task>
  static constexpr Launcher<Task> launcher() {
    return &std::conditional_t < requires { requires !Task::reads_flow; }
    , Plain, Machine > ::template launch<Task>;
  }
};

using Kernels = KernelTable<Sweep, ExchangeLinks, AdvanceClock, UpdateDrives, MeasureLinks, MeasureWalls,
                            MeasureField, MeasureOutlets, ReadSamples, ReadImage, ReadRecords, WriteRecords,
                            ReadPopulations, WriteSamples, WriteSources, AddStress, CopyWords, Average,
                            MoveMeans, Interpolate, MeasureCells, SampleAir, CarryAir, AdmitAir, Advect,
                            TouchScalar, ApplyChange, CloseAccounts, Buoy, AverageScalars, MoveValues,
                            ReadValues, InterpolateValues, MeasureValues, PushAir, ControlFans>;

}  // namespace lbm
