"""report.html, after a run and from lbm report."""

import base64
import io
import json
import re
import shutil
import socket
from html.parser import HTMLParser

import numpy as np
import pytest
from conftest import PROGRAM, ROOT, TUNNEL
from matplotlib import colormaps
from matplotlib.image import imread

MEANS = ["time={steps: 400, average_from: 0.5, ramp: 0}", "output.history.every=5 steps"]


class Page(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.tags, self.links, self.texts = set(), [], []
        self.feed(file.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        if data.strip():
            self.texts.append(data.strip())


def test_report_stands_alone_and_gives_means_with_errors(lbm):
    lbm.run(settings=[*MEANS, "name='<script>&amp;'"], ranks=2)
    results = lbm.folder / "results" / "<script>&amp;"
    page, summary = Page(results / "report.html"), json.loads((results / "summary.json").read_text())
    assert "<script>&amp;" in page.texts
    assert not page.tags & {"script", "link", "iframe"}
    assert page.links and all(link.startswith("data:image/png") for link in page.links)
    assert summary["warnings"] and set(summary["warnings"]) <= set(page.texts)
    mean, error = map(
        float, page.texts[page.texts.index("ball.cd", page.texts.index("Key figures")) + 1].split("±")
    )
    assert error == pytest.approx(summary["mean_error"]["ball.cd"], rel=0.06)
    assert mean == pytest.approx(summary["mean"]["ball.cd"], abs=error / 10)
    assert {"Mean speed", "speed (m/s)", "pressure (Pa)", "force (N)", "time (s)"} <= set(page.texts)


def first_cut(lbm):
    return imread(io.BytesIO(base64.b64decode(Page(lbm.results / "report.html").links[0].split(",")[1])))


def test_a_cut_has_the_colours_of_its_values(lbm):
    case = """\
domain: {min: [0, 0, 0], max: [2, 0.1, 1], cell_size: 0.1, periodic: [y]}
geometry: {block: {box: {min: [1.5, -1, -1], max: [3, 1, 0.3]}}}
initial: {velocity: [0, z, 0]}
time: {steps: 0}
"""
    lbm.run(case=case)
    picture = first_cut(lbm)
    assert picture.shape == (10, 20, 3)
    heights = np.linspace(0.95, 0.05, 10)
    np.testing.assert_allclose(picture[:, 3], colormaps["viridis"](heights / 0.95)[:, :3], atol=0.05)
    assert np.ptp(picture[7:, 15:]) == 0


def test_a_cut_shows_a_wall_thinner_than_a_cell(lbm):
    case = """\
domain: {min: [0, 0, 0], max: [2, 0.1, 1], cell_size: 0.1, periodic: [y]}
geometry: {screen: {box: {min: [1.01, -1, -1], max: [1.02, 1, 0.5]}}}
time: {steps: 0}
"""
    lbm.run(case=case)
    is_grey = np.ptp(first_cut(lbm), axis=2) == 0
    assert np.argwhere(is_grey).tolist() == [[row, 10] for row in range(5, 10)]


def test_report_names_the_wind(lbm):
    lbm.run(settings=["domain.wind_from=265 deg"])
    assert "265 deg" in Page(lbm.results / "report.html").texts


def without_log(file):
    return re.sub(r"log.txt</summary>.*?</pre>", "", file.read_text(), flags=re.S)


def test_report_is_made_again_from_the_folder_alone(lbm):
    lbm.run(settings=MEANS)
    first = without_log(lbm.results / "report.html")
    shutil.copytree(lbm.results, lbm.folder / "copy", ignore=shutil.ignore_patterns(".*", "flow*", "*.hdf"))
    lbm.call([PROGRAM, "report", "copy"])
    assert without_log(lbm.folder / "copy/report.html") == first
    lbm.call([PROGRAM, "report", "copy", "--output", "page.html"])
    assert without_log(lbm.folder / "page.html") == first
    assert "absent" in lbm.call([PROGRAM, "report", "copy", "--output", "absent/page.html"], 2).stderr

    (lbm.folder / "copy/report.html").write_text("mine")
    assert "did not write it" in lbm.call([PROGRAM, "report", "copy"], 2).stderr
    assert "no summary.json" in lbm.call([PROGRAM, "report", "."], 2).stderr
    for name in ("cuts.cbor", "summary.json"):
        (lbm.results / name).write_bytes((lbm.results / name).read_bytes()[:300])
        assert name in lbm.call([PROGRAM, "report", lbm.results], 2).stderr


@pytest.mark.parametrize("output", [[], ["--output", "page.html"], ["--output", "results/case/report.html"]])
def test_page_is_replaced_until_it_is_edited(lbm, output):
    lbm.run()
    command = [PROGRAM, "report", lbm.results, *output]
    lbm.call(command)
    lbm.call(command)
    page = lbm.folder / output[1] if output else lbm.results / "report.html"
    sound = page.read_text()
    for edited in (sound.replace("Key figures", "Our figures"), without_log(page)):
        page.write_text(edited)
        assert "has been edited" in lbm.call(command, 2).stderr
        assert page.read_text() == edited
    page.write_text(sound)
    lbm.run("--overwrite")


def test_report_tells_nothing_of_the_machine(lbm):
    site, other = lbm.folder / "Doe, Jo/my site", lbm.folder / "Roe's <models>"
    for folder in (site / "models", other):
        folder.mkdir(parents=True)
        shutil.copy(ROOT / "configs/models/ball.stl", folder / "a ball.stl")
    lbm.run("--output", other / "first run")
    parts = [("near", "models/a ball.stl", 0.7), ("far", other / "a ball.stl", 1)]
    lines = [f'  {n}: {{file: "{file}", unit: mm, translate: [{x}, 0.25, 0.2]}}\n' for n, file, x in parts]
    start = f'initial: {{from: "{other}/first run/", pressure: x /2 + y/4}}\n'
    (site / "a.yaml").write_text(TUNNEL.replace("geometry:\n", "geometry:\n" + "".join(lines)) + start)
    command = [PROGRAM, "run", site / "a.yaml", "--output", other / "out put"]
    lbm.call(command)
    lbm.call([*command, "--set=output.checkpoints.every=10 steps"])
    (other / "out put/checkpoints/step_000000020.h5").write_text("damaged")
    lbm.call(["mpirun", "-n", "2", *command, "--resume", "--set=time.steps=30"])
    moved = (other / "out put").rename(lbm.folder / "moved")
    lbm.call([PROGRAM, "report", moved, "--output", "page.html"])
    for page in (moved / "report.html", lbm.folder / "page.html"):
        text = "\n".join(Page(page).texts)
        private = [
            lbm.folder.name,
            f"{lbm.folder.parent.name}/",
            "Doe",
            "Roe",
            "my site",
            f"on {socket.gethostname()}\n",
        ]
        assert [word for word in private if word in text] == []
        assert re.findall(r"(?<!\S)/[a-z].*", text) == []
        for kept in (
            "file: models/a ball.stl",
            "file: a ball.stl",
            "x /2 + y/4",
            " on machine 1",
            "m/s",
        ):
            assert kept in text
        assert "step_000000020.h5 is" in text


def test_report_of_many_probes_stays_small(lbm):
    probes = "".join(f"  p{i}: {{point: [{0.6 + i / 1e4}, 0.2, 0.2]}}\n" for i in range(3000))
    lbm.run(case=f"{TUNNEL}probes:\n{probes}", settings=["time={steps: 20, ramp: 0, average_from: 0}"])
    assert len(lbm.summary()["final"]) == len(lbm.table()) > 15000
    assert (lbm.results / "report.html").stat().st_size < 500_000
    assert {"ball.cd", "p0.speed"} <= set(Page(lbm.results / "report.html").texts)


def test_a_run_that_blew_up_says_so(lbm):
    collision = "initial.velocity=['x < 0.8 ? 19 : -19', 'y < 0.25 ? 4 : -4', 0]"
    printed = lbm.run(settings=[collision, "time={steps: 5000, step: 1 ms}"], code=4).stderr
    assert {"This run diverged", lbm.summary()["error"]} <= set(Page(lbm.results / "report.html").texts)
    assert lbm.summary()["error"] in printed


def test_a_run_that_ends_before_its_means_is_not_asked_for_the_key_that_it_has(lbm):
    lbm.run(settings=["time.average_from=100"])
    page = (lbm.results / "report.html").read_text()
    assert "ended before its means began" in page and "Set <code>time.average_from" not in page


def answers(lbm):
    """Each headline's texts."""
    cards = re.findall(r'<div class="answer">(.*?)</small>', (lbm.results / "report.html").read_text(), re.S)
    return [" ".join(re.sub("<.*?>", "", card).split()) for card in cards]


def test_answers_come_first_and_have_the_digits_of_their_errors(lbm):
    stop = "time.stop_when={steady: exit.flow_rate}"
    lbm.run(settings=[*MEANS, stop, "columns={twice: 2*ball.cd}"])
    cards, summary = answers(lbm), lbm.summary()
    starts = ["exit flow rate", "twice", "ball drag coefficient", "ball lift coefficient"]
    assert len(cards) == 4 and all(map(str.startswith, cards, starts))
    mean, error = re.fullmatch(r"twice (\S+) ± (\S+) mean", cards[1]).groups()
    decimals = len(error.partition(".")[2])
    assert 3 <= int(error.replace(".", "")) <= 30
    assert [mean, error] == [f"{summary[key]['twice']:.{decimals}f}" for key in ("mean", "mean_error")]
    texts = Page(lbm.results / "report.html").texts
    order = ["Results", "Warnings", "Surfaces", "Cuts", "History", "Key figures", "log.txt"]
    assert sorted(order, key=texts.index) == order


def test_page_has_the_units_of_the_case(lbm):
    case = """\
domain: {min: [0, 0, 0], max: [800 mm, 400 mm, 400 mm], cell_size: 50 mm}
heat: {reference_temperature: 68 degF}
boundaries:
  supply: {type: inlet, at: x_min, flow_rate: 100 cfm}
  exit: {type: outlet, at: x_max}
initial: {velocity: [1 km/h, 0, 0]}
probes: {cut: {box: {min: [425 mm, 0, 0], max: [425 mm, 400 mm, 400 mm]}}}
time: {steps: 10, ramp: 0}
"""
    lbm.run(case=case)
    final = lbm.summary()["final"]
    assert final["cut.temperature"] == pytest.approx(20)
    assert answers(lbm)[:2] == [
        "cut temperature 68.0 °F last value",
        f"cut flow rate {final['cut.flow_rate'] * 60 / 0.3048**3:.1f} cfm last value",
    ]
    texts = set(Page(lbm.results / "report.html").texts)
    assert {"x (mm)", "y = 200 mm", "speed (km/h)", "temperature (°F)", "flow_rate (cfm)"} <= texts
    assert not texts & {"x (m)", "m/s", "°C", "m³/s"}


def views(lbm):
    found = re.findall(r'class="smooth".*?base64,(.*?)"', (lbm.results / "report.html").read_text())
    return [imread(io.BytesIO(base64.b64decode(each))) for each in found]


def redness(picture):
    return (picture[..., 0] - picture[..., 2])[picture.min(axis=2) < 1].mean()


def test_views_show_the_pressure_on_the_side_that_they_see(lbm):
    lbm.run(settings=["initial.pressure=0.4 - x", "time.steps=0"])
    upstream, downstream = views(lbm)
    assert redness(upstream) > 0.1 > -0.1 > redness(downstream)
    assert redness(upstream[:, : upstream.shape[1] // 2]) > redness(upstream)


def test_views_look_into_a_part_that_holds_the_air(lbm):
    case = """\
domain: {min: [0, 0, 0], max: [1, 1, 1], cell_size: 0.1, air_at: [0.5, 0.5, 0.5]}
geometry: {tank: {sphere: {center: [0.5, 0.5, 0.5], radius: 0.42}}}
initial: {pressure: x - 0.5}
time: {steps: 0}
"""
    lbm.run(case=case)
    from_low_x, from_high_x = views(lbm)
    assert redness(from_low_x) > 0.1 > -0.1 > redness(from_high_x)


def test_streamlines_follow_the_air(lbm):
    case = """\
domain: {min: [-1, 0, -1], max: [1, 0.05, 1], cell_size: 0.05, periodic: [y]}
initial: {velocity: [-z, 0, x]}
time: {steps: 0}
"""
    lbm.run(case=case)
    lines = re.search(r'<g fill="none".*?d="M(.*?)"', (lbm.results / "report.html").read_text())[1].split("M")
    assert len(lines) > 8
    for line in lines:
        x, y = np.array(line.split(), float).reshape(-1, 2).T - 200
        if np.hypot(x, y).max() < 180:
            assert np.ptp(np.hypot(x, y)) < 1
            assert (np.diff(np.unwrap(np.arctan2(-y, x))) > 0).all()


def write_named_box(file, low, high, pieces=1):
    """Each side is a solid, or so many squared."""
    with file.open("w") as stl:
        for axis, side, i, j in np.ndindex(3, 2, pieces, pieces):
            shares = [[side, (i + a) / pieces, (j + b) / pieces] for a, b in [(0, 0), (1, 0), (1, 1), (0, 1)]]
            corners = low + np.roll(shares, axis, axis=1) * np.subtract(high, low)
            stl.write(f"solid <{'xyz'[axis]}{side}>{'' if pieces == 1 else f'{i}_{j}'}\n")
            for triangle in (corners[:3], corners[[0, 2, 3]]):
                vertices = "".join(f"vertex {x} {y} {z}\n" for x, y, z in triangle)
                stl.write(f"facet normal 0 0 0\nouter loop\n{vertices}endloop\nendfacet\n")
            stl.write("endsolid\n")


def solid_forces(lbm, part="ball"):
    """Checks that they add up."""
    summary = lbm.summary()
    split = summary["solid_forces"][part]
    for key in ("final", "mean"):
        whole = [summary[key][f"{part}.force_{axis}"] for axis in "xyz"]
        np.testing.assert_allclose(np.sum(split[key], axis=0), whole, atol=1e-8 * np.abs(split[key]).sum())
    return split


BOX = ["geometry.ball={file: box.stl}", "time={steps: 30, average_from: 0, ramp: 0}"]
SLIDING = "boundaries.belt={type: wall, at: 'ball/<z1>', velocity: [20*t, 0, 0]}"


@pytest.mark.parametrize("more", [SLIDING, "refine.skin={near: ball, cell_size: 2.5 cm, distance: 0.1}"])
def test_solids_share_their_parts_force_on_any_ranks_and_across_a_resume(lbm, more):
    write_named_box(lbm.folder / "box.stl", [0.31, 0.16, 0.11], [0.52, 0.34, 0.29])
    settings = [*BOX, more, "time.step=4 ms", "output.history.every=3 steps"]
    lbm.run(settings=settings)
    split, pictures = solid_forces(lbm), (lbm.results / "cuts.cbor").read_bytes()
    assert split["names"] == ["<x0>", "<x1>", "<y0>", "<y1>", "<z0>", "<z1>"]
    assert {"<x0>", "Whole part"} <= set(Page(lbm.results / "report.html").texts)
    lbm.run("--overwrite", settings=[*settings, "time.steps=15"])
    lbm.run("--resume", settings=settings, ranks=2)
    assert solid_forces(lbm) == split
    assert (lbm.results / "cuts.cbor").read_bytes() == pictures


def test_each_solid_bears_the_pressure_on_its_own_area(lbm):
    write_named_box(lbm.folder / "box.stl", [0.3, 0.1, 0.1], [0.9, 0.4, 0.3])
    still = ["boundaries.wind.velocity=[0, 0, 0]", "initial.pressure=0.01", "domain.cell_size=2.5 cm"]
    lbm.run(settings=[BOX[0], *still, "time={steps: 0, step: 1 ms}"])
    areas = np.diag([0.3 * 0.2, 0.6 * 0.2, 0.6 * 0.3])
    expected = [sign * 0.01 * area for area in areas for sign in (1, -1)]
    np.testing.assert_allclose(lbm.summary()["solid_forces"]["ball"]["final"], expected, rtol=0.08, atol=3e-5)


def test_many_solids_make_a_short_table(lbm):
    write_named_box(lbm.folder / "box.stl", [0.31, 0.16, 0.11], [0.52, 0.34, 0.29], pieces=15)
    lbm.run(settings=BOX)
    assert len(solid_forces(lbm)["names"]) >= 6 * 15**2
    assert (lbm.results / "report.html").read_text().count("<td>&lt;") <= 25
    assert len(lbm.table()) < 30


def test_a_part_that_spins_has_views_and_solids(lbm):
    write_named_box(lbm.folder / "box.stl", [-0.15, -0.06, -0.06], [0.15, 0.06, 0.06])
    case = """\
fluid: {kinematic_viscosity: 2.0e-3}
domain: {min: [-0.6, -0.6, -0.5], max: [0.6, 0.6, 0.5], cell_size: 0.05}
geometry: {paddle: {file: box.stl, spin: {axis: [0, 0, 1], speed: 60 rpm}}}
time: {steps: 20, average_from: 0, ramp: 0}
"""
    lbm.run(case=case)
    assert "" not in solid_forces(lbm, "paddle")["names"]
    assert answers(lbm)[1].startswith("paddle torque")
    assert [np.ptp(view[..., 0] - view[..., 2]) > 0.3 for view in views(lbm)] == [True, True]


def test_solids_of_an_obj_file_go_by_object_and_group_and_show_no_path(lbm):
    corners = "v 0.3 0.1 0.1\nv 0.6 0.1 0.1\nv 0.3 0.4 0.1\nv 0.3 0.1 0.35\n"
    faces = "f 1 2 3\no tent\ng door\nf 1 3 4\ng side\nf 1 2 4\no /home/doe/cad/roof.stp\nf 2 3 4\n"
    (lbm.folder / "tent.obj").write_text(corners + faces)
    lbm.run(settings=["geometry.ball={file: tent.obj}", BOX[1]])
    assert solid_forces(lbm)["names"] == ["tent/door", "tent/side", "/home/doe/cad/roof.stp", ""]
    page = (lbm.results / "report.html").read_text()
    assert "<td>roof.stp<" in page and "The rest" in page and "/home/doe" not in page
