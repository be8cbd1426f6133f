"""Fields at several times, each read when it is asked for."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, cast, overload
from xml.etree import ElementTree

if TYPE_CHECKING:
    from lbm.fields import Fields

Kind = TypeVar("Kind", bound="Fields")


def read_index(index: Path) -> list[tuple[float, Path]]:
    """The times and files that a `.pvd` or a `.series` file lists."""
    if index.suffix == ".pvd":
        items = [item.attrib for item in ElementTree.parse(index).iter("DataSet")]
        return [(float(item["timestep"]), index.parent / item["file"]) for item in items]
    files = json.loads(index.read_bytes())["files"]
    return [(float(item["time"]), index.parent / item["name"]) for item in files]


def read_fields(file: Path, time: float) -> Fields:
    """The time is the index's, as the files that join the ranks' pieces have none."""
    if file.suffix == ".hdf":
        from lbm.hdf_files import read_hdf

        return read_hdf(file)
    from lbm.vtk_files import read_vtk

    return read_vtk(file, time)


@dataclass(repr=False)
class Series(Sequence[Kind]):
    """In the order of time, so `series[-1]` is the last."""

    times: list[float]
    names: list[str]
    """The files, within the results folder."""
    locate: Callable[[str], Path]

    def __len__(self) -> int:
        return len(self.times)

    @overload
    def __getitem__(self, index: int) -> Kind: ...

    @overload
    def __getitem__(self, index: slice) -> Series[Kind]: ...

    def __getitem__(self, index: int | slice) -> Kind | Series[Kind]:
        if isinstance(index, slice):
            return replace(self, times=self.times[index], names=self.names[index])
        if not self.times:
            raise IndexError("The run wrote none of these. Ask for them under `output` in the case.")
        return cast(Kind, read_fields(self.locate(self.names[index]), self.times[index]))

    def __repr__(self) -> str:
        span = f", from {self.times[0]:g} to {self.times[-1]:g} s" if self.times else ""
        return f"<Series of {len(self)}{span}>"
