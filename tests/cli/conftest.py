import csv
import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("LBM", str(ROOT / "build" / "lbm"))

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


class Lbm:
    """Runs the program in a folder of its own."""

    def __init__(self, folder):
        self.folder = folder
        self.results = folder / "results" / "case"

    def command(self, *arguments, case=TUNNEL, settings=()):
        (self.folder / "case.yaml").write_text(case)
        return [PROGRAM, "run", "case.yaml", *(f"--set={setting}" for setting in settings), *arguments]

    def call(self, command, code=0, **options):
        done = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, timeout=300, **options
        )
        assert done.returncode == code, done.stdout + done.stderr
        return done

    def run(self, *arguments, code=0, **case):
        return self.call(self.command(*arguments, **case), code)

    def summary(self):
        return json.loads((self.results / "summary.json").read_text())

    def table(self, name="history.csv"):
        rows = list(csv.DictReader((self.results / name).read_text().splitlines()))
        return {column: [float(row[column]) if row[column] else None for row in rows] for column in rows[0]}


@pytest.fixture
def lbm(tmp_path):
    return Lbm(tmp_path)
