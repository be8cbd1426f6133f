"""Parameters, sweeps, grid studies and wind comfort."""

import csv
import json
import math
import shutil
import signal
import subprocess

import numpy as np
import pytest
from conftest import PROGRAM, ROOT, TUNNEL, last_of, read_fields, wait_until

SWEEP = TUNNEL.replace("velocity: [1, 0, 0]", "velocity: [speed, 0, 0]") + (
    "parameters: {speed: 1}\n"
    "output: {snapshots: none}\n"
    "study: {vary: {parameters.speed: [1, 2], geometry.ball.sphere.radius: [8 cm, 10 cm]}}\n"
)


def command(lbm, *arguments, case=SWEEP):
    (lbm.folder / "case.yaml").write_text(case)
    return [PROGRAM, "study", "case.yaml", "--output", "study", *arguments]


def study(lbm, *arguments, case=SWEEP, code=0):
    return lbm.call(command(lbm, *arguments, case=case), code)


def table(lbm):
    return list(csv.DictReader((lbm.folder / "study" / "study.csv").read_text().splitlines()))


@pytest.mark.parametrize(
    ("parameters", "text", "speed"),
    [
        ("{u: 0.5}", "2*u + 0.25", 1.25),
        ("{u: 1.8 km/h}", "u", 0.5),
        ("{u: 1.8 km/h}", "-(-u)*3", 1.5),
        ("{u: 1.8}", "u km/h", 0.5),
        ("{h: 0.9, km: 7}", "2 * h km/h", 0.5),
        ("{h: 0.9}", "h + 0.9km/h", 0.5),
        ("{e: 2, u: e*1e-1, v: u + 3e-1}", "v", 0.5),
        ("{tilt: 60 deg}", "cos(tilt)", 0.5),
        ("{a: 30 deg, b: 2*a}", "cos(b)", 0.5),
        ("{shape: 4*y}", "shape/2", 0.5),
    ],
)
def test_a_parameter_stands_in_any_formula(lbm, parameters, text, speed):
    lbm.run(settings=[f"parameters={parameters}", f"boundaries.wind.velocity.0={text}"])
    assert lbm.summary()["final"]["wind.flow_rate"] == pytest.approx(0.2 * speed, rel=1e-3)


def test_parameters_serve_counts_angles_and_columns(lbm):
    lbm.run(
        settings=[
            "parameters={n: 3, half: 15 deg, turn: -2*half, cd: 2}",
            "time.steps=2*n",
            "output.history.every=n steps",
            "geometry.ball.rotate={axis: [0, 0, 1], angle: turn, about: [0.4, 0.25, 0.2]}",
            "columns.twice=cd*ball.cd",
        ]
    )
    history = lbm.table()
    assert history["step"] == [0, 3, 6]
    assert history["twice"][-1] == pytest.approx(2 * history["ball.cd"][-1])


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        (["parameters={u: 2 m}", "boundaries.wind.velocity.0=u"], "is a length, but this must be a speed"),
        (["parameters={u: 2 km/h}", "boundaries.wind.velocity.0=u + 1 km/h"], "Remove one of the two units"),
        (["parameters={u: 2*v, v: 1}"], "the parameters above it"),
        (["parameters={t: 1}"], "has a meaning already"),
        (["parameters={a-b: 1}"], "Rename it"),
        (["parameters={rise: 5 K}", "heat={reference_temperature: 20 + rise}"], "or a difference"),
        (["parameters={a: 30 deg}", "domain.wind_from=a + 240"], "count as radians"),
        (["parameters={mass: 2}", "columns.a=1/mass"], "both a parameter and a column"),
        (["study={grids: 0}"], "study.grids"),
        (["domain.periodic=y", "domain.coarsening=1.5"], "a periodic one whole cells"),
    ],
)
def test_a_run_names_mistakes_in_these_keys(lbm, settings, words):
    assert words in lbm.run(settings=settings, code=2).stderr


