"""STEP, glTF and 3MF files. Sizes, places and areas are worked out from the shapes."""

import gzip
import json
import math
import re
import shutil
import subprocess

import pytest
from cad_files import GLTF_BUFFER, Step, X, Y, Z, glb, gltf, three_mf
from conftest import PROGRAM, assert_same_results

FORMATS = re.search("Geometry: (.*)", subprocess.check_output([PROGRAM, "--version"], text=True))[1]
pytestmark = pytest.mark.skipif("STEP, glTF, 3MF" not in FORMATS, reason="built without their libraries")

CASE = """\
domain: {min: [-0.1, -0.1, -0.1], max: [0.2, 0.2, 0.2], cell_size: 2 cm}
boundaries: {exit: {type: outlet, at: x_max}}
time: {steps: 0, ramp: 0}
"""


def can(radius=40, height=100, **more):
    step = Step()
    step.can(radius, height, **more)
    return step.bytes()


def shelf():
    """Two cans of an inch's radius and two inches' height: one stands, and one lies along x."""
    step = Step()
    part = step.can(1, 2, unit="in")
    pair = step.assembly(
        "pair", ("standing", part, step.frame()), ("lying", part, step.frame((50, 0, 0), z=X, x=Y))
    )
    # A quarter turn about z, which takes x to y.
    step.assembly("shelf", ("top", pair, step.frame((10, 20, 30), z=Z, x=Y)))
    return step.bytes()


# Cubes of 4 cm and of 4 x 8 x 4 cm, turned by a quarter about y, which takes x to -z, and lifted along y.
NODES = [
    {
        "name": "stack",
        "children": [1, 2],
        "rotation": [0, 0.5**0.5, 0, 0.5**0.5],
        "translation": [0, 0.01, 0],
    },
    {"mesh": 0, "scale": [0.04, 0.04, 0.04]},
    {"name": "tall", "mesh": 0, "scale": [0.04, 0.08, 0.04], "translation": [0.1, 0, 0]},
]
# Cubes of 4 units, of which one is turned by a quarter about z and moved twice.
TOWER = """<object id="2" name="tower"><components>
  <component objectid="1" p:path="/3D/parts.model" transform="0 4 0 -4 0 0 0 0 4 12 0 0"/>
</components></object>"""
ITEMS = """<item objectid="1" transform="4 0 0 0 4 0 0 0 4 0 0 0"/>
<item objectid="2" transform="1 0 0 0 1 0 0 0 1 0 0 5"/>"""


def part(lbm, name, content, keys=""):
    (lbm.folder / name).write_bytes(content)
    return f"geometry.model={{file: {name}, {keys}}}"


def inlet(solid):
    return f"boundaries.in={{type: inlet, at: 'model/{solid}', flow_rate: 1e-3}}"


class Described:
    """What a run says of the part."""

    def __init__(self, lbm, *settings):
        done = lbm.run("--overwrite", case=CASE, settings=settings)
        assert all(line.startswith("Warning") for line in done.stderr.splitlines())
        assert done.stdout.startswith("lbm ")
        self.log = done.stdout
        line = (
            r"Part model: (\S+) x (\S+) x (\S+) m from \((\S+), (\S+), (\S+)\) m, (\d+) triangles, (\S+) m3"
        )
        numbers = [float(number) for number in re.search(line, self.log).groups()]
        self.size, self.corner, (self.triangles, self.volume) = numbers[:3], numbers[3:6], numbers[6:]
        self.names = re.search("Named solids: (.*)", self.log)[1].split(", ")


def inlet_area(lbm, *settings):
    command = lbm.command("--json", case=CASE, settings=settings)
    command[1] = "check"
    return json.loads(lbm.call(command).stdout)["opening_areas"]["in"]


