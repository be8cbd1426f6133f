"""Named arrays with their coordinates: snapshots, means, planes and surfaces."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas as pd

Array = NDArray[Any]


@dataclass(eq=False, repr=False)
class Fields(Mapping[str, Array]):
    """Arrays by name. A scalar has the shape of `x`, and a vector that of `points`."""

    time: float
    arrays: dict[str, Array]

    @property
    @abstractmethod
    def points(self) -> Array:
        """Where the values lie, in the case's coordinates. The last axis has x, y and z."""

    @property
    def x(self) -> Array:
        return self.points[..., 0]

    @property
    def y(self) -> Array:
        return self.points[..., 1]

    @property
    def z(self) -> Array:
        return self.points[..., 2]

    def to_dataframe(self) -> pd.DataFrame:
        """A row for each point, with the columns named as in a probe's table."""
        import pandas as pd

        columns = {"x": self.x, "y": self.y, "z": self.z}
        for name, array in self.items():
            if array.ndim == self.x.ndim:
                columns[name] = array
            else:
                columns |= {f"{name}_{axis}": array[..., number] for number, axis in enumerate("xyz")}
        return pd.DataFrame({name: array.ravel() for name, array in columns.items()})

    def __getitem__(self, name: str) -> Array:
        if name not in self.arrays:
            raise KeyError(f"There is no array {name}. Choose from {', '.join(self)}.")
        return self.arrays[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.arrays)

    def __len__(self) -> int:
        return len(self.arrays)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} at {self.time:g} s: {', '.join(self)}>"


@dataclass(eq=False, repr=False)
class UniformFields(Fields):
    """On a uniform grid. Arrays are indexed [z, y, x], along the grid's own axes."""

    shape: tuple[int, ...]
    origin: Array
    """The first point."""
    cell_size: float
    direction: Array
    """Its columns are the grid's axes, which `wind_from` turns."""

    @cached_property
    def points(self) -> Array:
        indices = np.moveaxis(np.indices(self.shape)[::-1], 0, -1)
        return np.asarray(self.origin + indices @ (self.cell_size * self.direction.T))


@dataclass(eq=False, repr=False)
class TerrainFields(Fields):
    """On a plane that follows the ground. Arrays are indexed [0, y, x]."""

    vertices: Array

    @property
    def points(self) -> Array:
        return self.vertices


@dataclass(eq=False, repr=False)
class RefinedFields(Fields):
    """On a refined grid. Arrays have a row for each air cell of each level."""

    vertices: Array
    hexahedra: Array
    """The numbers of each cell's eight vertices, in VTK's order."""

    @cached_property
    def points(self) -> Array:
        return np.asarray((self._corner(0) + self._corner(6)) / 2)

    @cached_property
    def cell_size(self) -> Array:
        """The shortest edge, as a flat case is not refined across its thickness."""
        return np.asarray(self._edge_lengths().min(axis=0))

    @cached_property
    def volume(self) -> Array:
        return np.asarray(self._edge_lengths().prod(axis=0))

    def _corner(self, number: int) -> Array:
        return np.asarray(self.vertices[self.hexahedra[:, number]], dtype=float)

    def _edge_lengths(self) -> Array:
        first = self._corner(0)
        return np.array([np.linalg.norm(self._corner(other) - first, axis=1) for other in (1, 3, 4)])


@dataclass(eq=False, repr=False)
class SurfaceFields(Fields):
    """On a part. Arrays have a row for each triangle."""

    vertices: Array
    triangles: Array
    """The numbers of each triangle's three vertices."""

    @cached_property
    def points(self) -> Array:
        return np.asarray(self.vertices[self.triangles].mean(axis=1))

    @cached_property
    def area_vectors(self) -> Array:
        """Each triangle's area times its normal, which points into the air."""
        first, second, third = self.vertices[self.triangles.T]
        return np.asarray(np.cross(second - first, third - first) / 2)
