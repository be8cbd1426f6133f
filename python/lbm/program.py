"""Finds the program, runs it, and passes on its output and Ctrl-C."""

import errno
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from threading import Thread
from typing import IO

from lbm.errors import InputError, ProgramNotFoundError


@dataclass
class Outcome:
    exit_code: int
    output: str
    errors: str
    """The standard error, less the warnings."""


def find_program() -> str:
    named = os.environ.get("LBM")
    if program := shutil.which(named or "lbm"):
        return program
    cause = f"LBM is set to {named}, which is no program" if named else "There is no program lbm on the PATH"
    raise ProgramNotFoundError(
        f"{cause}. This package only drives the solver: build that with `scripts/setup` in lbm's source "
        "folder. Then set the environment variable LBM to the path of build/lbm, or leave LBM unset and "
        "install it with `sudo cmake --install build`."
    )


def call(arguments: list[str], *, quiet: bool, ranks: int | None = None) -> Outcome:
    """Prints through `sys.stdout` and `sys.stderr`, so that a notebook shows it."""
    launcher, stop_signal = ([], signal.SIGTERM) if ranks is None else _mpirun(ranks)
    output: list[str] = []
    errors: list[str] = []

    def take_output(line: str) -> None:
        output.append(line)
        if not quiet:
            print(line, end="", flush=True)

    def take_error(line: str) -> None:
        if line.startswith("Warning: "):
            print(line, end="", file=sys.stderr, flush=True)
        else:
            errors.append(line)

    # On the terminal's Ctrl-C, mpirun would kill the ranks before they have written a checkpoint.
    process = _start([*launcher, find_program(), *arguments], in_own_session=bool(launcher))
    readers = [
        Thread(target=_read_lines, args=job, daemon=True)
        for job in ((process.stdout, take_output), (process.stderr, take_error))
    ]
    for reader in readers:
        reader.start()
    try:
        process.wait()
    except BaseException:
        # A killed mpirun would leave its ranks running.
        _stop(process, stop_signal, signal.SIGTERM if launcher else signal.SIGKILL)
        raise
    finally:
        for reader in readers:
            reader.join()
    return Outcome(process.returncode, "".join(output), "".join(errors))


def _mpirun(ranks: int) -> tuple[list[str], signal.Signals]:
    """The launcher, and the signal that it passes on to the ranks."""
    if ranks < 1:
        raise InputError(f"ranks is {ranks}. Give 1 or more, or leave it out to run without MPI.")
    mpirun = shutil.which("mpirun")
    if mpirun is None:
        raise ProgramNotFoundError(
            "There is no mpirun on the PATH. Install or load the MPI that lbm was built with, "
            "or leave out `ranks`."
        )
    # Open MPI's launcher may swallow SIGUSR1, and MPICH's dies of SIGUSR2.
    is_mpich = os.path.realpath(mpirun).endswith(".hydra")
    return [mpirun, "-n", str(ranks)], signal.SIGUSR1 if is_mpich else signal.SIGUSR2


def _start(command: list[str], in_own_session: bool) -> subprocess.Popen[str]:
    try:
        return subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            start_new_session=in_own_session,
        )
    except OSError as error:
        if error.errno != errno.E2BIG:
            raise
        raise InputError(
            "The case's values are too long for a command line. Put long tables in CSV files, "
            "or save the case as a file and give its path."
        ) from None


def _read_lines(stream: IO[str], take: Callable[[str], None]) -> None:
    with stream:
        for line in stream:
            take(line)


def _stop(process: subprocess.Popen[str], stop_signal: signal.Signals, kill_signal: signal.Signals) -> None:
    """Waits for the checkpoint, until a second Ctrl-C. A notebook may have signalled Python alone."""
    try:
        process.send_signal(stop_signal)
        process.wait()
    finally:
        process.send_signal(kill_signal)
        process.wait()
