"""Draws a results folder as a picture or a film. One cut or plane is seen face on, and several in
perspective with the solids. Run it with ParaView's pvpython; without a display, after `xvfb-run -s -noreset`.
"""

import argparse
import json
import math
import os
import re
import sys
from pathlib import Path
from typing import Any, NoReturn
from xml.etree import ElementTree

from paraview import simple as pv
from paraview.vtk import all as vtk
from paraview.vtk.util.numpy_support import numpy, numpy_to_vtk, vtk_to_numpy

Series = list[tuple[float, Path]]
Cut = tuple[int, float | None]  # axis, and position on the map

UNITS = {"speed": "m/s", "velocity": "m/s", "rms_velocity": "m/s", "pressure": "Pa", "temperature": "°C"}
UNITS |= {"vorticity": "1/s", "q_criterion": "1/s²", "draught_rate": "%", "ppd": "%"}
AXES = [(1, 0, 0), (0, 1, 0), (0, 0, 1)]
WIDTH, FOOTER = 1408, 96  # pixels; video codecs work in blocks of 16
BLACK, WHITE = [0, 0, 0], [1, 1, 1]


def fail(message: str) -> NoReturn:
    print(f"Error: {message}.", file=sys.stderr, flush=True)
    os._exit(2)  # sys.exit crashes pvpython while a view is open


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        fail(f"{message}. See --help")


def parse_cut(text: str) -> Cut:
    if not re.fullmatch(r"[xyz](=[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?)?", text):
        fail(f"--cut {text} is no cut. Give x, y or z, alone or with a position in metres, as in z=1.5")
    return "xyz".index(text[0]), float(text[2:]) if text[2:] else None


def parse_arguments() -> argparse.Namespace:
    parser = Parser(prog="pvpython render.py", description=__doc__)
    add = parser.add_argument
    add("results", type=Path, help="the folder that a run wrote")
    add("--field", default="speed", help="speed (the default), pressure, temperature, or any other array")
    when = parser.add_mutually_exclusive_group().add_argument
    when("--mean", action="store_true", help="the mean over time, in place of the last state")
    when("--film", action="store_true", help="all times, as an .ogv video of 10 frames a second")
    add("--range", nargs=2, type=float, metavar=("LOW", "HIGH"), help="default: all but outliers, rounded")
    where = parser.add_mutually_exclusive_group().add_argument
    cut_help = "repeatable; in metres on the map, or else along the grid through the middle of the solids"
    where("--cut", action="append", type=parse_cut, default=[], metavar="x|y|z[=POSITION]", help=cut_help)
    where("--plane", action="append", default=[], metavar="NAME", help="repeatable; one of output.planes")
    add("--output", type=Path, metavar="DIR", help="default: the folder pictures in the results")
    args = parser.parse_args()
    if args.range and not -math.inf < args.range[0] < args.range[1] < math.inf:
        fail("--range is empty or endless. Give two numbers, the lower one first")
    return args


def read_series(path: Path) -> Series:
    try:
        if path.suffix == ".pvd":
            files = [
                (e.attrib["timestep"], e.attrib["file"]) for e in ElementTree.parse(path).iter("DataSet")
            ]
        else:
            files = [(e["time"], e["name"]) for e in json.loads(path.read_bytes())["files"]]
        return [(float(time), path.parent / name) for time, name in files]
    except (ValueError, KeyError, ElementTree.ParseError):
        fail(f"{path} is damaged. Copy it anew, or run the case again")