@pytest.mark.parametrize(
    "content, keys, radius",
    [
        (can(), "", 0.04),
        (can(0.04, 0.1, unit="m"), "", 0.04),
        (can(2, 5, unit="in"), "unit: auto", 0.0508),
        (can(), "unit: mm", 0.04),
        (can(4, 10, unit="in"), "unit: cm", 0.04),
        (can(4, 10, unit="cm"), "scale: 0.5", 0.02),
    ],
    ids=["mm", "m", "inch", "unit agrees", "unit overrules", "scaled"],
)
def test_step_is_watertight_and_in_its_own_unit_unless_one_is_given(lbm, content, keys, radius):
    model = Described(lbm, part(lbm, "can.STP", content, keys))
    assert "1 piece; no defects" in model.log
    assert model.size == pytest.approx([2 * radius, 2 * radius, 2.5 * radius], abs=4e-4)
    assert model.volume == pytest.approx(2.5 * math.pi * radius**3, rel=0.012)


def test_step_is_true_to_a_hundredth_of_the_finest_cell_after_scaling(lbm):
    fine = "refine.spot={box: {min: [0.04, 0, 0.04], max: [0.05, 0.01, 0.05]}, cell_size: 5 mm}"
    model = Described(lbm, part(lbm, "can.step", can(0.4, 1), "scale: 100"), fine)
    # Chords that stay within d of a circle lose at most 4 d / (3 r) of its area.
    assert 0 < 1 - model.volume / (math.pi * 0.04**2 * 0.1) < 4 * 5e-5 / (3 * 0.04)


@pytest.mark.parametrize("keys", ["", "unit: mm"])
def test_step_assembly_places_and_names_its_instances(lbm, keys):
    model = Described(lbm, part(lbm, "shelf.step", shelf(), keys))
    assert model.names == ["can", "lid", "lying", "pair", "shelf", "standing", "tin", "top"]
    assert "2 pieces; no defects" in model.log
    assert model.corner == pytest.approx([0.01 - 0.0254, 0.02 - 0.0254, 0.03 - 0.0254], abs=3e-4)
    assert model.size == pytest.approx([0.0508, 0.0254 + 0.05 + 0.0508, 0.0762], abs=4e-4)


@pytest.mark.parametrize(
    "name, content, solid, area",
    [
        ("a.step", shelf(), "lid", 2 * math.pi * 0.0254**2),
        ("a.glb", glb(NODES), "tall", 2 * 0.04**2 + 4 * 0.04 * 0.08),
        ("a.3mf", three_mf(ITEMS, TOWER), "tower", 6 * 0.04**2),
    ],
    ids=["step", "glb", "3mf"],
)
def test_named_solids_take_boundaries(lbm, name, content, solid, area):
    assert inlet_area(lbm, part(lbm, name, content), inlet(solid)) == pytest.approx(area, rel=0.015)


@pytest.mark.parametrize(
    "name, content",
    [
        ("a.glb", glb(NODES)),
        ("a.gltf", gltf(NODES)),
        ("a.gltf.gz", gzip.compress(gltf(NODES, "the%20cube.bin"))),
    ],
    ids=["binary", "embedded", "gzipped, with its buffer beside it"],
)
def test_gltf_is_in_metres_and_has_y_up(lbm, name, content):
    (lbm.folder / "models").mkdir()
    (lbm.folder / "models/the cube.bin").write_bytes(GLTF_BUFFER)
    model = Described(lbm, part(lbm, f"models/{name}", content))
    assert model.names == ["cube", "stack", "tall"]
    assert model.corner == pytest.approx([0, 0, 0.01], abs=1e-6)
    assert model.size == pytest.approx([0.04, 0.14, 0.08], abs=1e-6)


@pytest.mark.parametrize("unit, keys, metres", [("centimeter", "", 0.01), ("micron", "unit: in", 0.0254)])
def test_3mf_has_its_unit_and_places_its_components(lbm, unit, keys, metres):
    model = Described(lbm, part(lbm, "a.3mf", three_mf(ITEMS, TOWER, unit), keys))
    assert model.names == ["cube", "tower"]
    assert model.corner == [0, 0, 0]
    assert model.size == pytest.approx([12 * metres, 4 * metres, 9 * metres])
    assert model.volume == pytest.approx(2 * (4 * metres) ** 3, rel=1e-4)


