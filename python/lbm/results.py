"""A results folder."""

from __future__ import annotations

import glob
import json
import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lbm.errors import ResultsError
from lbm.series import Series, read_index
from lbm.tables import read_data_frame

if TYPE_CHECKING:
    import pandas as pd

    from lbm.fields import RefinedFields, SurfaceFields, TerrainFields, UniformFields

SUMMARY_FORMAT = 1


class Results:
    """What one run wrote. Each part is read when it is first used."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self._folder = Path(folder).resolve()
        self._summary_bytes = _summary_in(self._folder)
        if self._summary_bytes is None and not (self._folder / "log.txt").is_file():
            raise ResultsError(f"{self._folder} holds no results of lbm. Name a folder such as results/NAME.")

    @property
    def folder(self) -> Path:
        """Where these results are now: a later run into their folder moves them to `DIR.N`."""
        # A summary has the run's timings, so it tells that run from any other.
        if self._summary_bytes is None or _summary_in(self._folder) == self._summary_bytes:
            return self._folder
        for aside in self._folder.parent.glob(f"{glob.escape(self._folder.name)}.[0-9]*"):
            if _summary_in(aside) == self._summary_bytes:
                return aside
        raise ResultsError(
            f"The results in {self._folder} have since been overwritten, resumed or removed. Give each run "
            "its own `output`, or open what is there now with lbm.Results."
        )

    @cached_property
    def summary(self) -> dict[str, Any]:
        """summary.json."""
        content = self._summary_bytes
        if content is None:
            content = self._file(
                "summary.json", "The run is going on, or was killed: resume it."
            ).read_bytes()
        summary: dict[str, Any] = json.loads(content)
        if summary["format_version"] > SUMMARY_FORMAT:
            raise ResultsError(
                f"{self._folder} was written by lbm {summary['lbm_version']}, in a format that this package "
                "does not know. Install the package of that release."
            )
        return summary

    @cached_property
    def history(self) -> pd.DataFrame:
        """A row for each sample."""
        return read_data_frame(self._file("history.csv", "Run the case with `output.history` switched on."))

    @cached_property
    def spectra(self) -> pd.DataFrame:
        """The `frequency`, and each history column's variance for each hertz."""
        remedy = "A run writes it at its end, if the history has 32 rows or more after `time.average_from`."
        return read_data_frame(self._file("spectra.csv", remedy))

    @cached_property
    def probes(self) -> dict[str, pd.DataFrame]:
        """The tables of lines and sets of points, by name. Other probes are columns of the history."""
        return {file.stem: read_data_frame(file) for file in sorted(self.folder.glob("probes/*.csv"))}

    @cached_property
    def mean(self) -> UniformFields | RefinedFields:
        """The whole grid's means in time."""
        from lbm.hdf_files import read_hdf

        return read_hdf(self._file("mean.hdf", "A run writes it at its end, if past `time.average_from`."))

    @cached_property
    def snapshots(self) -> Series[UniformFields | RefinedFields]:
        # A run that was resumed with another format has both.
        indices = [self.folder / "flow.hdf.series", self.folder / "flow.pvd"]
        return self._series(index for index in indices if index.exists())

    @cached_property
    def planes(self) -> dict[str, Series[UniformFields | TerrainFields]]:
        return {index.stem: self._series([index]) for index in sorted(self.folder.glob("planes/*.pvd"))}

    @cached_property
    def surfaces(self) -> dict[str, Series[SurfaceFields]]:
        """By the parts' names."""
        return {index.stem: self._series([index]) for index in sorted(self.folder.glob("surfaces/*.pvd"))}

    def __repr__(self) -> str:
        return f"lbm.Results({str(self._folder)!r})"

    def _file(self, name: str, remedy: str = "Copy the whole folder, or repeat the run.") -> Path:
        file = self.folder / name
        if not file.is_file():
            raise ResultsError(f"{file.parent} has no {file.name}. {remedy}")
        return file

    def _series(self, indices: Iterable[Path]) -> Series[Any]:
        folder = self.folder
        files = sorted(entry for index in indices for entry in read_index(index))
        names = [str(file.relative_to(folder)) for _, file in files]
        return Series([time for time, _ in files], names, self._file)


def _summary_in(folder: Path) -> bytes | None:
    file = folder / "summary.json"
    return file.read_bytes() if file.is_file() else None
