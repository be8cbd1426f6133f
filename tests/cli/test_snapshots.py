"""Snapshots are read back with VTK's own readers, and every value must lie at its place.

CI also runs this file with the newest VTK, in a Python that has only that, h5py and pytest.
"""

from xml.etree import ElementTree

import h5py
import numpy as np
import pytest
from conftest import series

BOX = """\
domain: {{min: [1, 2, 3], max: [{0}, {1}, {2}], cell_size: 0.5, periodic: [x, y, z]}}
initial: {{velocity: [x, 2*y, -z], pressure: x + 10*y - 7*z}}
time: {{steps: 0}}
"""


def box(cells):
    return BOX.format(*(low + count / 2 for low, count in zip((1, 2, 3), cells, strict=True)))


def data_set(path):
    from vtkmodules.vtkIOHDF import vtkHDFReader
    from vtkmodules.vtkIOXML import vtkXMLGenericDataObjectReader

    reader = vtkHDFReader() if path.suffix == ".hdf" else vtkXMLGenericDataObjectReader()
    reader.SetFileName(str(path))
    reader.Update()
    return reader.GetOutputDataObject(0)


def arrays_of(data):
    from vtkmodules.util.numpy_support import vtk_to_numpy

    return {
        data.GetArrayName(i): vtk_to_numpy(data.GetArray(i)).copy() for i in range(data.GetNumberOfArrays())
    }


def read_with_vtk(path):
    image = data_set(path)
    if path.suffix == ".hdf":
        # VTK 9.1 reads the direction, but places the points by it only after a change.
        origin = image.GetOrigin()
        image.SetOrigin(-1, -1, -1)
        image.SetOrigin(origin)
    arrays = arrays_of(image.GetCellData() if path.suffix == ".vtp" else image.GetPointData())
    return np.array([image.GetPoint(i) for i in range(image.GetNumberOfPoints())]), arrays


def assert_initial_state(points, velocity, pressure, tolerance=1e-5):
    np.testing.assert_allclose(velocity, points * [1, 2, -1], rtol=tolerance)
    np.testing.assert_allclose(pressure, points @ [1, 10, -7], atol=1000 * tolerance)


@pytest.mark.parametrize("form", ["hdf5", "vtk"])
@pytest.mark.parametrize("ranks", [None, 4])
@pytest.mark.parametrize("cells", [(37, 29, 23), (4, 3, 1), (5, 1, 3), (1, 4, 3), (6, 1, 1), (1, 1, 5)])
def test_vtk_finds_every_value_at_its_cell_centre(lbm, form, ranks, cells):
    lbm.run(case=box(cells), ranks=ranks, settings=[f"output.snapshots.format={form}"])
    points, arrays = read_with_vtk(series(lbm.results)[0][1])
    for axis in range(3):
        if cells[axis] == 1:
            layers = [-0.25, 0.25] if form == "hdf5" else [0]
            assert list(np.unique(points[:, axis]) - (axis + 1.25)) == layers
            points[:, axis] = axis + 1.25
    assert len(np.unique(points, axis=0)) == np.prod(cells)
    assert list(points[0]) == [1.25, 2.25, 3.25]
    assert_initial_state(points, arrays["velocity"], arrays["pressure"])


@pytest.mark.parametrize("form", ["hdf5", "vtk"])
def test_series_gives_vtk_the_times_and_the_solids(lbm, form):
    lbm.run(settings=[f"output.snapshots={{every: 20 ms, format: {form}}}"])
    times, files = zip(*series(lbm.results), strict=True)
    assert times == pytest.approx([0, 0.02, 0.04, 0.05])
    points, arrays = read_with_vtk(files[-1])
    inside = np.linalg.norm(points - [0.4, 0.25, 0.2], axis=1) < 0.1
    np.testing.assert_array_equal(arrays["solid"], inside)
    assert not arrays["velocity"][inside].any()
    assert np.linalg.norm(arrays["velocity"], axis=1).max() == pytest.approx(
        lbm.table()["max_speed"][-1], rel=1e-6
    )


