"""report.html, after a run and from lbm report."""

import base64
import io
import json
import re
import shutil
from html.parser import HTMLParser

import numpy as np
import pytest
from conftest import PROGRAM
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


def test_a_run_that_blew_up_says_so(lbm):
    collision = "initial.velocity=['x < 0.8 ? 19 : -19', 'y < 0.25 ? 4 : -4', 0]"
    printed = lbm.run(settings=[collision, "time={steps: 5000, step: 1 ms}"], code=4).stderr
    assert {"This run diverged", lbm.summary()["error"]} <= set(Page(lbm.results / "report.html").texts)
    assert lbm.summary()["error"] in printed
