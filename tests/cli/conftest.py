import csv
import json
import os
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

import h5py
import numpy as np
import pytest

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
    if (results / "flow.pvd").exists():
        sets = ElementTree.parse(results / "flow.pvd").iter("DataSet")
        return [(float(item.get("timestep")), results / item.get("file")) for item in sets]
    files = json.loads((results / "flow.hdf.series").read_text())["files"]
    return [(item["time"], results / item["name"]) for item in files]


def fields(snapshot):
    with h5py.File(snapshot) as file:
        return {name: array[()] for name, array in file["VTKHDF/PointData"].items()}


def last_of(index):
    from vtkmodules.util.numpy_support import vtk_to_numpy
    from vtkmodules.vtkIOXML import vtkXMLImageDataReader, vtkXMLPolyDataReader

    path = index.parent / list(ElementTree.parse(index).iter("DataSet"))[-1].get("file")
    reader = vtkXMLPolyDataReader() if path.suffix == ".vtp" else vtkXMLImageDataReader()
    reader.SetFileName(str(path))
    reader.Update()
    output = reader.GetOutput()
    data = output.GetCellData() if path.suffix == ".vtp" else output.GetPointData()
    arrays = {
        data.GetArrayName(i): vtk_to_numpy(data.GetArray(i)).copy() for i in range(data.GetNumberOfArrays())
    }
    arrays["points"] = np.array([output.GetPoint(i) for i in range(output.GetNumberOfPoints())])
    if path.suffix == ".vtp":
        corners = arrays["points"][vtk_to_numpy(output.GetPolys().GetConnectivityArray()).reshape(-1, 3)]
        arrays["area"] = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2
    return arrays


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
        return json.loads((self.results / "summary.json").read_text())

    def table(self, name="history.csv"):
        rows = list(csv.DictReader((self.results / name).read_text().splitlines()))
        return {column: [float(row[column]) if row[column] else None for row in rows] for column in rows[0]}


@pytest.fixture
def lbm(tmp_path):
    return Lbm(tmp_path)
