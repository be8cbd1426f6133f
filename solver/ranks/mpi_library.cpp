#include "solver/ranks/mpi_library.hpp"

#include <algorithm>
#include <cstdlib>

#include <dlfcn.h>
#include <mpi.h>

#include "kernels/errors.hpp"

namespace lbm {
namespace {

/// Open MPI 4 claims CUDA support even while this switch turns it off, and then crashes on a device pointer.
bool cuda_is_switched_off() {
  int granted = 0;
  if (MPI_T_init_thread(MPI_THREAD_SINGLE, &granted) != MPI_SUCCESS) return true;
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

bool has_launcher() {
  constexpr std::array signs{"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK"};
  return std::any_of(signs.begin(), signs.end(),
                     [](const char* name) { return std::getenv(name) != nullptr; });
}

MpiLibrary::MpiLibrary() : is_running_(has_launcher()) {
  int granted = 0;
  if (is_running_) MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &granted);
}

MpiLibrary::~MpiLibrary() {
  if (is_running_) MPI_Finalize();
}

bool mpi_serves_threads() {
  int granted = 0;
  MPI_Query_thread(&granted);
  return granted == MPI_THREAD_MULTIPLE;
}

bool mpi_reaches_gpu_memory() {
  if (const char* setting = std::getenv("LBM_CUDA_AWARE_MPI")) {
    const std::string value = setting;
    if (value == "0" || value == "1") return value == "1";
    throw InputError("LBM_CUDA_AWARE_MPI is '" + value + "'. Set it to 0 or 1, or unset it.");
  }
  // Looked up while running, since the library that is loaded need not be the one that lbm was built with.
  const auto query = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "MPIX_Query_cuda_support"));
  static const bool reaches = query != nullptr && query() != 0 && !cuda_is_switched_off();
  return reaches;
}

}  // namespace lbm
