#include "driver/ranks.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include <mpi.h>

namespace lbm {
namespace {

bool has_launcher() {
  constexpr std::array signs{"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK"};
  return std::any_of(signs.begin(), signs.end(),
                     [](const char* name) { return std::getenv(name) != nullptr; });
}

}  // namespace

// MPI's default error handler ends the job with a message of its own, so no call here returns a failure.
Ranks::Ranks() : launched_(has_launcher()) {
  if (!launched_) return;
  int granted = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &granted);
  MPI_Comm_size(MPI_COMM_WORLD, &count_);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
}

Ranks::~Ranks() {
  if (launched_) MPI_Finalize();
}

}  // namespace lbm