def find_series(args: argparse.Namespace) -> tuple[list[Series], bool]:
    """The series to draw, and whether they are planes as opposed to one volume."""
    folder = args.results
    volumes = [folder / n for n in (["mean.hdf"] if args.mean else ["flow.hdf.series", "flow.pvd"])]
    planes = {path.stem: path for path in sorted(folder.glob("planes/*.pvd"))}
    if unknown := set(args.plane) - set(planes):
        fail(f"{folder} has no plane {min(unknown)}. Use one of output.planes: {', '.join(planes) or 'none'}")
    if not args.plane and (volume := next(filter(Path.exists, volumes), None)):
        return [[(0, volume)] if args.mean else read_series(volume)], False
    if args.cut or not planes:
        key = "time.average_from" if args.mean else "output.snapshots"
        fail(f"{folder} has no {volumes[0].name} to cut. Give the folder of a run with {key}")
    return [read_series(planes[name]) for name in args.plane or planes], True


def is_whole(path: Path, data: Any) -> bool:
    """The XML readers pass over a file that was cut short, and give no points for one that is damaged."""
    content = numpy.memmap(path, mode="r")
    # A part that touches no air has none.
    has_points = data.GetNumberOfPoints() or b'<Piece NumberOfPoints="0"' in content[:4096].tobytes()
    return b"</VTKFile>" in content[-32:].tobytes() and bool(has_points or path.suffix != ".vtp")


def read(path: Path) -> Any:
    reader = vtk.vtkHDFReader() if path.suffix == ".hdf" else vtk.vtkXMLGenericDataObjectReader()
    reader.SetFileName(str(path))
    vtk.vtkObject.GlobalWarningDisplayOff()
    reader.Update()
    data = reader.GetOutputDataObject(0)
    vtk.vtkObject.GlobalWarningDisplayOn()
    if not data or (path.suffix != ".hdf" and not is_whole(path, data)):
        fail(f"{path} is missing or damaged. Copy it anew, or run the case again")
    if path.suffix == ".pvti":  # whose direction VTK passes over
        for grid in ElementTree.parse(path).iterfind("PImageData[@Direction]"):
            data.SetDirectionMatrix([float(number) for number in grid.attrib["Direction"].split()])
    return data


def apply(algorithm: Any, data: Any, **settings: Any) -> Any:
    for name, value in settings.items():
        getattr(algorithm, f"Set{name}")(value)
    algorithm.SetInputData(data)
    algorithm.Update()
    return algorithm.GetOutput()


class Frame:
    """The axes of one grid, from its corner, in which all is drawn: VTK's filters round map coordinates to
    single precision, and its contours misplace a turned grid."""

    def __init__(self, data: Any) -> None:
        self.from_map = vtk.vtkTransform()
        if data.IsA("vtkImageData"):
            turn = data.GetDirectionMatrix()
            self.from_map.RotateZ(-math.degrees(math.atan2(turn.GetElement(1, 0), turn.GetElement(0, 0))))
        elif data.IsA("vtkUnstructuredGrid"):
            along = numpy.subtract(data.GetPoint(1), data.GetPoint(0))
            self.from_map.RotateZ(-math.degrees(math.atan2(along[1], along[0])))
        self.corner = data.GetPoint(0)
        self.from_map.Translate([-x for x in self.corner])

    def read(self, path: Path) -> Any:
        data = read(path)
        if data.IsA("vtkImageData"):
            data.SetOrigin(self.from_map.TransformDoublePoint(data.GetOrigin()))
            data.SetDirectionMatrix(vtk.vtkMatrix3x3())
        elif data.GetNumberOfPoints():
            data = apply(vtk.vtkTransformFilter(), data, Transform=self.from_map)
        data.GetPointData().SetActiveScalars("solid")
        return data


def flat_axes(grid: Any, results: Path) -> list[int]:
    if grid.IsA("vtkUnstructuredGrid"):
        cells = json.loads((results / "summary.json").read_bytes())["cells"]
        return [axis for axis in range(3) if cells[axis] == 1]
    return [axis for axis in range(3) if grid.GetExtent()[2 * axis + 1] - grid.GetExtent()[2 * axis] < 2]


