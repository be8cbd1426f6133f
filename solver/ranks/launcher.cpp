#include "solver/ranks/launcher.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <string>

#include "kernels/base/errors.hpp"

namespace lbm {
namespace {

constexpr const char* separate_runs_variable = "LBM_SEPARATE_RUNS";

bool is_in_environment(const char* name) { return std::getenv(name) != nullptr; }

/// `srun -n 4 --pty bash` counts four tasks, but only the one with the terminal takes commands. The tasks of
/// an srun that is started from there inherit its variables, but not its terminal.
bool is_in_slurm_shell() {
  return is_in_environment("SLURM_PTY_PORT") && std::ifstream("/dev/tty").is_open();
}

/// The variable that counts the tasks, if any. Under Slurm, mpirun starts its daemons by srun, so Slurm's
/// comes last. SLURM_NTASKS will not do: it is also set in a batch script, which runs once.
const char* task_count_variable() {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"})
    if (is_in_environment(name)) return name;
  constexpr const char* slurm = "SLURM_STEP_NUM_TASKS";
  return is_in_environment(slurm) && !is_in_slurm_shell() ? slurm : nullptr;
}

}  // namespace

bool has_launcher() {
  constexpr std::array signs{"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK"};
  return std::any_of(signs.begin(), signs.end(), is_in_environment);
}

bool runs_separately() {
  const char* value = std::getenv(separate_runs_variable);
  return value != nullptr && std::string(value) == "1";
}

void refuse_unconnected_tasks(int rank_count) {
  if (environment_switch(separate_runs_variable).value_or(false) || rank_count > 1) return;
  const char* variable = task_count_variable();
  if (variable == nullptr) return;
  const std::string tasks = std::getenv(variable);
  if (std::strtol(tasks.c_str(), nullptr, 10) <= 1) return;
  const std::string remedy = is_in_environment("SLURM_STEP_NUM_TASKS")
                                 ? "Use `srun --mpi=pmix` (for MPICH `--mpi=pmi2`; `srun --mpi=list` shows "
                                   "the choice), or the mpirun"
                                 : "Use the mpirun";
  throw InputError(
      "The launcher started " + tasks + " tasks (" + variable +
      "), but MPI does not connect them, so each would do the whole job alone. " + remedy +
      " of the MPI that lbm is linked to, which `ldd` shows. If each task is meant to be a run of "
      "its own, set " +
      separate_runs_variable + "=1.");
}

std::optional<bool> environment_switch(const char* name) {
  if (!is_in_environment(name)) return std::nullopt;
  const std::string value = std::getenv(name);
  if (value == "0" || value == "1") return value == "1";
  throw InputError(std::string(name) + " is '" + value + "'. Set it to 0 or 1, or unset it.");
}

}  // namespace lbm
