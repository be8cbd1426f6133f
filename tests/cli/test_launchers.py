"""Tasks that a launcher starts but MPI does not connect. The variables are those that the launchers set."""

import os
import subprocess
import sys

import pytest
from conftest import PROGRAM

BATCH_SCRIPT = ["SLURM_JOB_ID=7", "SLURM_NTASKS=4", "SLURM_PROCID=0"]
SRUN = [*BATCH_SCRIPT, "SLURM_STEP_ID=0", "SLURM_STEP_NUM_TASKS=4"]
MPICH = ["PMI_RANK=0", "PMI_SIZE=4"]


@pytest.mark.parametrize(
    "variables, remedy",
    [
        (SRUN, "srun --mpi=pmix"),
        (MPICH, "mpirun of the MPI"),
        (["OMPI_COMM_WORLD_SIZE=4"], "mpirun of the MPI"),
    ],
)
def test_unconnected_tasks_are_refused(lbm, variables, remedy):
    said = lbm.call(["env", "OMPI_MCA_ess_singleton_isolated=1", *variables, *lbm.command()], 2).stderr
    assert "4 tasks" in said and remedy in said and "LBM_SEPARATE_RUNS=1" in said
    assert not lbm.results.exists()


@pytest.mark.parametrize(
    "variables, ranks",
    [
        (BATCH_SCRIPT, None),
        ([*SRUN, "SLURM_STEP_NUM_TASKS=1"], None),
        ([*SRUN, "LBM_SEPARATE_RUNS=1"], None),
        (["SLURM_STEP_NUM_TASKS=4"], 1),
    ],
    ids=["batch script", "srun -n 1", "separate runs", "mpirun -n 1 within a step"],
)
def test_a_run_that_is_meant_to_be_alone_runs(lbm, variables, ranks):
    lbm.call(["env", *variables, *lbm.command(ranks=ranks)])
    assert lbm.summary()["ranks"] == 1


def test_only_the_task_with_the_terminal_is_a_shell(lbm):
    command = ["env", *SRUN, "SLURM_PTY_PORT=1", *lbm.command("--quiet")]
    lbm.call(command, 2, start_new_session=True)
    on_terminal = "import pty, sys; sys.exit(pty.spawn(sys.argv[1:]) != 0)"
    lbm.call([sys.executable, "-c", on_terminal, *command], stdin=subprocess.DEVNULL)


def test_other_commands_do_not_mind(lbm):
    lbm.command()
    assert "cells" in lbm.call(["env", *SRUN, PROGRAM, "check", "case.yaml"]).stdout
    assert "Commit" in lbm.call(["env", *SRUN, PROGRAM, "--version"]).stdout


def test_separate_runs_stay_apart_under_a_launcher_that_could_connect_them(lbm):
    tasks = ["mpirun", "-n", "1", *lbm.command("--output=a"), ":", "-n", "1", *lbm.command("--output=b")]
    assert lbm.call(tasks, env=os.environ | {"LBM_SEPARATE_RUNS": "1"}).stdout.count("Finished") == 2
    assert (lbm.folder / "a/history.csv").read_text() == (lbm.folder / "b/history.csv").read_text()


def test_switch_takes_only_0_or_1(lbm):
    assert "Set it to 0 or 1" in lbm.call(["env", "LBM_SEPARATE_RUNS=yes", *lbm.command()], 2).stderr