def test_saved_case_resumes_to_the_same_bits_on_other_ranks_and_threads(lbm):
    settings = [part(lbm, "shelf.step", shelf()), inlet("lid"), "output.history.every=1 step"]
    expected = lbm.reference(case=CASE, settings=[*settings, "time.steps=8"])
    lbm.run(case=CASE, settings=[*settings, "time.steps=4", "output.snapshots=none"], ranks=2)
    again = [PROGRAM, "run", "reference/case.yaml", "--output", lbm.results, "--resume"]
    lbm.call(["env", "OMP_NUM_THREADS=2", *again])
    assert_same_results(lbm.results, expected)


def test_resume_sees_that_only_the_unit_in_a_file_has_changed(lbm):
    lbm.run(case=CASE, settings=[part(lbm, "a.3mf", three_mf(ITEMS, TOWER)), "time.steps=1"])
    settings = [part(lbm, "a.3mf", three_mf(ITEMS, TOWER, "inch")), "time.steps=2"]
    assert "has changed" in lbm.run("--resume", case=CASE, settings=settings, code=2).stderr


def shelf_in_a_loop():
    """The pair's shape is given to the shelf, which holds the pair. Open CASCADE follows that without end."""
    _, pair, top = re.findall(rb"(#\d+)=PRODUCT_DEFINITION\(", shelf())
    return shelf().replace(b"SHAPE('','',%b)" % pair, b"SHAPE('','',%b)" % top)


LOOP = '<object id="2"><components><component objectid="2"/></components></object>'
BROKEN = {
    "cut.step": (can()[:1500], "cut short"),
    "other.step": (b"solid cube\n", "not STEP"),
    "syntax.step": (can().replace(b"CIRCLE(", b"CIRCLE(("), "damaged"),
    "lost.step": (re.sub(rb"#\d+=CIRCLE.*", b"", can()), "damaged"),
    "unknown.step": (can().replace(b"CYLINDRICAL_SURFACE", b"ODD_SURFACE"), "is damaged"),
    "loop.step": (shelf_in_a_loop(), "no faces"),
    "cut.glb": (glb(NODES)[:-40], "damaged"),
    "cut.gltf": (gltf(NODES)[:200], "cut short"),
    "alone.gltf": (gltf(NODES, "lost.bin"), "lost.bin"),
    "loop.gltf": (gltf([{"children": [0], "mesh": 0}]), "damaged"),
    "short.gltf": (gltf(NODES).replace(b'"count": 8', b'"count": 7'), "missing"),
    "packed.gltf": (gltf(NODES, extensionsRequired=["KHR_mesh_quantization"]), "KHR_mesh_quantization"),
    "cut.3mf": (three_mf(ITEMS, TOWER)[:-200], "cut short"),
    "flipped.3mf": (three_mf(ITEMS, TOWER).replace(b'z="1"', b'z="2"'), "damaged"),
    "lost.3mf": (three_mf(ITEMS), "does not hold"),
    "loop.3mf": (three_mf(ITEMS, LOOP), "holds itself"),
    "empty.3mf": (three_mf(""), "no triangles"),
}


def test_broken_files_get_a_line_each_and_nothing_else_is_printed(lbm):
    for name, (content, _) in BROKEN.items():
        (lbm.folder / name).write_bytes(content)
    parts = [f"geometry.p{number}.file={name}" for number, name in enumerate(BROKEN)]
    done = lbm.run(case=CASE, settings=parts, code=2)
    assert done.stdout == ""
    assert len(done.stderr.splitlines()) <= len(BROKEN) + 1
    for name, (_, cause) in BROKEN.items():
        assert re.search(f"cannot read .*/{name}: .*{cause}.*Export it again", done.stderr), name


def test_without_the_module_each_format_names_its_packages(lbm):
    packages = {"a.stp": "libocct-data-exchange-dev", "a.glb": "libassimp-dev", "a.3mf": "libzip-dev"}
    for name in packages:
        (lbm.folder / name).touch()
    command = lbm.command(case=CASE, settings=[f"geometry.{name[2:]}_part.file={name}" for name in packages])
    said = lbm.call([shutil.copy(PROGRAM, lbm.folder), *command[1:]], code=2).stderr
    for name, package in packages.items():
        assert re.search(f"{name}: this lbm was built without .* Install {package}", said)


def test_the_program_starts_without_the_libraries():
    assert not re.search("libTK|assimp", subprocess.check_output(["ldd", PROGRAM], text=True))
