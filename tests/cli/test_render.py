"""The part of scripts/render.py that differs between ParaView's releases, against a stand-in for ParaView."""

import runpy
import sys
from unittest.mock import MagicMock

import pytest
from conftest import ROOT


@pytest.mark.parametrize("viridis", ["Viridis (matplotlib)", "Viridis"])
def test_colour_map_takes_the_name_that_this_paraview_has(monkeypatch, viridis):
    paraview = MagicMock()
    for name in ("paraview", "paraview.vtk", "paraview.vtk.util", "paraview.vtk.util.numpy_support"):
        monkeypatch.setitem(sys.modules, name, paraview)
    presets = paraview.simple.servermanager.vtkSMTransferFunctionPresets.GetInstance()
    presets.HasPreset = lambda name: name in (viridis, "Cool to Warm")
    colour_map = runpy.run_path(str(ROOT / "scripts/render.py"))["colour_map"]
    colour_map(None, "speed", "", (0, 1)).ApplyPreset.assert_called_once_with(viridis)
    colour_map(None, "temperature", "", (0, 1)).ApplyPreset.assert_called_with("Cool to Warm")