def test_a_sweep_has_a_row_for_each_run_as_that_would_give_alone(lbm):
    assert "[4/4]" in study(lbm).stdout
    rows = table(lbm)
    assert [(row["parameters.speed"], row["geometry.ball.sphere.radius"]) for row in rows] == [
        (speed, radius) for speed in ("1", "2") for radius in ("8 cm", "10 cm")
    ]
    lbm.run(case=SWEEP, settings=["parameters.speed=2", "geometry.ball.sphere.radius=0.08"])
    assert float(rows[2]["ball.cd"]) == lbm.summary()["final"]["ball.cd"]
    page = (lbm.folder / "study" / "report.html").read_text()
    assert all(f'href="{row["folder"]}/report.html"' in page for row in rows)
    assert "<svg" in page and str(lbm.folder) not in page

    study(lbm)
    assert (lbm.folder / "study.1" / rows[0]["folder"] / "summary.json").exists()
    assert (lbm.folder / "study.1" / "study.csv").exists()


def test_a_study_survives_runs_that_fail_and_resumes_the_rest(lbm):
    settings = [
        "--set=initial.velocity=['x < 0.8 ? 19*speed : -19*speed', 'y < 0.25 ? 4*speed : -4*speed', 0]",
        "--set=boundaries.wind.velocity.0=1",
        "--set=time={steps: 1000, step: 1 ms}",
    ]
    done = study(lbm, *settings, "--set=study.vary={parameters.speed: [1, fast, 0.1]}", code=4)
    assert [row["status"] for row in table(lbm)] == ["diverged", "failed", "finished"]
    assert "'fast' is unknown" in done.stderr and "blew up" in table(lbm)[0]["message"]
    summary = lbm.folder / "study" / table(lbm)[2]["folder"] / "summary.json"
    written = summary.stat().st_mtime_ns

    study(lbm, "--resume", *settings, "--set=study.vary={parameters.speed: [0, 0.1]}")
    assert [row["status"] for row in table(lbm)] == ["finished", "finished"]
    assert summary.stat().st_mtime_ns == written


def test_a_resume_repeats_runs_whose_outputs_have_changed(lbm):
    study(lbm, "--set=study.vary={parameters.speed: [2]}")
    before = float(table(lbm)[0]["ball.cd"])
    changed = ["--set=geometry.ball.coefficients.area=0.06", "--set=study.vary={parameters.speed: [2, 2.1]}"]
    study(lbm, "--resume", *changed)
    halved, faster = (float(row["ball.cd"]) for row in table(lbm))
    assert halved == pytest.approx(before / 2) and faster > halved


def test_patches_follow_the_faces_that_a_coarser_grid_moves(lbm):
    patch = "{type: outlet, at: x_max, within: {box: {min: [1.25, 0, 0], max: [1.25, 0.5, 0.2]}}}"
    settings = ["domain.max.0=1.25", f"boundaries.exit={patch}", "time={end: 0.05}", "study={grids: 3}"]
    study(lbm, *(f"--set={setting}" for setting in settings))
    assert len({row["cell_size"] for row in table(lbm)}) == 3


def test_a_stopped_study_goes_on_from_its_checkpoint(lbm):
    process = subprocess.Popen(
        command(lbm, "--set=time.steps=1000000"), cwd=lbm.folder, stdout=subprocess.DEVNULL
    )
    wait_until(lambda: any((lbm.folder / "study").glob("*/history.csv")))
    process.send_signal(signal.SIGTERM)
    assert process.wait() == 75
    assert [row["status"] for row in table(lbm)] == ["stopped", "waiting", "waiting", "waiting"]
    summary = lbm.folder / "study" / table(lbm)[0]["folder"] / "summary.json"
    reached = json.loads(summary.read_text())["steps"]
    study(lbm, "--resume", f"--set=time.steps={reached + 10}")
    assert json.loads(summary.read_text())["first_step"] == reached
    assert {row["status"] for row in table(lbm)} == {"finished"}