def cut_through(grid: Any, plane: Any) -> Any:
    """A refined grid has its values in its cells."""
    sheet = apply(
        vtk.vtkCellDataToPointData(), apply(vtk.vtkCutter(), grid, CutFunction=plane, GenerateTriangles=False)
    )
    sheet.GetPointData().SetActiveScalars("solid")
    return sheet


def place_cuts(cuts: list[Cut], grid: Any, solids: list[Any], frame: Frame) -> list[Any]:
    box = vtk.vtkBoundingBox()
    for data in solids or [grid]:
        box.AddBounds(data.GetBounds())
    box.IntersectBox(vtk.vtkBoundingBox(grid.GetBounds()))
    middle = [0.0] * 3
    box.GetCenter(middle)
    if not cuts and box.GetBound(4) <= 0:
        middle[2] *= 0.2  # a level cut hides what stands under it
    planes = []
    for axis, position in cuts or [(1, None), (2, None)]:
        plane = vtk.vtkPlane()
        plane.SetOrigin(middle)
        plane.SetNormal(AXES[axis])
        if position is not None:
            plane.SetNormal(frame.from_map.TransformDoubleVector(AXES[axis]))
            plane.SetOrigin([n * (position - frame.corner[axis]) for n in plane.GetNormal()])
        if not apply(vtk.vtkCutter(), grid, CutFunction=plane).GetNumberOfPolys():
            fail(f"--cut {'xyz'[axis]}={position} misses the cells' centres. Move it into the domain")
        planes.append(plane)
    return planes


def add_colour(sheet: Any, field: str, prefix: str) -> Any:
    """Gives the sheet the array `colour`, and returns its finite values in the air."""
    arrays = sheet.GetPointData()
    names = [arrays.GetArrayName(i) for i in range(arrays.GetNumberOfArrays())]
    fields = {n.removeprefix(prefix): n for n in names if n.startswith(prefix) and n != "solid"}
    if "velocity" in fields:
        fields.setdefault("speed", fields["velocity"])
    if field not in fields:
        remedy = f"Use one of: {', '.join(sorted(fields))}" if fields else "Run with time.average_from"
        fail(f"the results have no field {prefix}{field}. {remedy}")
    values = vtk_to_numpy(arrays.GetArray(fields[field])).astype(float)
    values = values if values.ndim == 1 else (values**2).sum(axis=1) ** 0.5
    colour = numpy_to_vtk(values, deep=True)
    colour.SetName("colour")
    arrays.AddArray(colour)
    return values[(vtk_to_numpy(arrays.GetArray("solid")) == 0) & numpy.isfinite(values)]


def colour_range(samples: list[Any]) -> tuple[float, float]:
    values = numpy.concatenate(samples)
    if not values.size:
        fail("the cuts hold no air with finite values. Cut elsewhere, or give --range")
    low, high = numpy.percentile(values, [0.1, 99.9])
    step = 10 ** math.floor(math.log10((high - low) / 3 or 1))
    return step * math.floor(low / step), step * (math.floor(high / step) + 1)


def aim(view: Any, shapes: list[Any], back: Any, up: Any) -> None:
    """Looks at the shapes from the direction `back`, and fits the picture round them."""
    camera = view.GetActiveCamera()
    camera.SetPosition(back)
    camera.SetFocalPoint(0, 0, 0)
    camera.SetViewUp(up)
    camera.OrthogonalizeViewUp()
    turn = camera.GetViewTransformMatrix()
    axes = [[turn.GetElement(i, j) for j in range(3)] for i in range(3)]
    seen = [numpy.concatenate([vtk_to_numpy(s.GetPoints().GetData()) @ a for s in shapes]) for a in axes]
    middle = [(along.min() + along.max()) / 2 for along in seen]
    distance = 3 * max(shape.GetLength() for shape in shapes)
    shrink = 1 if view.CameraParallelProjection else 1 - (seen[2] - middle[2]) / distance
    half_width, half_height = (1.05 * abs((seen[i] - middle[i]) / shrink).max() for i in (0, 1))
    height = 16 * math.ceil(min(WIDTH * half_height / half_width, 864) / 16)
    pixel = 2 * max(half_width / WIDTH, half_height / height)
    middle[1] -= pixel * FOOTER / 2
    view.ViewSize = [WIDTH, height + FOOTER]
    view.CameraFocalPoint, view.CameraViewUp = list(numpy.dot(middle, axes)), axes[1]
    view.CameraPosition = list(numpy.dot([*middle[:2], middle[2] + distance], axes))
    view.CameraParallelScale = pixel * (height + FOOTER) / 2
    view.CameraViewAngle = 2 * math.degrees(math.atan(view.CameraParallelScale / distance))