@pytest.mark.parametrize("output", ["format: hdf5", "format: vtk", "format: vtk, compress: true, stride: 2"])
@pytest.mark.parametrize(("cells", "ranks"), [((9, 8, 7), None), ((9, 8, 7), 4), ((9, 1, 7), 3)])
def test_turned_grid_reaches_vtk_turned(lbm, output, cells, ranks):
    lbm.run(
        case=box(cells), ranks=ranks, settings=["domain.wind_from=30 deg", f"output.snapshots={{{output}}}"]
    )
    points, arrays = read_with_vtk(series(lbm.results)[0][1])
    along = points[1] - points[0]
    np.testing.assert_allclose(along / np.linalg.norm(along), [-0.5, -(0.75**0.5), 0], atol=1e-9)
    if cells[1] > 1 or "vtk" in output:
        assert_initial_state(points, arrays["velocity"], arrays["pressure"], 1e-4)


@pytest.mark.parametrize("compress", ["false", "true"])
def test_large_turned_grid_passes_through_the_first_rank_in_pieces(lbm, compress):
    from vtkmodules.util.numpy_support import vtk_to_numpy
    from vtkmodules.vtkIOXML import vtkXMLImageDataReader

    output = f"output={{snapshots: {{format: vtk, compress: {compress}}}, checkpoints: none}}"
    case = {"case": box((131, 129, 127)), "settings": ["domain.wind_from=30 deg", output]}
    lbm.run(ranks=3, **case)
    assert series(lbm.results)[0][1].read_bytes().count(b"<Piece ") == 2
    images = []
    for results in (lbm.results, lbm.reference(**case)):
        reader = vtkXMLImageDataReader()
        reader.SetFileName(str(series(results)[0][1]))
        reader.Update()
        image = reader.GetOutput()
        arrays = [image.GetPointData().GetArray(name) for name in ("velocity", "pressure", "solid")]
        arrays += [image.GetFieldData().GetArray(name) for name in ("TimeValue", "lbm_format_version")]
        images.append([image.GetBounds(), *(vtk_to_numpy(array).copy() for array in arrays)])
    np.testing.assert_equal(*images)


def test_thin_mean_and_thin_box_reach_vtk(lbm):
    sheet = "output.snapshots={box: {min: [1.2, 0, 0], max: [1.3, 9, 9]}, compress: true}"
    lbm.run(case=box((5, 4, 3)), ranks=2, settings=[sheet])
    points, arrays = read_with_vtk(series(lbm.results)[0][1])
    assert list(np.unique(points[:, 0])) == [1, 1.5]
    points[:, 0] = 1.25
    assert_initial_state(points, arrays["velocity"], arrays["pressure"])
    lbm.run(
        case=box((1, 4, 3)), settings=["time={steps: 22, average_from: 0}", "initial={velocity: [1, 2, 3]}"]
    )
    np.testing.assert_allclose(
        read_with_vtk(lbm.results / "mean.hdf")[1]["velocity"], [[1, 2, 3]] * 24, rtol=1e-4
    )


def last_in(index):
    return read_with_vtk(index.parent / list(ElementTree.parse(index).iter("DataSet"))[-1].get("file"))


@pytest.mark.parametrize("place", ["x: 2.5", "y: 3.5", "z: 4", "above: z_min, height: 1"])
def test_plane_reaches_vtk(lbm, place):
    lbm.run(case=box((7, 6, 5)), ranks=2, settings=["domain.periodic=[]", f"output.planes.cut={{{place}}}"])
    points, arrays = last_in(lbm.results / "planes/cut.pvd")
    assert len(points) in (30, 35, 42)
    assert_initial_state(points, arrays["velocity"], arrays["pressure"])


def test_surface_reaches_vtk(lbm):
    lbm.run(settings=["output.surfaces={every: end}", "initial.pressure=3", "time.steps=0"])
    points, arrays = last_in(lbm.results / "surfaces/ball.pvd")
    np.testing.assert_allclose(np.linalg.norm(points - [0.4, 0.25, 0.2], axis=1), 0.1, rtol=0.01)
    np.testing.assert_allclose(arrays["pressure"], 3, rtol=1e-4)


def test_stride_and_double_precision_reach_vtk(lbm):
    lbm.run(case=box((7, 6, 4)), settings=["output.snapshots.stride=3", "solver.precision=double"])
    points, arrays = read_with_vtk(series(lbm.results)[0][1])
    assert len(points) == 3 * 2 * 2
    assert_initial_state(points, arrays["velocity"], arrays["pressure"], 1e-13)


