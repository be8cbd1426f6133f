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
    mean, error = map(float, page.texts[page.texts.index("ball.cd") + 1].split("±"))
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
