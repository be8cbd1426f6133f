"""Rules of the code's structure that no compiler checks."""

import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("LBM", ROOT / "build" / "lbm")).parent

FORBIDDEN = {
    "kernels": "solver/|io/|driver/|mpi|yaml|hdf5|vtk|fstream",
    "solver": "io/|driver/|yaml|hdf5|vtk|kernels/layouts/",
    "io": "driver/",
}


@pytest.mark.parametrize("layer", FORBIDDEN)
def test_includes_point_down(layer):
    files = list((ROOT / layer).rglob("*.[ch][pu]*"))
    assert files
    assert [file for file in files if re.search(f'#include ["<]({FORBIDDEN[layer]})', file.read_text())] == []


def test_instruction_sets_share_no_code():
    objects = list(BUILD.glob("kernels/CMakeFiles/lbm_*.dir/cpu/*.o"))
    assert objects
    for file in objects:
        namespace = file.parent.parent.stem.replace("lbm_", "lbm::") + "::"
        symbols = subprocess.check_output(
            ["nm", "--demangle", "--defined-only", file], text=True
        ).splitlines()
        assert [line for line in symbols if line.split()[1] in "TW" and namespace not in line] == []
