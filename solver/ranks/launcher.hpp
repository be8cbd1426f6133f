// What mpirun, srun and their like tell a process through its environment.
#pragma once

#include <optional>

namespace lbm {

/// Whether a program such as mpirun started this process, and offers MPI a way to reach the others.
bool has_launcher();

/// Whether the user wants each task of the launcher to be a run of its own, by LBM_SEPARATE_RUNS=1.
bool runs_separately();

/// Throws if the launcher started several tasks, but MPI has left this one alone: each would do the whole
/// job.
void refuse_unconnected_tasks(int rank_count);

/// The value of a variable that may be 0 or 1, if it is set. Throws on other values.
std::optional<bool> environment_switch(const char* name);

}  // namespace lbm