def test_the_tasks_of_an_array_fill_one_table(lbm):
    assert len(study(lbm, "--list").stdout.splitlines()) == 4
    study(lbm, "--index=3", "--set=time.steps=7")
    tasks = [subprocess.Popen(command(lbm, f"--index={n}", "--quiet"), cwd=lbm.folder) for n in range(3)]
    assert [task.wait() for task in tasks] == [0, 0, 0]
    assert [row["status"] for row in table(lbm)] == ["finished"] * 3 + ["waiting"]
    study(lbm, "--index=3")
    assert {row["step"] for row in table(lbm)} == {"20"}
    assert "from 0 to 3" in study(lbm, "--index=4", code=2).stderr


def test_the_tasks_of_an_array_remember_a_failure(lbm):
    vary = "--set=study.vary={columns.status: [nothing.cd, ball.cd]}"
    study(lbm, vary, "--index=0", code=2)
    study(lbm, vary, "--index=1")
    assert [row["status"] for row in table(lbm)] == ["failed", "finished"]
    assert "no column" in table(lbm)[0]["message"]


def test_varied_files_count_from_the_case(lbm):
    (lbm.folder / "models").mkdir()
    for name in ("a", "b"):
        shutil.copy(ROOT / "configs/models/ball.stl", lbm.folder / "models" / f"{name}.stl")
    parts = ", ".join(
        f"{{file: {name}.stl, unit: mm, translate: [0.4, 0.25, 0.2]}}"
        for name in ("a", lbm.folder / "models/b")
    )
    (lbm.folder / "models/case.yaml").write_text(
        TUNNEL + f"study: {{vary: {{geometry.ball: [{parts}, null]}}}}"
    )
    for index in range(3):
        lbm.call([PROGRAM, "study", "models/case.yaml", "--output=study", f"--index={index}"])
    assert [(row["status"], bool(row["ball.force_x"])) for row in table(lbm)] == [
        ("finished", has) for has in (True, True, False)
    ]
    assert lbm.folder.name not in (lbm.folder / "study" / "report.html").read_text()


def test_users_text_stays_text(lbm):
    study(lbm, """--set=study.vary={columns.a: ["-1 < 2 ? 1 : 0", "+3"]}""")
    rows = table(lbm)
    assert rows[0]["columns.a"].startswith("'-1 <") and rows[0]["a"] == "1"
    assert "-1 &lt; 2" in (lbm.folder / "study" / "report.html").read_text()


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("study=null", "nothing to study"),
        ("study.vary={parameters.speed: 3}", "must be a list"),
        ("study.vary={parameters.speed: [1, 1]}", "stands twice"),
        ("study.vary={domain.cel_size: [0.1, 0.2]}", "cell_size"),
        ("study.grids=2", "Give `time.end`"),
        ("study.vary={parameters.sped: [1, 2]}", "no parameter of the case"),
        ("parameters.speed=3", "would do nothing"),
        (f"study.vary={{a: {list(range(40))}, b: {list(range(40))}}}", "up to 1000"),
        ("study.wind_comfort={rose: none.epw, plane: p}", "none.epw"),
    ],
)
def test_a_study_that_cannot_run_is_refused(lbm, setting, words):
    assert words in study(lbm, f"--set={setting}", code=2).stderr
    assert not (lbm.folder / "study").exists()


def test_python_gives_a_studys_table(lbm, monkeypatch):
    import lbm as package

    (lbm.folder / "case.yaml").write_text(SWEEP)
    monkeypatch.chdir(lbm.folder)
    rows = package.study(
        "case.yaml", overrides={"study.vary": {"parameters.speed": [0.5, "fast", 1]}}, quiet=True
    )
    assert list(rows["status"]) == ["finished", "failed", "finished"]
    assert rows["wind.flow_rate"][2] == pytest.approx(0.2, rel=1e-3)
    assert package.Results(rows["folder"][0]).summary["final"]["ball.cd"] == pytest.approx(rows["ball.cd"][0])
    with pytest.raises(package.InputError, match="nothing to study"):
        package.study("case.yaml", overrides={"study": None})


