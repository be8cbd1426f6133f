import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "python"))
from lbm import Results
from lbm.fields import SurfaceFields
from lbm.hdf_files import read_as_stored
from lbm.series import read_fields, read_index
from lbm.tables import read_rows

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("LBM", str(ROOT / "build" / "lbm"))

# Lets Open MPI run as root, with more ranks than cores, and where there is no ssh.
os.environ.update(
    OMPI_ALLOW_RUN_AS_ROOT="1",
    OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1",
    OMPI_MCA_rmaps_base_oversubscribe="1",
    OMPI_MCA_plm_rsh_agent="",
    PRTE_MCA_rmaps_default_mapping_policy=":oversubscribe",
)

# Tests run side by side on small grids, where threads only wait for each other. Those of the solver use them.
os.environ.setdefault("OMP_NUM_THREADS", "1")

TUNNEL = """\
fluid: {kinematic_viscosity: 2.0e-3}
domain: {min: [0, 0, 0], max: [1.2, 0.5, 0.4], cell_size: 5 cm}
geometry:
  ball:
    sphere: {center: [0.4, 0.25, 0.2], radius: 0.1}
    coefficients: {speed: 1, area: 0.03, length: 0.2}
boundaries:
  wind:
    type: inlet
    at: x_min
    velocity: [1, 0, 0]
  exit: {type: outlet, at: x_max}
time: {steps: 20, ramp: 0}
"""


def series(results):
    return read_index(results / ("flow.pvd" if (results / "flow.pvd").exists() else "flow.hdf.series"))


def fields(snapshot):
    """As the file has them, so with a single layer twice."""
    return read_as_stored(snapshot).arrays


def last_of(index):
    """A plane's or a surface's arrays, with a row for each point or triangle."""
    moment, file = read_index(index)[-1]
    last = read_fields(file, moment)
    if isinstance(last, SurfaceFields):
        return {**last, "points": last.vertices, "area": last.area_vectors}
    return {
        name: array.reshape(-1, *array.shape[3:]) for name, array in {**last, "points": last.points}.items()
    }


def contents(folder):
    return {str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def assert_same_results(results, expected):
    """To the last bit, in the history and in every snapshot."""
    assert (results / "history.csv").read_text() == (expected / "history.csv").read_text()
    assert (results / "flow.hdf.series").read_text() == (expected / "flow.hdf.series").read_text()
    for _, file in series(expected):
        np.testing.assert_equal(fields(results / "flow" / file.name), fields(file))


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def children(process):
    return [
        int(pid)
        for file in Path(f"/proc/{process.pid}/task").glob("*/children")
        for pid in file.read_text().split()
    ]


class Lbm:
    """Runs the program in a folder of its own."""

    def __init__(self, folder):
        self.folder = folder
        self.results = folder / "results" / "case"

    def command(self, *arguments, case=TUNNEL, settings=(), ranks=None):
        (self.folder / "case.yaml").write_text(case)
        launcher = ["mpirun", "-n", str(ranks)] if ranks else []
        return [
            *launcher,
            PROGRAM,
            "run",
            "case.yaml",
            *(f"--set={setting}" for setting in settings),
            *arguments,
        ]

    def call(self, command, code=0, **options):
        done = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, timeout=300, **options
        )
        assert done.returncode == code, done.stdout + done.stderr
        return done

    def run(self, *arguments, code=0, **case):
        return self.call(self.command(*arguments, **case), code)

    def start(self, *arguments, **case):
        command = self.command(*arguments, **case)
        return subprocess.Popen(
            command, cwd=self.folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        )

    def reference(self, **case):
        """The results of an uninterrupted run on one rank."""
        self.run("--output", "reference", "--overwrite", **case)
        return self.folder / "reference"

    def checkpoints(self):
        return sorted(self.results.glob("checkpoints/*"))

    def summary(self):
        return Results(self.results).summary

    def table(self, name="history.csv"):
        rows = read_rows(self.results / name)
        return {column: [float(row[column]) if row[column] else None for row in rows] for column in rows[0]}


@pytest.fixture
def lbm(tmp_path):
    return Lbm(tmp_path)
