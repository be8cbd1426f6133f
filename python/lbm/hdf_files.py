"""Reads snapshots and means in VTKHDF."""

from dataclasses import replace
from pathlib import Path

import h5py
import numpy as np

from lbm.fields import Array, RefinedFields, UniformFields


def read_hdf(file: Path) -> UniformFields | RefinedFields:
    """For VTK's sake a layer one point thick is stored twice, half a cell to either side. This undoes it."""
    stored = read_as_stored(file)
    if isinstance(stored, RefinedFields):
        return stored
    with h5py.File(file, locking=False) as root:
        nx, ny, nz = map(int, root["lbm"].attrs["points"])
    added = np.subtract(stored.shape[::-1], (nx, ny, nz))
    return replace(
        stored,
        arrays={name: array[:nz, :ny, :nx] for name, array in stored.items()},
        shape=(nz, ny, nx),
        origin=stored.origin + stored.direction @ added * stored.cell_size / 2,
    )


def read_as_stored(file: Path) -> UniformFields | RefinedFields:
    # A file appears only when it is whole, so it needs no lock, which some shared file systems refuse.
    with h5py.File(file, locking=False) as root:
        grid, time = root["VTKHDF"], root["lbm"].attrs["time"].item()
        if "CellData" in grid:
            hexahedra = grid["Connectivity"][()].reshape(-1, 8)
            return RefinedFields(time, _arrays(grid["CellData"]), grid["Points"][()], hexahedra)
        return UniformFields(
            time,
            _arrays(grid["PointData"]),
            shape=tuple(int(last) + 1 for last in grid.attrs["WholeExtent"][::-2]),
            origin=grid.attrs["Origin"],
            cell_size=float(grid.attrs["Spacing"][0]),
            direction=grid.attrs["Direction"].reshape(3, 3),
        )


def _arrays(group: h5py.Group) -> dict[str, Array]:
    return {name: dataset[()] for name, dataset in group.items()}