@pytest.mark.parametrize("form", ["hdf5", "vtk"])
@pytest.mark.parametrize("ranks", [None, 8])
def test_strided_and_compressed_box_reaches_vtk(lbm, form, ranks):
    part = "box: {min: [2, -5, 3.2], max: [15.3, 99, 7]}, stride: 3"
    lbm.run(
        case=box((37, 29, 23)),
        ranks=ranks,
        settings=[f"output.snapshots={{format: {form}, compress: true, {part}}}"],
    )
    points, arrays = read_with_vtk(series(lbm.results)[0][1])
    expected = [np.arange(2.25, 15.3, 1.5), np.arange(2.25, 16.5, 1.5), [3.25, 4.75, 6.25]]
    np.testing.assert_equal([np.unique(points[:, axis]) for axis in range(3)], expected)
    assert_initial_state(points, arrays["velocity"], arrays["pressure"])
    assert not arrays["solid"].any()


@pytest.mark.parametrize("form", ["hdf5", "vtk"])
@pytest.mark.parametrize("ranks", [None, 3])
def test_compressed_snapshot_is_smaller_and_the_same(lbm, form, ranks):
    sizes, images = [], []
    for compress in ("false", "true"):
        snapshots = f"output.snapshots={{format: {form}, compress: {compress}}}"
        lbm.run("--overwrite", case=box((90, 80, 70)), ranks=ranks, settings=[snapshots])
        sizes.append(sum(file.stat().st_size for file in lbm.results.glob("flow/**/*.*")))
        images.append(read_with_vtk(series(lbm.results)[0][1])[1])
    assert sizes[1] < 0.7 * sizes[0] < 0.75 * 17 * 90 * 80 * 70
    np.testing.assert_equal(*images)


@pytest.mark.parametrize("cells", [(129, 129, 129), (37, 29, 23), (4, 3, 1)])
@pytest.mark.parametrize("layout", ["distributions", "compact"])
def test_distributions_add_up_to_the_fields(lbm, cells, layout):
    lbm.run(
        ranks=3 if layout == "compact" else None,
        case=box(cells),
        settings=["output.snapshots.fields=[pressure, distributions]", f"solver.layout={layout}"],
    )
    with h5py.File(series(lbm.results)[0][1]) as file:
        assert sorted(file["VTKHDF/PointData"]) == ["pressure", "solid"]
        record = file["lbm"]
        assert (record.attrs["format_version"], record.attrs["step"]) == (1, 0)
        assert record["case"][()].decode() == (lbm.results / "case.yaml").read_text()
        speed = record.attrs["cell_size"] / record.attrs["time_step"]
        f = record["distributions"][()]
        pressure = file["VTKHDF/PointData/pressure"][: cells[2]].ravel()
    assert f.shape == (27, *cells[::-1])
    f = f.reshape(27, -1).astype(float)
    directions = np.array([[i % 3 - 1, i // 3 % 3 - 1, i // 9 - 1] for i in range(27)])
    points = np.indices(cells[::-1]).reshape(3, -1)[::-1].T / 2 + [1.25, 2.25, 3.25]
    np.testing.assert_allclose((f.T @ directions) / f.sum(0)[:, None], points * [1, 2, -1] / speed, atol=1e-7)
    np.testing.assert_allclose(f.sum(0), 1 + 3 * pressure.astype(float) / (1.204 * speed**2), atol=1e-7)
    np.testing.assert_allclose(pressure, points @ [1, 10, -7], atol=1e-7 * speed**2)


@pytest.mark.parametrize("form", ["hdf5", "vtk"])
@pytest.mark.parametrize("ranks", [None, 3])
def test_vtk_finds_a_refined_grid_whole_with_every_value_in_its_cell(lbm, form, ranks):
    from vtkmodules.util.numpy_support import vtk_to_numpy
    from vtkmodules.vtkFiltersCore import vtkCellCenters
    from vtkmodules.vtkFiltersVerdict import vtkCellSizeFilter

    spot = "refine.spot={sphere: {center: [3, 4, 5], radius: 0.4}, cell_size: 0.125}"
    lbm.run(case=box((12, 10, 9)), ranks=ranks, settings=[spot, f"output.snapshots.format={form}"])
    sizes, centres = vtkCellSizeFilter(), vtkCellCenters()
    sizes.SetInputData(data_set(series(lbm.results)[0][1]))
    centres.SetInputConnection(sizes.GetOutputPort())
    centres.Update()
    points = vtk_to_numpy(centres.GetOutput().GetPoints().GetData())
    arrays = arrays_of(centres.GetOutput().GetPointData())
    assert arrays["Volume"].sum() == pytest.approx(6 * 5 * 4.5)
    assert len(np.unique(points, axis=0)) == sum(level["cells"] for level in lbm.summary()["levels"])
    assert_initial_state(points, arrays["velocity"], arrays["pressure"])