def show(view: Any, data: Any, array: str = "", **style: Any) -> Any:
    source = pv.TrivialProducer()
    source.GetClientSideObject().SetOutput(data)
    pv.Show(source, view, "GeometryRepresentation", ColorArrayName=["POINTS", array], **style)
    return source


def colour_map(view: Any, field: str, case: str, limits: tuple[float, float]) -> Any:
    colours = pv.GetColorTransferFunction("colour", AutomaticRescaleRangeMode="Never")
    presets = pv.servermanager.vtkSMTransferFunctionPresets.GetInstance()
    viridis = "Viridis" if presets.HasPreset("Viridis") else "Viridis (matplotlib)"  # as in ParaView 5.11
    colours.ApplyPreset("Cool to Warm" if field == "temperature" else viridis)
    colours.RescaleTransferFunction(*limits)
    colours.NanColor = [1, 0, 1]
    is_age = re.search(rf"^  {re.escape(field)}:\n(    .*\n)*    age_of_air: true", case, re.MULTILINE)
    unit = "s" if is_age else UNITS.get(field)
    bar = pv.GetScalarBar(colours, view)
    bar.Title, bar.ComponentTitle, bar.Visibility = f"{field} ({unit})" if unit else field, "", 1
    bar.AutoOrient, bar.Orientation, bar.WindowLocation = 0, "Horizontal", "Lower Center"
    bar.TitleColor = bar.LabelColor = BLACK
    bar.RangeLabelFormat = bar.LabelFormat = "%g"
    bar.TitleFontSize, bar.LabelFontSize, bar.ScalarBarLength = 20, 18, 0.4
    return colours


