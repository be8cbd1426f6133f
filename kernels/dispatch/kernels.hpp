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

#include "kernels/base/copy_words.hpp"
#include "kernels/boundaries/advance_clock.hpp"
#include "kernels/boundaries/apply_boundary_conditions.hpp"
#include "kernels/flow/storage.hpp"
#include "kernels/flow/sweep.hpp"
#include "kernels/flow/transfer.hpp"
#include "kernels/monitors/averaging.hpp"
#include "kernels/monitors/measure_field.hpp"
#include "kernels/monitors/measure_interface.hpp"
#include "kernels/monitors/measure_links.hpp"
#include "kernels/monitors/measure_surface_temperatures.hpp"
#include "kernels/monitors/measure_walls.hpp"
#include "kernels/monitors/probes.hpp"
#include "kernels/monitors/read_field.hpp"
#include "kernels/monitors/scalar_values.hpp"
#include "kernels/refinement/offer_parcels.hpp"
#include "kernels/refinement/scalar_faces.hpp"
#include "kernels/scalars/advection.hpp"
#include "kernels/scalars/scalar_sources.hpp"
#include "kernels/turning/fill_receivers.hpp"
#include "kernels/zones/momentum_sources.hpp"
#include "kernels/zones/rotor_loads.hpp"

namespace lbm {

/// What a device's launchers need to know of it.
struct Queue {
  /// GPU: the cudaStream_t, and the device's limits.
  void* stream = nullptr;
  int most_threads_per_block = 0;
  int most_blocks = 0;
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
  Index (*field_bytes)(const CellMap&);
  /// What a CPU's sweep needs for each thread.
  Index (*scratch_bytes)(const Grid&);
  /// For a sweep of so many rows along y.
  TileShape (*tile_shape)(const CellMap&, int rows, const Queue&);
  std::tuple<Launcher<Tasks>...> launchers;

  /// Returns before a GPU has finished.
  template <class Task>
  void launch(const Task& task, const Queue& queue) const {
    std::get<Launcher<Task>>(launchers)(task, queue);
  }

  /// `Plain` is the same device in single precision.
  template <class Machine, class Plain>
  static constexpr KernelTable of() {
    return {Machine::View::cell_bytes, Machine::View::correction_bytes,
            &Machine::field_bytes,     &Machine::scratch_bytes,
            &Machine::tile_shape,      {launcher<Machine, Plain, Tasks>()...}};
  }

  template <class Machine, class Plain, class Task>
  static constexpr Launcher<Task> launcher() {
    return &std::conditional_t < requires { requires !Task::reads_flow; }
    , Plain, Machine > ::template launch<Task>;
  }
};

using Kernels =
    KernelTable<Sweep, ApplyBoundaryConditions, AdvanceClock, UpdateBoundaryValues, MeasureLinks,
                MeasureWalls, MeasureSurfaceTemperatures, MeasureField, MeasureOutlets, ReadSamples,
                ReadField, ReadRecords, WriteRecords, ReadPopulations, WriteSamples, WriteSources,
                RescaleFlow, AddStress, CopyWords, Average, MoveWords, EvaluateMedium, Interpolate,
                MeasureCells, MeasureWeightedCells, ComputeMomentum, ComputeFaceFluxes, AddBoundaryFluxes,
                Advect, Settle, MeasureDecay, ApplyScalarSources, ApplyChange, UpdateBudgets, ApplyBuoyancy,
                AverageScalars, ReadValues, InterpolateValues, MeasureValues, ApplyMomentumSources,
                ControlFans, SampleBlades, TurnRotors, LoadBlades, SampleForSlopes, MeasureWallTerms,
                CollideRim, OfferParcels, ExchangeAtPorts, CollectParcels, CorrectRim, MeasureInterface,
                MeasureClosedPorts, CopySlots, OfferScalars, CrossWithMass, CrossWithScalar, RegisterFluxes,
                EmptyRegister, TurnFrame, ApplyFrameForces, CopyDonors, FillReceivers<RestingDonors>,
                FillReceivers<TurningDonors>, MeasureSeam, MeasureBeyondSeam, RefundScalar, BookSeam>;

}  // namespace lbm