def test_a_grid_study_finds_the_order_and_the_answer_of_a_decaying_wave(lbm):
    """It is flat, and heated. So the coarser grids are thicker, which neither figure may show."""
    case = """\
fluid: {density: 1, specific_heat: 1, kinematic_viscosity: 0.01, prandtl: 1}
domain: {min: [0, 0, 0], max: [1, 0.5, 1/32], cells: [32, 16, 1], periodic: [x, y, z]}
heat: {gravity: [0, 0, 0], reference_temperature: 0 degC}
initial: {temperature: cos(2*pi*x) degC}
zones:
  heater: {box: {min: [0, 0, 0], max: [1, 0.5, 1/32]}, power: 1/64}
probes: {crest: {box: {min: [0, 0, 0], max: [0.25, 0.5, 1/32]}}}
columns: {wave: crest.temperature - temperature.mean, air: mass}
time: {end: 2.592, step: 0.0005}
study: {grids: 3}
output: {snapshots: none, history: none}
"""
    study(lbm, case=case)
    rows = table(lbm)
    assert [round(1 / float(row["cell_size"])) for row in rows] == [32, 16, 8]
    for row in rows:
        assert float(row["temperature.mean"]) == pytest.approx(2.592, rel=1e-3)
        assert float(row["mass"]) == float(row["air"]) == pytest.approx(1 / 64)
    exact = 2 / math.pi * math.exp(-0.01 * 4 * math.pi**2 * 2.592)
    error = abs(float(rows[0]["wave"]) - exact)
    assert float(rows[0]["wave.order"]) == pytest.approx(2, abs=0.1)
    assert abs(float(rows[0]["wave.extrapolated"]) - exact) < 0.1 * error
    assert error < float(rows[0]["wave.error_band"]) < 1.5 * error


SITE = """\
domain: {origin: [500, 800, 0], min: [-48, -48, 0], max: [72, 48, 42], cell_size: 6}
geometry: {tower: {box: {min: [494, 788, 0], max: [512, 812, 24]}}}
boundaries:
  wind: {type: inlet, at: x_min, profile: {log: {speed: 6, height: 20, roughness_length: 0.3}}}
  exit: {type: outlet, at: x_max}
  sides: {type: slip, at: [y_min, y_max, z_max]}
time: {end: 20, average_from: 10}
output: {snapshots: none, checkpoints: none, planes: {street: {above: z_min, height: 3}}}
study: {wind_comfort: {rose: rose.csv, plane: street}}
"""
ROSE = [(0, 20, 6, 2), (90, 10, 4, 1.6), (225, 45, 7, 2.2), (270, 20, 6.5, 2)]
AT_TEN_METRES = 6 * math.log1p(10 / 0.3) / math.log1p(20 / 0.3)


def speed_ratios(lbm, points):
    """For each run, at the points of the map."""
    ratios = []
    for row in table(lbm):
        plane = last_of(lbm.folder / "study" / row["folder"] / "planes" / "street.pvd")
        speeds = {
            (round(x), round(y)): speed
            for (x, y, _), speed in zip(plane["points"], plane["mean_speed"], strict=True)
        }
        ratios.append([speeds[round(x), round(y)] / AT_TEN_METRES for x, y, _ in points])
    return np.array(ratios, float)


def comfort_map(lbm):
    fields = read_fields(lbm.folder / "study" / "wind_comfort.vts", 0)
    is_air = fields["solid"] == 0
    return {name: array[is_air] for name, array in fields.items()}, fields.points[is_air]


def test_lawsons_classes_are_those_worked_out_from_the_planes(lbm):
    lines = ["direction,frequency,weibull_scale,weibull_shape", *(",".join(map(str, row)) for row in ROSE)]
    (lbm.folder / "rose.csv").write_text("\n".join(lines))
    study(lbm, case=SITE)
    assert [row["domain.wind_from"] for row in table(lbm)] == [f"{row[0]} deg" for row in ROSE]
    arrays, points = comfort_map(lbm)
    ratios = speed_ratios(lbm, points)

    def above(speed):
        return sum(
            f / 100 * np.exp(-((speed / (c * r)) ** k)) for (_, f, c, k), r in zip(ROSE, ratios, strict=True)
        )

    np.testing.assert_allclose(arrays["percent_over_6"], 100 * above(6), rtol=1e-4, atol=1e-9)
    np.testing.assert_equal(arrays["comfort_class"], sum(above(speed) > 0.05 for speed in (4, 6, 8, 10)))
    np.testing.assert_equal(arrays["safety_class"], sum(above(speed) > 0.00023 for speed in (15, 20)))
    assert len(set(arrays["comfort_class"])) > 2 and len(points) > 100
    assert "strolling" in (lbm.folder / "study" / "report.html").read_text()


