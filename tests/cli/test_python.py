"""The Python package, as its users call it."""

import json
import os
import pickle
import re
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import yaml
from conftest import PROGRAM, ROOT, TUNNEL, wait_until

import lbm

CASE = yaml.safe_load(TUNNEL)

# Its velocity gives away where each value belongs.
LINEAR = {
    "domain": {"min": [1, 2, 3], "max": [7, 7, 7], "cell_size": 0.5, "periodic": ["x", "y", "z"]},
    "initial": {"velocity": ["x", "2*y", "-z"]},
    "time": {"steps": 0},
}
SPOT = {"refine.spot": {"sphere": {"center": [3, 4, 5], "radius": 0.4}, "cell_size": 0.25}}
TURNED = {"domain.origin": [1, 1, 0], "domain.wind_from": "30 deg"}


@pytest.fixture(autouse=True)
def working_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("LBM", os.path.abspath(PROGRAM))
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "python"))
    monkeypatch.chdir(tmp_path)


def assert_in_place(fields):
    np.testing.assert_allclose(fields["velocity"], fields.points * [1, 2, -1], atol=1e-4)


def test_a_dictionary_of_numpy_values_runs_as_its_file_does(capsys):
    Path("cases").mkdir()
    Path("cases/Büro 1.yaml").write_text(TUNNEL + "heat:\n")
    from_file = lbm.run(Path("cases/Büro 1.yaml"), quiet=True)
    assert from_file.folder == Path("results/Büro 1").resolve()
    assert capsys.readouterr().out == ""

    domain = {"min": np.zeros(3, int), "max": np.float32([1.2, 0.5, 0.4]), "cell_size": np.array(0.05)}
    time = {"steps": np.int64(20), "ramp": 0, "stop_when": {"above": {"ball.cd": 1e9}}}
    overrides = {"boundaries.wind.velocity": (np.float64(1), 0, 0), "output.snapshots.compress": np.True_}
    results = lbm.run(CASE | {"domain": domain, "time": time, "heat": None}, overrides=overrides)
    assert results.history.equals(from_file.history)
    assert "temperature.mean" in results.history
    printed = capsys.readouterr()
    assert "Finished" in printed.out and "Warning: The run has reached its end" in printed.err
    assert sorted(os.listdir()) == ["cases", "results"]


def test_tables_have_nan_and_no_apostrophes():
    Path("taps.csv").write_text("x,y,z,=label\n0.4,0.25,0.2,=A1\n0.8,0.25,0.2,NA\n0.9,0.25,0.2,'tis\n")
    probes = {"taps": {"points": Path("taps.csv")}, "-inside": {"point": [0.4, 0.25, 0.2]}}
    overrides = {"time.steps": 60, "time.average_from": 0, "output.history.every": "1 step"}
    results = lbm.run(CASE | {"probes": probes}, overrides=overrides)
    history, taps = results.history, results.probes["taps"]
    assert list(taps["=label"]) == ["=A1", "NA", "'tis"]
    assert list(taps["speed"].isna()) == [True, False, False]
    assert history["-inside.speed"].isna().all()
    assert list(history.select_dtypes(exclude=float)) == ["step"]
    assert history["ball.cd"].iloc[-1] == pytest.approx(results.summary["final"]["ball.cd"], rel=1e-12)
    assert results.spectra["frequency"].is_monotonic_increasing and "ball.cd" in results.spectra
    assert results.mean["rms_velocity"].shape == (8, 10, 24, 3)
    assert results.mean.time == pytest.approx(results.summary["time"])


