"""Runs the lattice Boltzmann airflow solver lbm, and reads its results.

NumPy, pandas, h5py and VTK are imported only when a result needs them.
"""

from lbm.commands import check, run, study
from lbm.errors import (
    DivergenceError,
    Error,
    InputError,
    InternalError,
    ProgramNotFoundError,
    ResourceError,
    ResultsError,
    StoppedError,
)
from lbm.results import Results

__all__ = [
    "DivergenceError",
    "Error",
    "InputError",
    "InternalError",
    "ProgramNotFoundError",
    "ResourceError",
    "Results",
    "ResultsError",
    "StoppedError",
    "check",
    "run",
    "study",
]
