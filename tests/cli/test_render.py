"""Parts of scripts/render.py, against a stand-in for ParaView."""

import os
import runpy
import sys
from unittest.mock import MagicMock

import numpy as np
import pytest
from conftest import ROOT
from vtkmodules import vtkCommonCore, vtkIOXML


@pytest.fixture
def paraview(monkeypatch):
    stand_in = MagicMock()
    for name in ("paraview", "paraview.vtk", "paraview.vtk.util", "paraview.vtk.util.numpy_support"):
        monkeypatch.setitem(sys.modules, name, stand_in)
    return stand_in


@pytest.mark.parametrize("viridis", ["Viridis (matplotlib)", "Viridis"])
def test_colour_map_takes_the_name_that_this_paraview_has(paraview, viridis):
    presets = paraview.simple.servermanager.vtkSMTransferFunctionPresets.GetInstance()
    presets.HasPreset = lambda name: name in (viridis, "Cool to Warm")
    colour_map = runpy.run_path(str(ROOT / "scripts/render.py"))["colour_map"]
    colour_map(None, "speed", "", (0, 1)).ApplyPreset.assert_called_once_with(viridis)
    colour_map(None, "temperature", "", (0, 1)).ApplyPreset.assert_called_with("Cool to Warm")


def test_damaged_surface_is_named_and_an_empty_one_is_read(lbm, paraview, monkeypatch, capsys):
    lbm.run(
        settings=["output.surfaces={}", "geometry.core={sphere: {center: [0.4, 0.25, 0.2], radius: 0.02}}"]
    )
    paraview.numpy = np
    paraview.all.vtkObject = vtkCommonCore.vtkObject
    paraview.all.vtkXMLGenericDataObjectReader = vtkIOXML.vtkXMLGenericDataObjectReader
    monkeypatch.setattr(os, "_exit", sys.exit)
    read = runpy.run_path(str(ROOT / "scripts/render.py"))["read"]
    ball, core = (max(lbm.results.glob(f"surfaces/{part}/*.vtp")) for part in ("ball", "core"))
    assert read(ball).GetNumberOfPoints() > 0 and read(core).GetNumberOfPoints() == 0
    content = ball.read_bytes()
    ball.write_bytes(content[: len(content) // 2] + content[-40:])
    with pytest.raises(SystemExit, match="2"):
        read(ball)
    assert f"{ball} is missing or damaged" in capsys.readouterr().err