def render(args: argparse.Namespace) -> Path:
    series, are_planes = find_series(args)
    times = [time for time, _ in min(series, key=len)][0 if args.film else -1 :]
    if not all(series) or (args.film and len(times) < 2):
        fail("too few times were written. Give the snapshots an `every`, or draw a --plane that has one")
    frame = Frame(read(series[0][-1][1]))
    grid = frame.read(series[0][-1][1])
    thin = flat_axes(grid, args.results)
    is_refined = grid.IsA("vtkUnstructuredGrid")
    if thin and args.cut:
        fail("the snapshots are flat, so there is nothing to cut. Leave out --cut")
    parts = [frame.read(p) for s in args.results.glob("surfaces/*.pvd") for _, p in read_series(s)[-1:]]
    solids = [part for part in parts if part.GetNumberOfPoints()]
    if not (solids or thin or is_refined) and grid.GetScalarRange()[1]:
        outline = vtk.vtkFlyingEdges3D()
        outline.SetValue(0, 0.5)
        solids = [apply(outline, grid, ComputeNormals=False)]
    wanted = args.cut or [(axis, None) for axis in thin[-1:]]
    cuts = [] if thin and not is_refined else place_cuts(wanted, grid, solids, frame)
    del grid

    def sheets_at(time: float) -> tuple[list[Any], list[Any]]:
        data = [frame.read(min(files, key=lambda file: abs(file[0] - time))[1]) for files in series]
        sheets = [cut_through(data[0], cut) for cut in cuts]
        sheets = sheets or [apply(vtk.vtkDataSetSurfaceFilter(), flat) for flat in data]
        return sheets, [add_colour(s, args.field, "mean_" * (args.mean and are_planes)) for s in sheets]

    sheets, samples = sheets_at(times[-1])
    if not args.range:
        samples += [sample for time in times[: -1 : 1 + len(times) // 10] for sample in sheets_at(time)[1]]
    case = "".join(path.read_text(encoding="utf-8") for path in args.results.glob("case.yaml"))
    if vtk.vtkRenderWindow().IsA("vtkXOpenGLRenderWindow") and not os.environ.get("DISPLAY"):
        fail("this ParaView needs a display. Put `xvfb-run -s -noreset` before pvpython")
    view = pv.CreateRenderView(OrientationAxesVisibility=0, UseColorPaletteForBackground=0, Background=WHITE)
    colours = colour_map(view, args.field, case, args.range or colour_range(samples))
    face_on = len(sheets) == 1
    # Behind a part's true surface, the steps of its cells must not stick out.
    edge = 0.99 if parts and not face_on else 0.5
    sources = [show(view, sheet, "colour", LookupTable=colours, Ambient=1, Diffuse=0) for sheet in sheets]
    for sheet in sheets:
        show(view, apply(vtk.vtkClipPolyData(), sheet, Value=edge), Ambient=0.6, Diffuse=0)
    for solid in [] if face_on else solids:
        # Solids face the air, so this opens the near walls of a room.
        smooth = apply(vtk.vtkPolyDataNormals(), solid, Consistency=False, FeatureAngle=50)
        show(view, smooth, Ambient=0.15, Diffuse=0.8, BackfaceRepresentation="Cull Backface")
    label = pv.Text()
    pv.Show(label, view, Color=BLACK, FontSize=20, WindowLocation="Lower Left Corner")
    pv.Render(view)  # the first drawing resets the camera
    view.CameraParallelProjection = face_on
    if face_on:
        normal = cuts[0].GetNormal() if cuts else AXES[thin[-1]]
        back = [-n for n in normal] if normal[1] > abs(normal[0]) else normal
        aim(view, sheets, back, frame.from_map.TransformDoubleVector(AXES[1]) if normal[2] else AXES[2])
    else:
        aim(view, sheets + solids, (-0.4, -1, 0.35), AXES[2])

    start = re.search(r"^  average_from: (.*)", case, re.MULTILINE)
    mean_label = "mean" + (re.sub(r"\d$", r"\g<0> s", f" from t = {start[1]}") if start else "")
    places = args.plane + ["xyz"[axis] + ("" if at is None else f"={at:.10g}") for axis, at in args.cut]
    name = "_".join(["mean"] * args.mean + [args.field] + places) + (".ogv" if args.film else ".png")
    path: Path = (args.output or args.results / "pictures") / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"")  # VTK's writers do not raise
    writer = vtk.vtkOggTheoraWriter() if args.film else vtk.vtkPNGWriter()
    writer.SetFileName(str(path))
    for time in times:
        label.Text = mean_label if args.mean else f"t = {time:.4g} s" if time < 1000 else f"t = {time:.0f} s"
        for source, sheet in zip(sources, sheets_at(time)[0] if args.film else sheets, strict=True):
            air = apply(vtk.vtkClipPolyData(), sheet, Value=edge, InsideOut=True)
            source.GetClientSideObject().SetOutput(air)
            source.MarkModified(source.SMProxy)
        image = view.SMProxy.CaptureWindow(1)
        image.UnRegister(None)
        writer.SetInputData(image)
        if args.film and time == times[0]:
            writer.SetRate(10)
            writer.Start()
        writer.Write()
    if args.film:
        writer.End()
    return path


if __name__ == "__main__":
    try:
        print(render(parse_arguments()))
    except OSError as error:
        fail(f"{error.filename}: {error.strerror}. Check the path and its permissions, or give --output")