def test_planes_of_different_spacing_make_one_map(lbm):
    (lbm.folder / "rose.csv").write_text(
        "Direction;Frequency;Weibull scale;Weibull shape\nN;50;7;2\nSW;50;7;2\n"
    )
    study(lbm, "--set=refine.auto.cells=8000", case=SITE)
    assert len({row["cell_size"] for row in table(lbm)}) == 2
    _, points = comfort_map(lbm)
    assert points[:, 0].max() > 540 and points[:, 0].min() < 460
    assert "No point of the plane" in study(lbm, "--set=time.average_from=30", case=SITE, code=2).stderr


def test_nens_classes_count_the_hours_of_a_weather_file(lbm):
    random = np.random.default_rng(1)
    bearings, speeds = 10 * random.integers(0, 37, 500), np.round(5 * random.weibull(2, 500), 1)
    head = ["LOCATION,Nowhere,,,,,0,0,0,0", "COMMENTS 1,made up", "DATA PERIODS,1,1,Data,Sunday, 1/ 1,12/31"]
    hours = [
        f"2001,1,1,1,0,?,{'0,' * 14}{bearing},{speed},0,0"
        for bearing, speed in [*zip(bearings, speeds, strict=True), (999, 999)]
    ]
    (lbm.folder / "station.epw").write_text("\r\n".join(head + hours))
    comfort = "{rose: station.epw, plane: street, standard: nen8100, roughness_length: 0.03}"
    study(
        lbm,
        f"--set=study={{vary: {{domain.wind_from: [5 deg, 185 deg]}}, wind_comfort: {comfort}}}",
        case=SITE,
    )
    arrays, points = comfort_map(lbm)
    at_sixty_metres = 6 * math.log1p(60 / 0.3) / math.log1p(20 / 0.3)
    station = at_sixty_metres * math.log1p(10 / 0.03) / math.log1p(60 / 0.03)
    ratios = speed_ratios(lbm, points)[(abs(bearings - 185) < 90).astype(int)] * AT_TEN_METRES / station
    share = (speeds[:, None] * ratios > 5).mean(axis=0)
    np.testing.assert_allclose(arrays["percent_over_5"], 100 * share, atol=1e-4)
    assert share.max() > 0.02
    clear = np.all([abs(share - limit) > 1e-6 for limit in (0.025, 0.05, 0.1, 0.2)], axis=0)
    np.testing.assert_equal(
        arrays["comfort_class"][clear], sum(share > limit for limit in (0.025, 0.05, 0.1, 0.2))[clear]
    )


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("0,3,5,2\n90,4,5,2", "add up to 7"),
        ("0,50,5,2\n360,50,5,2", "repeats a direction"),
        ("N,100,0,2", "not above zero"),
    ],
)
def test_a_rose_that_makes_no_sense_is_refused(lbm, rows, words):
    (lbm.folder / "rose.csv").write_text("direction,frequency,weibull_scale,weibull_shape\n" + rows)
    assert words in study(lbm, case=SITE, code=2).stderr


@pytest.mark.parametrize("case", sorted((ROOT / "configs").glob("*_study.yaml")), ids=lambda path: path.stem)
def test_every_run_of_a_shipped_study_can_be_read(lbm, case):
    runs = lbm.call([PROGRAM, "study", case, "--list"]).stdout.splitlines()
    assert len(runs) > 2 and all(len(line.split()) == 2 for line in runs)
