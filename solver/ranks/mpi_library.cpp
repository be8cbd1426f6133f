#include "solver/ranks/mpi_library.hpp"

#include <cstdint>

#include <dlfcn.h>
#include <mpi.h>

namespace lbm {
namespace {

int thread_level() {
  int level = 0;
  MPI_Query_thread(&level);
  return level;
}

/// Looked up while running, since the library that is loaded need not be the one that lbm was built with.
template <class Function>
Function* mpi_extension(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
}

bool claims_cuda_support() {
  // MPICH's own query comes first: before MPICH 4 the other one can fail an assertion.
  if (const auto query = mpi_extension<int(int, int*)>("MPIX_GPU_query_support")) {
    constexpr int cuda = 0;  // MPIX_GPU_SUPPORT_CUDA
    int is_supported = 0;
    return query(cuda, &is_supported) == MPI_SUCCESS && is_supported != 0;
  }
  const auto query = mpi_extension<int()>("MPIX_Query_cuda_support");
  return query != nullptr && query() != 0;
}

/// Open MPI 4 claims CUDA support even while this switch turns it off, and then crashes on a device pointer.
bool cuda_is_switched_off() {
  int granted = 0;
  // Open MPI makes the level that is asked for here the level of the whole library.
  if (MPI_T_init_thread(thread_level(), &granted) != MPI_SUCCESS) return true;
  bool is_off = false;
  int index = 0;
  int count = 0;
  MPI_T_cvar_handle handle{};
  if (MPI_T_cvar_get_index("opal_cuda_support", &index) == MPI_SUCCESS &&
      MPI_T_cvar_handle_alloc(index, nullptr, &handle, &count) == MPI_SUCCESS) {
    // Room for a bool or an int, as releases differ.
    std::int64_t value = 0;
    is_off = MPI_T_cvar_read(handle, &value) != MPI_SUCCESS || value == 0;
    MPI_T_cvar_handle_free(&handle);
  }
  MPI_T_finalize();
  return is_off;
}

}  // namespace

MpiLibrary::MpiLibrary() : is_running_(has_launcher() && !runs_separately()) {
  int granted = 0;
  if (is_running_) MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &granted);
}

MpiLibrary::~MpiLibrary() {
  if (is_running_) MPI_Finalize();
}

bool mpi_serves_threads() { return thread_level() == MPI_THREAD_MULTIPLE; }

bool mpi_reaches_gpu_memory() {
  if (const std::optional<bool> setting = environment_switch("LBM_CUDA_AWARE_MPI")) return *setting;
  static const bool reaches = claims_cuda_support() && !cuda_is_switched_off();
  return reaches;
}

}  // namespace lbm
