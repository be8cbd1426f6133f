"""Draws the README's picture of the car example: pvpython scripts/picture.py results/car OUT.png"""

import sys
from pathlib import Path

from paraview import simple as pv


def draw(results: Path, picture: Path) -> None:
    flow = pv.OpenDataFile(str(results / "flow.hdf.series"))
    view = pv.CreateRenderView(ViewSize=[1400, 560], OrientationAxesVisibility=0)
    view.ViewTime = flow.TimestepValues[-1]
    view.UseColorPaletteForBackground = 0
    view.Background = [1, 1, 1]

    model = pv.OpenDataFile(str(Path(__file__).parent.parent / "configs" / "models" / "car.stl"))
    car = pv.Transform(model)
    car.Transform.Scale = [1e-3] * 3
    body = pv.Show(pv.GenerateSurfaceNormals(car), view)
    body.ColorArrayName = ["POINTS", ""]
    body.DiffuseColor = [0.85, 0.85, 0.88]

    speeds = pv.GetColorTransferFunction("velocity")
    for origin, normal in (([0, 0, 0], [0, 1, 0]), ([0, 0, 0.3], [0, 0, 1])):
        cut = pv.Slice(flow)
        cut.SliceType.Origin, cut.SliceType.Normal = origin, normal
        shown = pv.Show(cut, view)
        pv.ColorBy(shown, ("POINTS", "velocity", "Magnitude"))
        shown.Ambient, shown.Diffuse = 1, 0
    speeds.ApplyPreset("Viridis (matplotlib)")
    speeds.RescaleTransferFunction(0, 40)
    bar = pv.GetScalarBar(speeds, view)
    bar.Title, bar.ComponentTitle, bar.Visibility = "speed (m/s)", "", 1
    bar.TitleColor = bar.LabelColor = [0, 0, 0]
    bar.RangeLabelFormat = "%.0f"

    pv.Render(view)
    view.CameraPosition, view.CameraFocalPoint, view.CameraViewUp = [-2, -13, 4.5], [3, 0, 0.9], [0, 0, 1]
    view.CameraViewAngle = 24
    pv.SaveScreenshot(str(picture), view)


if __name__ == "__main__":
    draw(Path(sys.argv[1]), Path(sys.argv[2]))
