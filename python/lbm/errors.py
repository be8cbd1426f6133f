"""What can go wrong, and which exit code of the program stands for it."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lbm.results import Results


class Error(Exception):
    """The base of this package's exceptions."""

    exit_code: int | None = None
    """The program's, or minus the signal that killed it. None if the error is not the program's."""


class InternalError(Error):
    """A fault in lbm, or a program that was killed or that its launcher could not start."""


class InputError(Error):
    """A mistake in the case or the options. Nothing on disk has changed."""


class ResourceError(Error):
    """Not enough memory or disk, or no usable GPU where one was demanded."""


class DivergenceError(Error):
    """The flow blew up. `results` has the output so far."""

    results: Results


class StoppedError(Error):
    """The wall time or a signal stopped the run at a checkpoint. `results` has the output so far."""

    results: Results


class ProgramNotFoundError(Error):
    """The program or `mpirun` is not installed."""


class ResultsError(Error):
    """A folder does not hold the result that was asked for."""


ERROR_OF_EXIT_CODE: dict[int, type[Error]] = {
    2: InputError,
    3: ResourceError,
    4: DivergenceError,
    75: StoppedError,
}
