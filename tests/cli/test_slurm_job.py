"""scripts/slurm-job, with mocks of Slurm's commands. scripts/check-slurm tries it under a real Slurm."""

import os
import signal
import subprocess
from contextlib import contextmanager, suppress

import pytest
from conftest import PROGRAM, ROOT, wait_until

# As Open MPI 5's mpirun does, it forwards SIGUSR2 and kills its rank on SIGTERM.
OPEN_MPI_5 = """\
#!/usr/bin/python3
import signal, subprocess, sys
def start(): signal.pthread_sigmask(signal.SIG_SETMASK, [])
signal.signal(signal.SIGUSR2, lambda number, _: rank.send_signal(number))
signal.signal(signal.SIGTERM, lambda *_: rank.kill())
rank = subprocess.Popen(sys.argv[1:], preexec_fn=start, start_new_session=True)
sys.exit(rank.wait())
"""
# MPICH's forwards SIGUSR1, and has no handler for SIGUSR2.
HYDRA = OPEN_MPI_5.replace("SIGUSR2", "SIGUSR1").replace(", start_new_session=True", "")


def install(lbm, name, text):
    (lbm.folder / name).write_text(text)
    (lbm.folder / name).chmod(0o755)


@contextmanager
def running_job(lbm, **variables):
    install(lbm, "srun", '#!/bin/sh\nshift\nexec "$@"\n')
    install(lbm, "scontrol", '#!/bin/sh\necho "$*" >>requests\n')
    (lbm.folder / "requests").touch()
    arguments = lbm.command(settings=["time.steps=1e9", "output.history.every=10 steps"])[2:]
    variables |= {"PATH": f"{lbm.folder}:{os.environ['PATH']}", "LBM": PROGRAM, "SLURM_JOB_ID": "40"}
    job = subprocess.Popen(
        [ROOT / "scripts/slurm-job", *arguments],
        cwd=lbm.folder,
        env=os.environ | variables,
        start_new_session=True,
    )
    try:
        wait_until((lbm.results / "history.csv").exists)
        yield job
    finally:
        with suppress(ProcessLookupError):
            os.killpg(job.pid, signal.SIGKILL)


def assert_stopped(lbm, job, requests):
    assert job.wait(120) == 75
    assert lbm.checkpoints()
    assert (lbm.folder / "requests").read_text() == requests


@pytest.mark.parametrize(
    "variables, name", [({}, "40"), ({"SLURM_ARRAY_JOB_ID": "40", "SLURM_ARRAY_TASK_ID": "0"}, "40_0")]
)
def test_a_warned_job_requeues_only_itself(lbm, variables, name):
    with running_job(lbm, **variables) as job:
        job.send_signal(signal.SIGUSR2)
        assert_stopped(lbm, job, f"requeue {name}\n")


def test_mpich_gets_the_signal_that_it_forwards(lbm):
    install(lbm, "mpiexec.hydra", HYDRA)
    (lbm.folder / "mpiexec").symlink_to("mpiexec.hydra")
    with running_job(lbm, LBM_LAUNCHER="mpiexec") as job:
        job.send_signal(signal.SIGUSR2)
        assert_stopped(lbm, job, "requeue 40\n")


@pytest.mark.parametrize("launcher", ["mpirun -n 2", "mpirun5"])
@pytest.mark.parametrize("send", [os.kill, os.killpg], ids=["to the script", "to the launcher too"])
def test_an_ended_job_writes_a_checkpoint_and_stays_ended(lbm, launcher, send):
    install(lbm, "mpirun5", OPEN_MPI_5)
    with running_job(lbm, LBM_LAUNCHER=launcher) as job:
        send(job.pid, signal.SIGTERM)
        assert_stopped(lbm, job, "")
