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

SUBFOLDERS = {
    "kernels": "base grid flow boundaries scalars zones refinement turning monitors "
    "layouts dispatch cpu cuda",
    "solver": "base device ranks surfaces setup grid geometry boundaries refinement zones scalars radiation "
    "solids statistics turning planning stepping monitors",
    "io": "text files hdf5 meshes cad pictures case results checkpoints earlier_run report preview study",
    "driver": "run commands",
}


@pytest.mark.parametrize("layer", FORBIDDEN)
def test_includes_point_down(layer):
    files = list((ROOT / layer).rglob("*.[ch][pu]*"))
    assert files
    assert [file for file in files if re.search(f'#include ["<]({FORBIDDEN[layer]})', file.read_text())] == []


@pytest.mark.parametrize("layer", SUBFOLDERS)
def test_subfolders_include_only_earlier_ones(layer):
    order = SUBFOLDERS[layer].split()
    assert {path.name for path in (ROOT / layer).iterdir() if any(path.glob("*"))} == set(order)
    upwards = [
        f"{file.relative_to(ROOT)} includes {other}/"
        for place, folder in enumerate(order)
        for file in (ROOT / layer / folder).iterdir()
        for other in re.findall(rf'#include "{layer}/(\w+)/', file.read_text())
        if order.index(other) > place
    ]
    assert upwards == []


@pytest.mark.parametrize("layer", ["kernels", "solver", "driver"])
def test_no_source_lies_outside_the_subfolders(layer):
    assert [path.name for path in (ROOT / layer).iterdir() if path.is_file()] == ["CMakeLists.txt"]


def test_architecture_lists_the_subfolders_in_their_order():
    diagram = (ROOT / "docs/architecture.md").read_text().split("\n## ")[0]
    listed = re.findall(r"(\w+)/\s", diagram)
    assert listed == [name for layer, order in SUBFOLDERS.items() for name in [layer, *order.split()]]


def test_reading_a_case_needs_only_the_setup():
    text = "".join(file.read_text() for file in (ROOT / "io/case").iterdir())
    assert set(re.findall(r'#include "solver/(\w+)/', text)) <= {"base", "surfaces", "setup"}


def test_instruction_sets_share_no_code():
    objects = list(BUILD.glob("kernels/CMakeFiles/lbm_*.dir/cpu/*.o"))
    assert objects
    for file in objects:
        namespace = file.parent.parent.stem.replace("lbm_", "lbm::") + "::"
        symbols = subprocess.check_output(
            ["nm", "--demangle", "--defined-only", file], text=True
        ).splitlines()
        assert [line for line in symbols if line.split()[1] in "TW" and namespace not in line] == []