@pytest.mark.parametrize("form", ["hdf5", "vtk"])
@pytest.mark.parametrize(
    "overrides, shape",
    [({}, (8, 10, 12)), (TURNED, (8, 10, 12)), (TURNED | {"domain.max": [1.5, 7, 3.5]}, (1, 10, 1))],
)
def test_a_uniform_snapshot_has_its_coordinates(form, overrides, shape):
    [snapshot] = lbm.run(LINEAR, overrides=overrides | {"output.snapshots.format": form}).snapshots
    assert snapshot.x.shape == snapshot["pressure"].shape == shape
    assert (snapshot.time, snapshot.cell_size) == (0, 0.5)
    assert_in_place(snapshot)
    table = snapshot.to_dataframe()
    np.testing.assert_allclose(table["velocity_y"], 2 * table["y"], atol=1e-4)


@pytest.mark.parametrize(
    "form, ranks, refine", [("hdf5", None, SPOT), ("vtk", None, SPOT), ("vtk", 2, SPOT), ("vtk", 2, {})]
)
def test_refined_and_split_snapshots_are_whole(form, ranks, refine):
    [snapshot] = lbm.run(LINEAR, overrides=refine | {"output.snapshots.format": form}, ranks=ranks).snapshots
    assert_in_place(snapshot)
    if refine:
        assert snapshot.volume.sum() == pytest.approx(6 * 5 * 4)
        np.testing.assert_allclose(snapshot.cell_size, 0.5 / 2.0 ** snapshot["grid level"])


def test_planes_and_surfaces_are_series():
    output = {"planes": {"mid": {"y": 0.25, "every": "10 steps"}}, "surfaces": {"every": "end"}}
    results = lbm.run(CASE | {"output": output})
    planes, ball = results.planes["mid"], results.surfaces["ball"][-1]
    assert [plane.time for plane in planes[1:]] == planes.times[1:] and len(planes) == 3
    assert planes[-1]["pressure"].shape == (8, 1, 24)
    np.testing.assert_allclose(planes[-1].y, 0.25)
    volume = np.sum(ball.points * ball.area_vectors) / 3
    assert volume == pytest.approx(4 / 3 * np.pi * 0.1**3, rel=0.05)
    with pytest.raises(KeyError, match="Choose from .*wall_shear"):
        ball["shear"]


def test_results_follow_their_folder_and_never_show_another_runs():
    first = lbm.run(CASE)
    snapshots = first.snapshots
    second = lbm.run(CASE, overrides=["time.steps=10"])
    assert first.folder.name == "case.1" and first.history["step"].iloc[-1] == 20
    assert snapshots[-1].time == pytest.approx(first.summary["time"])
    third = lbm.run(CASE, overwrite=True)
    with pytest.raises(lbm.ResultsError, match="overwritten"):
        len(second.history)
    assert lbm.run(CASE, resume=True).summary == third.summary


def test_a_folder_of_the_first_release_opens():
    subprocess.run(["tar", "--no-same-owner", "-xf", Path(__file__).with_name("room_0.1.0.tgz")], check=True)
    room = lbm.Results("room")
    assert room.history["step"].iloc[-1] == room.summary["steps"] == 979
    assert room.snapshots[-1]["temperature"].shape == room.mean.x.shape == tuple(room.summary["cells"][::-1])
    assert room.probes == room.planes == room.surfaces == {}
    with pytest.raises(lbm.ResultsError, match="no spectra.csv"):
        len(room.spectra)
    with pytest.raises(lbm.ResultsError, match="holds no results"):
        lbm.Results(".")

    # As if it had been killed.
    Path("room/summary.json").unlink()
    os.truncate("room/history.csv", os.path.getsize("room/history.csv") - 3)
    assert lbm.Results("room").history.equals(room.history[:-1])


def test_check_gives_the_forecast_or_all_mistakes():
    assert lbm.check(CASE, overrides={"geometry": None})["cells"] == [24, 10, 8]
    with pytest.raises(lbm.InputError, match="(?s)2 mistakes.*Did you mean `ramp`") as caught:
        lbm.check(CASE | {"time": {"steps": 1, "ramb": 0}, "fluid": {"density": "1 m"}})
    assert caught.value.exit_code == 2


