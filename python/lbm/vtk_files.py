"""Reads planes, surfaces and snapshots in VTK's XML formats."""

from pathlib import Path
from typing import Any

import numpy as np

from lbm.errors import ResultsError
from lbm.fields import Array, Fields, RefinedFields, SurfaceFields, TerrainFields, UniformFields

try:
    from vtkmodules.util.numpy_support import vtk_to_numpy
    from vtkmodules.vtkIOXML import vtkXMLGenericDataObjectReader
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "Planes, surfaces and snapshots of `format: vtk` need the package vtk. Run `pip install vtk`."
    ) from error


def read_vtk(file: Path, time: float) -> Fields:
    reader = vtkXMLGenericDataObjectReader()
    reader.SetFileName(str(file))
    reader.Update()
    data = reader.GetOutputDataObject(0)
    if data is None:
        raise ResultsError(f"VTK cannot read {file}. Copy it again, or repeat the run.")
    if data.IsA("vtkPolyData"):
        triangles = _copy(data.GetPolys().GetConnectivityArray()).reshape(-1, 3)
        return SurfaceFields(time, _arrays(data.GetCellData()), _vertices(data), triangles)
    if data.IsA("vtkUnstructuredGrid"):
        hexahedra = _copy(data.GetCells().GetConnectivityArray()).reshape(-1, 8)
        return RefinedFields(time, _arrays(data.GetCellData()), _vertices(data), hexahedra)

    extent = data.GetExtent()
    shape = tuple(extent[2 * axis + 1] - extent[2 * axis] + 1 for axis in (2, 1, 0))
    arrays = {
        name: array.reshape(shape + array.shape[1:]) for name, array in _arrays(data.GetPointData()).items()
    }
    if data.IsA("vtkStructuredGrid"):
        return TerrainFields(time, arrays, _vertices(data).reshape(*shape, 3))
    matrix = data.GetDirectionMatrix()
    direction = np.array([[matrix.GetElement(row, column) for column in range(3)] for row in range(3)])
    return UniformFields(time, arrays, shape, np.array(data.GetPoint(0)), data.GetSpacing()[0], direction)


def _copy(array: Any) -> Array:
    """VTK's memory goes with its reader."""
    return np.array(vtk_to_numpy(array))


def _vertices(data: Any) -> Array:
    """A part that touches no air has none."""
    return _copy(data.GetPoints().GetData()) if data.GetNumberOfPoints() else np.empty((0, 3))


def _arrays(data: Any) -> dict[str, Array]:
    return {data.GetArrayName(i): _copy(data.GetArray(i)) for i in range(data.GetNumberOfArrays())}
