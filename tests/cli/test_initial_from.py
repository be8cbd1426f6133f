"""Starting from another run."""

import re

import numpy as np
import pytest
from conftest import fields, series

LINEAR = """\
domain: {min: [1, 2, 3], max: [7, 6, 5], cell_size: 0.5, acceleration: [0.1, 0, 0]}
initial: {velocity: [x, 2*y, -z], pressure: x + 10*y - 7*z}
time: {steps: 0}
"""


@pytest.mark.parametrize(
    "output", ["{checkpoints: none}", "{snapshots: {format: vtk}, checkpoints: none}", "{snapshots: none}"]
)
@pytest.mark.parametrize(("before", "after"), [(None, None), (2, 3)])
def test_linear_flow_carries_over_exactly_to_another_grid(lbm, output, before, after):
    lbm.run("--output", "coarse", case=LINEAR, ranks=before, settings=[f"output={output}"])
    finer = ["domain={min: [2, 2.5, 3.4], max: [6, 5.5, 4.6], cell_size: 0.2}", "initial={from: coarse}"]
    assert lbm.run(case=LINEAR, ranks=after, settings=finer).stdout.count("Initial state: from") == 1
    arrays = fields(series(lbm.results)[0][1])
    points = np.moveaxis(np.indices((6, 15, 20))[::-1], 0, -1) * 0.2 + [2.1, 2.6, 3.5]
    np.testing.assert_allclose(arrays["velocity"], points * [1, 2, -1], rtol=1e-5)
    np.testing.assert_allclose(arrays["pressure"], points @ [1, 10, -7], atol=0.02)


@pytest.mark.parametrize("file", ["flow/step_000000000.hdf", "mean.hdf"])
def test_snapshot_that_is_one_point_thick_in_x_serves(lbm, file):
    sheet = ["domain.max=[1.5, 6, 5]", "domain.periodic=[x]", "domain.acceleration=null"]
    means = ["time={steps: 22, step: 1e-7, average_from: 0}", "output.snapshots.every=99 steps"]
    lbm.run("--output", "thin", case=LINEAR, ranks=2, settings=[*sheet, *means])
    stored = fields(lbm.folder / "thin" / file)["velocity"]
    lbm.run(case=LINEAR, settings=[*sheet, f"initial={{from: thin/{file}}}"])
    np.testing.assert_allclose(fields(series(lbm.results)[0][1])["velocity"], stored, atol=1e-4)


@pytest.mark.parametrize("in_pieces", [False, True])
def test_turned_vtk_snapshot_of_several_ranks_serves(lbm, in_pieces):
    turned = ["domain.wind_from=30 deg", "domain.acceleration=null"]
    expected = fields(series(lbm.reference(case=LINEAR, settings=turned))[0][1])
    lbm.run("--output", "first", case=LINEAR, ranks=3, settings=[*turned, "output.snapshots.format=vtk"])
    file = series(lbm.folder / "first")[0][1]
    if in_pieces:
        # As release 0.1.0 wrote it.
        grid = re.search(rb"<ImageData (WholeExtent=(\".*?\").*?)>", file.read_bytes())
        arrays = [("Float32", "velocity", 3), ("Float32", "pressure", 1), ("UInt8", "solid", 1)]
        file.with_suffix(".pvti").write_text(
            f'<VTKFile type="PImageData" version="1.0"><PImageData {grid[1].decode()}><PPointData>'
            + "".join(f'<PDataArray type="{t}" Name="{n}" NumberOfComponents="{c}"/>' for t, n, c in arrays)
            + f'</PPointData><Piece Extent={grid[2].decode()} Source="{file.name}"/></PImageData></VTKFile>'
        )
        file = file.with_suffix(".pvti")
    lbm.run(case=LINEAR, ranks=2, settings=[*turned, f"initial={{from: {file}}}"])
    np.testing.assert_allclose(fields(series(lbm.results)[0][1])["velocity"], expected["velocity"], atol=1e-4)


def test_last_state_is_taken_and_keys_beside_it_win(lbm):
    lbm.run("--output", "first", settings=["time.steps=300", "output.snapshots.every=100 steps"])
    earlier = fields(lbm.folder / "first/flow/step_000000300.hdf")
    lbm.run(settings=["initial={from: first, pressure: 0.5}", "time.steps=0"])
    arrays = fields(series(lbm.results)[0][1])
    np.testing.assert_allclose(arrays["velocity"], earlier["velocity"], atol=1e-6)
    np.testing.assert_allclose(arrays["pressure"][arrays["solid"] == 0], 0.5, rtol=1e-4)


def test_resume_no_longer_needs_the_earlier_run(lbm):
    lbm.run("--output", "first")
    settings = ["initial.from=first", "output.checkpoints.every=end"]
    lbm.run(settings=settings)
    expected = lbm.reference(settings=[*settings, "time.steps=40"])
    (lbm.folder / "first").rename(lbm.folder / "gone")
    lbm.run("--resume", settings=[*settings, "time.steps=40"])
    assert (lbm.results / "history.csv").read_text() == (expected / "history.csv").read_text()


def test_run_that_cannot_serve_is_named(lbm):
    def refusal(path):
        message = lbm.run(code=2, settings=[f"initial.from={path}"]).stderr
        assert "initial.from" in message
        return message

    assert "does not exist" in refusal("nowhere")
    lbm.run("--output", "bare", settings=["output.snapshots.fields=[pressure]", "output.checkpoints=none"])
    assert "no snapshot with a velocity" in refusal("bare")
    lbm.run("--output", "far", case=LINEAR)
    assert "outside this domain" in refusal("far")
    lbm.run("--output", "cut", settings=["output.snapshots.format=vtk", "output.checkpoints=none"])
    (image,) = lbm.folder.glob("cut/flow/*.vti")
    image.write_bytes(image.read_bytes()[:-500])
    assert "cut short" in refusal("cut")
    for ending in ("hdf", "vti", "pvti", "h5", "txt"):
        (lbm.folder / f"junk.{ending}").write_text("junk")
        assert "cannot be used" in refusal(f"junk.{ending}")
