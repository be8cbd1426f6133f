"""lbm init, lbm check and its preview, and what is installed."""

import json
import math
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import PROGRAM, ROOT, TUNNEL
from matplotlib.image import imread
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLImageDataReader, vtkXMLMultiBlockDataReader


def check(lbm, *arguments, code=0, **case):
    command = lbm.command(*arguments, **case)
    command[command.index("run")] = "check"
    return lbm.call(command, code)


def forecast(lbm, *arguments, **case):
    return json.loads(check(lbm, "--json", *arguments, **case).stdout)


@pytest.mark.parametrize("name", ["tunnel", "room", "building", "duct"])
def test_a_template_runs_from_any_folder(lbm, name):
    lbm.call([PROGRAM, "init", name, "my case"])
    assert (lbm.folder / "my case/case.yaml").read_text() == (ROOT / f"templates/{name}.yaml").read_text()
    assert json.loads((lbm.folder / "my case/case.schema.json").read_text())["title"] == "lbm case"
    assert lbm.call([PROGRAM, "check", "my case/case.yaml"]).stderr == ""
    lbm.call([PROGRAM, "run", "my case/case.yaml", "--set", "time={steps: 5}"])
    assert (lbm.folder / "results" / name / "report.html").exists()


def test_init_replaces_nothing(lbm):
    (lbm.folder / "case.yaml").write_text("mine")
    assert "is there already" in lbm.call([PROGRAM, "init", "room"], 2).stderr
    assert (lbm.folder / "case.yaml").read_text() == "mine"
    assert "Did you mean `room`?" in lbm.call([PROGRAM, "init", "rom", "new"], 2).stderr
    assert not (lbm.folder / "new").exists()


@pytest.mark.parametrize("ranks", [1, 2])
def test_check_foretells_the_run_and_writes_nothing(lbm, ranks):
    settings = ["probes.inside.point=[0.4, 0.25, 0.2]", "domain.cell_size=2 cm", "time.average_from=0"]
    settings += ["output={snapshots: {every: 2 steps}, checkpoints: {every: end}, surfaces: {}}"]
    told = forecast(lbm, "--ranks", str(ranks), settings=settings)
    assert [file.name for file in lbm.folder.iterdir()] == ["case.yaml"]
    lbm.run(settings=settings, ranks=ranks if ranks > 1 else None)
    summary = lbm.summary()
    for key in (
        "cells",
        "cell_size",
        "air_volume",
        "time_step",
        "steps",
        "time",
        "layout",
        "ranks",
        "blocks",
    ):
        assert told[key] == summary[key]
    assert told["warnings"] and set(told["warnings"]) <= set(summary["warnings"])
    # Of two blocks, the larger has 13 of the 25 rows.
    assert (
        0.9999
        < told["memory_bytes"] * ranks / (summary["bytes_per_cell"] * 60 * 25 * 20)
        < 1.08 ** (ranks - 1) + 1e-4
    )
    on_disk = sum(file.stat().st_size for file in lbm.results.rglob("*"))
    assert told["disk_bytes"] == pytest.approx(on_disk, rel=0.15)
    assert told["reynolds_number"] == pytest.approx(1 * 0.2 / 2e-3, rel=0.01)
    assert told["expected_seconds"] > 0


def test_check_gives_true_areas_and_the_steps_reason(lbm):
    disc = "{cylinder: {from: [-1, 0.25, 0.2], to: [1, 0.25, 0.2], radius: 0.13}}"
    settings = [f"boundaries.wind.within={disc}"]
    assert forecast(lbm, settings=settings)["opening_areas"] == pytest.approx(
        {"wind": math.pi * 0.13**2, "exit": 0.2}, rel=0.01
    )
    assert "m/s from boundary wind is 0.1 cells per step" in check(lbm, settings=settings).stdout


def test_check_refuses_what_a_run_would(lbm):
    assert "case.yaml:8: boundaries.wind" in check(lbm, case=TUNNEL.replace("outlet", "slip"), code=2).stderr
    rule = ["time.average_from=0", "time.stop_when.steady=bal.cd"]
    for size in ("5 cm", "0.1 mm"):
        assert "`ball.cd`" in check(lbm, settings=[*rule, f"domain.cell_size={size}"], code=2).stderr


@pytest.mark.parametrize(("scale", "place"), [(2e-6, "[0.4, 0.25, 0.2]"), (2, "[0.4, 0.25, -199.9]")])
def test_check_doubts_the_unit_of_a_part_that_is_out_of_scale(lbm, scale, place):
    part = f"geometry.ball={{file: {ROOT}/configs/models/ball.stl, scale: {scale}, translate: {place}}}"
    assert "check its `unit`" in check(lbm, settings=[part]).stderr


def test_check_tells_of_a_case_far_beyond_the_machine(lbm):
    settings = ["domain.cell_size=0.1 mm", "fluid=null", "solver.layout=compact"]
    told = forecast(lbm, "--ranks", "512", settings=settings)
    assert told["cells"] == [12000, 5000, 4000]
    assert told["time_step"] == pytest.approx(0.05 * 1e-4 / 1)  # all of it is start-up
    assert told["memory_bytes"] == pytest.approx(114 * 2.4e11 / 512, rel=0.05)
    assert "air_volume" not in told
    assert "does not fit here" in check(lbm, settings=settings).stderr


def test_preview_shows_the_cells_and_the_boundaries(lbm):
    folder = lbm.folder / "preview"
    check(lbm, "--preview", "preview", settings=["boundaries.old={type: wall, at: z_min}"])
    check(lbm, "--preview", "preview")
    assert not list(folder.rglob("*old*"))
    reader = vtkXMLMultiBlockDataReader()
    reader.SetFileName(str(folder / "preview.vtm"))
    reader.Update()
    blocks = reader.GetOutput()
    by_name = {
        blocks.GetMetaData(i).Get(blocks.NAME()): blocks.GetBlock(i)
        for i in range(blocks.GetNumberOfBlocks())
    }
    assert by_name["inlet wind"].GetNumberOfCells() == 2 * 10 * 8
    assert by_name["part ball"].GetBounds() == pytest.approx([0.3, 0.5, 0.15, 0.35, 0.1, 0.3])
    cells = vtkXMLImageDataReader()
    cells.SetFileName(str(folder / "preview_cells.vti"))
    cells.Update()
    assert vtk_to_numpy(cells.GetOutput().GetPointData().GetArray("solid")).sum() == 32
    cut = imread(folder / "preview_cut_y.png")
    assert np.argmax(cut[len(cut) // 2, 0]) == 2 and np.argmax(cut[len(cut) // 2, -1]) == 0

    (lbm.folder / "preview.html").write_text("mine")
    assert "with --preview" in check(lbm, "--preview", ".", code=2).stderr


def test_the_installed_program_works_alone(lbm):
    subprocess.run(["cmake", "--install", Path(PROGRAM).parent, "--prefix", lbm.folder / "usr"], check=True)
    program = lbm.folder / "usr/bin/lbm"
    assert re.match(
        r"lbm [\d.]+\nCommit: \S+\nGPU: .+\nCPU: baseline", lbm.call([program, "--version"]).stdout
    )
    assert (lbm.folder / "usr/share/lbm/case.schema.json").read_text() == lbm.call([program, "schema"]).stdout
    lbm.call([program, "run", "usr/share/lbm/templates/duct.yaml", "--set", "time={steps: 2}"])
