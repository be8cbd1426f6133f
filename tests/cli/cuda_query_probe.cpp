// For test_cuda_query.py: asks the real MPI about CUDA, with the queries of another MPI in place of its own.
#include <cstdlib>
#include <iostream>

#include "solver/ranks/mpi_library.hpp"

#ifdef MPICH_3_ANSWER
extern "C" int MPIX_Query_cuda_support() { std::abort(); }
extern "C" int MPIX_GPU_query_support(int gpu_type, int* is_supported) {
  *is_supported = gpu_type == 0 ? MPICH_3_ANSWER : 0;
  return 0;
}
extern "C" int MPI_T_cvar_get_index(const char*, int*) { return 1; }
#else
extern "C" int MPIX_Query_cuda_support() { return 1; }
#endif

int main() {
  const lbm::MpiLibrary mpi;
  std::cout << "reaches GPU memory: " << lbm::mpi_reaches_gpu_memory() << "\n";
  std::cout << "serves threads: " << lbm::mpi_serves_threads() << "\n";
}