@pytest.mark.parametrize(
    "error, message, options",
    [
        (lbm.InputError, r"^--set time.ramp=-1: .*\.$", {"overrides": {"time.ramp": -1}, "ranks": 2}),
        (lbm.InputError, "time.end: .* type function", {"overrides": {"time.end": lambda: 1}}),
        (lbm.InputError, "too long", {"overrides": {"zones.a.fan.curve": np.ones((20000, 2))}}),
        (lbm.InputError, "excludes", {"overwrite": True, "resume": True}),
        (lbm.ResourceError, "memory", {"overrides": {"domain.cell_size": "0.05 mm"}}),
    ],
)
def test_failures_have_their_types_and_messages(error, message, options):
    with pytest.raises(error, match=message):
        lbm.run(CASE, **options)


def test_a_run_that_ends_early_hands_over_its_results():
    collision = {"initial.velocity": ["x < 0.8 ? 19 : -19", "y < 0.25 ? 4 : -4", 0]}
    with pytest.raises(lbm.DivergenceError, match="blew up") as caught:
        lbm.run(CASE, overrides=collision | {"time": {"steps": 5000, "step": "1 ms"}})
    # A pool of processes passes it on in this way.
    assert pickle.loads(pickle.dumps(caught.value)).results.summary["status"] == "diverged"
    with pytest.raises(lbm.StoppedError, match="has a checkpoint.*resume=True") as caught:
        lbm.run(CASE, overrides={"time.steps": 10**7}, wall_time=0.1, output=Path("long"))
    assert caught.value.results.summary["status"] == "stopped"


@pytest.mark.parametrize("send, ranks", [(os.killpg, None), (os.kill, None), (os.killpg, 2)])
def test_ctrl_c_leaves_a_checkpoint(send, ranks):
    """A terminal signals the whole group, and a notebook may signal Python alone."""
    script = f"""\
import lbm, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
lbm.run({CASE}, overrides=["time.steps=1e6"], ranks={ranks}, quiet=True)
"""
    python = subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE, start_new_session=True)
    wait_until(Path("results/case/history.csv").exists)
    send(python.pid, signal.SIGINT)
    assert python.communicate(timeout=120)[1].endswith(b"KeyboardInterrupt\n")
    stopped = lbm.Results("results/case").summary
    assert stopped["status"] == "stopped"
    resumed = lbm.run(CASE, overrides={"time.steps": stopped["steps"] + 5}, resume=True)
    assert resumed.summary["first_step"] == stopped["steps"]


def test_the_program_is_found_by_lbm_and_then_on_the_path(monkeypatch):
    program = os.environ["LBM"]
    monkeypatch.setenv("PATH", os.getcwd())
    monkeypatch.delenv("LBM")
    with pytest.raises(lbm.ProgramNotFoundError, match="on the PATH.*scripts/setup"):
        lbm.run(CASE)
    Path("lbm").symlink_to(program)
    assert lbm.run(CASE).summary["status"] == "finished"
    with pytest.raises(lbm.ProgramNotFoundError, match="no mpirun"):
        lbm.run(CASE, ranks=2)
    monkeypatch.setenv("LBM", "missing")
    with pytest.raises(lbm.ProgramNotFoundError, match="LBM is set to missing"):
        lbm.run(CASE)


def test_a_run_and_its_summary_import_no_large_library():
    script = (
        f"import json, lbm, sys; lbm.run({CASE}, quiet=True).summary; print(json.dumps(list(sys.modules)))"
    )
    imported = json.loads(subprocess.check_output([sys.executable, "-c", script]))
    assert not {"numpy", "pandas", "h5py", "vtkmodules"} & set(imported)


def test_the_package_has_the_programs_version():
    [version] = re.findall(r'^version = "(.+)"', (ROOT / "pyproject.toml").read_text(), re.M)
    assert f"project(lbm VERSION {version} " in (ROOT / "CMakeLists.txt").read_text()


def test_the_manuals_example_runs():
    [example] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S)
    exec(example, {})
