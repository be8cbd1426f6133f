#pragma once

#include "solver/ranks/launcher.hpp"
#include "solver/ranks/ranks.hpp"

namespace lbm {

/// Keeps MPI running, if there is a launcher whose tasks share a run. Otherwise MPI is left alone: starting
/// it with no launcher is slow, and fails on machines with no ssh. All copies of its ranks must end before it
/// does.
class MpiLibrary {
 public:
  MpiLibrary();
  MpiLibrary(const MpiLibrary&) = delete;
  MpiLibrary& operator=(const MpiLibrary&) = delete;
  ~MpiLibrary();

  Ranks ranks() const { return is_running_ ? Ranks::world() : Ranks(); }

 private:
  bool is_running_;
};

/// Whether several threads may call MPI at once. This and the next need MPI to be running.
bool mpi_serves_threads();

/// Whether MPI takes pointers into a GPU's memory. LBM_CUDA_AWARE_MPI=0 or 1 overrides what it says of
/// itself.
bool mpi_reaches_gpu_memory();

}  // namespace lbm
