"""The program's commands as functions."""

import json
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lbm.case_arguments import EMPTY_CASE, Case, Overrides, PathLike, case_arguments
from lbm.errors import ERROR_OF_EXIT_CODE, DivergenceError, Error, InternalError, StoppedError
from lbm.program import Outcome, call
from lbm.results import Results
from lbm.tables import read_data_frame

if TYPE_CHECKING:
    import pandas as pd


def run(
    case: Case,
    *,
    overrides: Overrides = (),
    output: PathLike | None = None,
    overwrite: bool = False,
    resume: bool = False,
    wall_time: float | str | None = None,
    quiet: bool = False,
    ranks: int | None = None,
) -> Results:
    """Runs a case, as `lbm run` does. Ctrl-C waits for a checkpoint, and then raises KeyboardInterrupt.

    Args:
        case: A case file, or a dictionary of the same keys, whose files count from the working folder.
        overrides: Values by key path, as in `{"time.end": 10}`, where None removes a key. Or a list of
            `KEY.PATH=VALUE`, as `--set` takes them.
        output: The results folder. By default `results/NAME`.
        overwrite: Remove earlier results instead of moving them to `DIR.N`.
        resume: Go on from the newest sound checkpoint.
        wall_time: Stop at a checkpoint before this much real time has passed: seconds, or as in "4h".
        quiet: Print only warnings.
        ranks: Run under `mpirun`, on so many ranks.

    Raises:
        Error: The subclass for the program's exit code, with its message.
    """
    options = _options(output=output, overwrite=bool(overwrite), resume=bool(resume), wall_time=wall_time)
    # The program is never told to be quiet, as its log says where the results are.
    outcome = call(["run", *case_arguments(case, overrides), *options], quiet=quiet, ranks=ranks)
    if outcome.exit_code == 0:
        return Results(output or _default_folder(outcome.output))
    error = _error_of(outcome)
    if isinstance(error, DivergenceError | StoppedError):
        error.results = Results(output or _default_folder(outcome.output))
    raise error


def study(
    case: Case,
    *,
    overrides: Overrides = (),
    output: PathLike | None = None,
    overwrite: bool = False,
    resume: bool = False,
    quiet: bool = False,
) -> "pd.DataFrame":
    """Makes the runs of a case's `study`, as `lbm study` does, and gives its table.

    A run that fails raises nothing: its row has that `status`, and a `message`. Each row's `folder` is
    one for `Results`. The arguments are those of `run`.

    Raises:
        Error: If the study cannot start.
    """
    options = _options(output=output, overwrite=bool(overwrite), resume=bool(resume))
    outcome = call(["study", *case_arguments(case, overrides), *options], quiet=quiet)
    named = re.search(r" runs have finished\. Table: (.+)$", outcome.output, re.M)
    if not named:
        raise _error_of(outcome)
    table = read_data_frame(Path(named[1]))
    table["folder"] = [Path(named[1]).parent / name for name in table["folder"]]
    return table


def check(
    case: Case, *, overrides: Overrides = (), ranks: int | None = None, preview: PathLike | None = None
) -> dict[str, Any]:
    """Gives what a run would need, as `lbm check --json` does.

    Args:
        case, overrides: As for `run`.
        ranks: Give the memory and the time for so many ranks.
        preview: A folder for pictures of what the grid makes of the geometry.

    Raises:
        InputError: With all the mistakes in the case.
    """
    options = _options(json=True, ranks=ranks, preview=preview)
    outcome = call(["check", *case_arguments(case, overrides), *options], quiet=True)
    if outcome.exit_code != 0:
        raise _error_of(outcome)
    forecast: dict[str, Any] = json.loads(outcome.output)
    return forecast


def _options(**values: PathLike | float | None) -> list[str]:
    options = []
    for name, value in values.items():
        flag = f"--{name.replace('_', '-')}"
        if value is True:
            options.append(flag)
        elif value is not None and value is not False:
            options += [flag, os.fspath(value) if isinstance(value, os.PathLike) else str(value)]
    return options


def _default_folder(log: str) -> Path:
    """Only the program knows the case's name, as it alone reads the file."""
    if named := re.search(r"^lbm \S+: (.+)$", log, re.M):
        return Path("results", named[1])
    if finished := re.search(r"^Nothing is left to do: the run in (.+) has reached", log, re.M):
        return Path(finished[1])
    raise InternalError("lbm did not say where its results are. Name the folder with `output`.")


def _error_of(outcome: Outcome) -> Error:
    code = outcome.exit_code
    kind = ERROR_OF_EXIT_CODE.get(code, InternalError)
    # mpirun adds its own account of the exit code, between rules of dashes.
    said = re.search(r"^(?:Error: |(?=Internal fault))(.*?)(?=^-{20}|\Z)", outcome.errors, re.M | re.S)
    if kind is StoppedError:
        message = "\n".join(re.findall(r"^Stopped by .*|^Step \d+ has a checkpoint\.", outcome.output, re.M))
        message += " To go on, run the same case with resume=True."
    elif said:
        message = said[1].replace(f"{EMPTY_CASE}:1: ", "")
    else:
        ending = f"was killed by signal {-code}" if code < 0 else f"exited with code {code}"
        message = f"lbm {ending}.\n{outcome.errors}"
    error = kind(message.strip())
    error.exit_code = code
    return error
