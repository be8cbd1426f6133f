"""Stopping a run, in every way, and resuming it."""

import json
import os
import random
import shlex
import shutil
import signal
import subprocess
import time

import h5py
import numpy as np
import pytest
from conftest import PROGRAM, ROOT, assert_same_results, children, contents, fields, series, wait_until

OUTPUTS = [
    "time.ramp=0.3",
    "output={history: {every: 5 steps}, snapshots: {every: 50 steps}}",
    "solver.layout=compact",
]
ENDLESS = [*OUTPUTS, "time.steps=1e9"]


def saving(every, steps, *more):
    return [*OUTPUTS, f"time.steps={steps}", f"output.checkpoints.every={every} steps", *more]


def last_velocity(results):
    return fields(series(results)[-1][1])["velocity"]


@pytest.mark.parametrize("layout", ["layout: compact", "layout: distributions", "precision: double"])
@pytest.mark.parametrize(("before", "after"), [(None, None), (4, 3)])
def test_two_parts_on_any_ranks_are_the_whole_run(lbm, layout, before, after):
    solver = f"solver={{{layout}}}"
    lbm.run(ranks=before, settings=saving(1000, 101, solver))
    assert "(step 101)" in lbm.run("--resume", ranks=after, settings=saving(1000, 200, solver)).stdout
    expected = lbm.reference(settings=saving(1000, 200, solver))
    assert (lbm.results / "history.csv").read_text() == (expected / "history.csv").read_text()
    np.testing.assert_equal(last_velocity(lbm.results), last_velocity(expected))
    assert [int(file.stem[5:]) for _, file in series(lbm.results)] == [0, 50, 100, 101, 150, 200]
    assert (lbm.summary()["first_step"], lbm.summary()["steps"]) == (101, 200)


def test_layout_precision_and_device_may_change(lbm):
    solvers = [
        "layout: compact",
        "precision: double",
        "layout: distributions, device: cpu",
        "layout: compact",
    ]
    for part, solver in enumerate(solvers):
        lbm.run("--resume", settings=saving(1000, 50 * (part + 1), f"solver={{{solver}}}"))
    assert lbm.summary()["first_step"] == 150
    expected = last_velocity(lbm.reference(settings=saving(1000, 200)))
    assert np.linalg.norm(last_velocity(lbm.results) - expected) < 1e-5 * np.linalg.norm(expected)


def test_finished_run_can_be_extended_by_default(lbm):
    lbm.run(settings=[*OUTPUTS, "time.steps=50"])
    assert [file.name for file in lbm.checkpoints()] == ["step_000000050.h5"]
    lbm.run("--resume", settings=[*OUTPUTS, "time.steps=100"])
    assert lbm.summary()["first_step"] == 50
    assert_same_results(lbm.results, lbm.reference(settings=[*OUTPUTS, "time.steps=100"]))


def test_run_that_ended_steady_can_be_extended(lbm):
    steady = [
        *OUTPUTS,
        "time.steps=1e5",
        "time.average_from=3",
        "time.stop_when={steady: ball.cd, tolerance: 0.05}",
    ]
    lbm.run(settings=steady)
    end = lbm.summary()["steps"]
    assert lbm.summary()["steady"]
    assert "Nothing is left to do" in lbm.run("--resume", settings=steady).stdout
    lbm.run("--resume", settings=[*steady, "time.stop_when=null", f"time.steps={end + 20}"])
    assert (lbm.summary()["first_step"], lbm.summary()["steps"]) == (end, end + 20)


def test_disk_estimate_counts_the_checkpoint_at_the_end(lbm):
    lbm.run(settings=["domain.cell_size=2 cm"])
    check = [PROGRAM, "check", "case.yaml", "--json", "--set=domain.cell_size=2 cm"]
    default, bare = (
        json.loads(lbm.call([*check, *more]).stdout)["disk_bytes"]
        for more in ([], ["--set=output.checkpoints=none"])
    )
    assert default - bare == pytest.approx(lbm.checkpoints()[0].stat().st_size, rel=0.02)


def test_schedule_keeps_the_newest_and_can_be_switched_off(lbm):
    lbm.run(settings=saving(30, 100, "output.checkpoints.keep=3"))
    assert [file.name for file in lbm.checkpoints()] == [f"step_{step:09}.h5" for step in (60, 90, 100)]
    for off in ("none", "{every: none}"):
        lbm.run(settings=[f"output.checkpoints={off}"])
        assert lbm.checkpoints() == []
    with lbm.start(settings=[*ENDLESS, "output.checkpoints={every: 50 ms, clock: wall}"]) as run:
        try:
            wait_until(lambda: len(lbm.checkpoints()) >= 2)
        finally:
            run.kill()


@pytest.mark.parametrize(
    ("number", "ranks"),
    [
        (signal.SIGUSR1, None),
        (signal.SIGTERM, None),
        (signal.SIGINT, None),
        (signal.SIGUSR1, 2),
        (signal.SIGUSR2, 2),
    ],
)
def test_signal_stops_at_a_checkpoint(lbm, number, ranks):
    with lbm.start(ranks=ranks, settings=ENDLESS) as run:
        try:
            wait_until((lbm.results / "flow/step_000000050.hdf").exists)
            # One rank is enough. mpirun itself does not always pass SIGUSR1 on.
            os.kill(children(run)[-1] if ranks and number == signal.SIGUSR1 else run.pid, number)
            assert run.wait(60) == 75, run.stderr.read()
        finally:
            run.terminate()
    summary = lbm.summary()
    assert (summary["status"], summary["final"]["step"]) == ("stopped", summary["steps"])
    rest = [*OUTPUTS, f"time.steps={summary['steps'] + 33}"]
    lbm.run("--resume", settings=rest)
    assert lbm.summary()["first_step"] == summary["steps"]
    assert_same_results(lbm.results, lbm.reference(settings=rest))


def test_wall_time_stops_at_a_checkpoint(lbm):
    assert "Stopped by the wall time" in lbm.run("--wall-time", "00:01", code=75, settings=ENDLESS).stdout
    first_part = lbm.summary()["steps"]
    lbm.run("--resume", "--wall-time", "1ms", code=75, ranks=2, settings=ENDLESS)
    assert lbm.summary()["steps"] > lbm.summary()["first_step"] == first_part
    assert "--wall-time soon" in lbm.run("--wall-time", "soon", code=2).stderr


@pytest.mark.parametrize(("kills", "ranks"), [(50, None), (5, 2)])
def test_kills_at_random_moments_cost_nothing(lbm, kills, ranks):
    settings = saving(7, 1000)
    expected = lbm.reference(settings=settings)
    chance = random.Random(3)
    log = lbm.results / "log.txt"
    while kills > 0:
        size = log.stat().st_size if log.exists() else 0
        with lbm.start("--resume", ranks=ranks, settings=settings) as run:
            # Most moments fall in the time loop, and the rest while it starts.
            if ranks or chance.random() < 0.8:
                wait_until(
                    lambda size=size: run.poll() is not None or (log.exists() and log.stat().st_size != size)
                )
            time.sleep(0.06 * chance.random())
            for victim in children(run) if ranks else [run.pid] * (run.poll() is None):
                os.kill(victim, signal.SIGKILL)
            code = run.wait(60)
            assert code in (0, -9, 128 + 9), run.stderr.read()
        if code == 0:
            assert_same_results(lbm.results, expected)
            shutil.rmtree(lbm.results)
        else:
            kills -= 1
    lbm.run("--resume", settings=settings)
    assert_same_results(lbm.results, expected)
    assert sorted(path.name for path in lbm.results.iterdir()) == sorted(
        path.name for path in expected.iterdir()
    )


@pytest.mark.parametrize(
    ("ranks", "kilobytes"), [(None, 240), (None, 420), (None, 700), (3, 240), (3, 420), (3, 700)]
)
def test_full_disk_is_exit_code_3_and_costs_no_checkpoint(lbm, ranks, kilobytes):
    (lbm.folder / "disk").mkdir()
    in_own_mounts = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    mount = f"mount -t tmpfs -o size={kilobytes}k small disk"
    if subprocess.run([*in_own_mounts, mount], cwd=lbm.folder, capture_output=True).returncode != 0:
        pytest.skip("this user may not mount a small disk")
    settings = saving(40, 600)
    command = shlex.join(lbm.command("--output", "disk/case", ranks=ranks, settings=settings))
    done = lbm.call([*in_own_mounts, f"{mount}; {command}; code=$?; cp -r disk results; exit $code"], 3)
    assert done.stderr.count("Error: Cannot write") == 1
    assert "No space left" in done.stderr
    assert lbm.checkpoints()
    assert "Resuming" in lbm.run("--resume", settings=settings).stdout
    assert_same_results(lbm.results, lbm.reference(settings=settings))


def flip(file, place):
    content = bytearray(file.read_bytes())
    content[place] ^= 0x10
    file.write_bytes(content)


def test_damaged_checkpoint_gives_way_to_the_one_before(lbm):
    lbm.run(settings=saving(50, 100))
    shutil.copytree(lbm.results, lbm.folder / "sound")
    expected = lbm.reference(settings=saving(50, 150))
    newest = lbm.checkpoints()[-1]
    size = newest.stat().st_size
    complaints = []
    for place in [*range(0, 900, 37), size // 2, size - 1, size - 2000, None]:
        shutil.rmtree(lbm.results)
        shutil.copytree(lbm.folder / "sound", lbm.results)
        if place is None:
            os.truncate(newest, size // 2)
        else:
            flip(newest, place)
        complaints.append(
            lbm.run("--resume", ranks=None if place != size // 2 else 3, settings=saving(50, 150)).stderr
        )
        assert_same_results(lbm.results, expected)
    assert f"{newest.name} is damaged" in complaints[0]
    assert "do not match their checksum" in complaints[-4]
    assert f"{newest.name} is cut short" in complaints[-1]


def test_with_no_sound_checkpoint_nothing_is_touched(lbm):
    lbm.run(settings=saving(50, 100))
    older, newer = lbm.checkpoints()
    flip(older, older.stat().st_size // 2)
    os.truncate(newer, 0)
    before = {file: file.read_bytes() for file in lbm.results.rglob("*.*")}
    message = lbm.run("--resume", code=2, settings=saving(50, 150)).stderr
    assert "No checkpoint is sound" in message and older.name in message and newer.name in message
    assert {file: file.read_bytes() for file in lbm.results.rglob("*.*")} == before


def test_checkpoint_of_a_newer_release_is_refused(lbm):
    lbm.run(settings=saving(10, 20))
    with h5py.File(lbm.checkpoints()[-1], "r+") as file:
        file.attrs.modify("format_version", file.attrs["format_version"] + 1)
    assert "Use a newer lbm" in lbm.run("--resume", code=2, settings=saving(10, 30)).stderr


@pytest.mark.parametrize("ranks", [None, 2])
def test_checkpoint_that_lacks_a_value_is_refused_and_can_start_another_run(lbm, ranks):
    lbm.run(settings=saving(10, 20))
    newest = lbm.checkpoints()[-1]
    with h5py.File(newest, "r+") as file:
        text = file["record"][()].replace(b'"outlet exit', b'"outlet door')
        file["record"][...] = np.array(text, file["record"].dtype)
        checksum = 0xCBF29CE484222325
        for byte in text:
            checksum = (checksum ^ byte) * 0x100000001B3 % 2**64
        file.attrs.modify("record_checksum", divmod(checksum, 2**32))
    before = contents(lbm.results)
    message = lbm.run("--resume", code=2, settings=saving(10, 30), ranks=ranks).stderr
    assert newest.name in message and "not of this case" in message and "`initial.from`" in message
    assert contents(lbm.results) == before
    lbm.run("--output", "next", settings=[f"initial.from={newest}"])


def test_changes_to_the_flow_are_named_and_others_are_taken(lbm):
    mesh = lbm.folder / "ball.stl"
    shutil.copy(ROOT / "configs/models/ball.stl", mesh)
    part = "geometry.ball={file: ball.stl, unit: mm, translate: [0.4, 0.25, 0.2]}"
    lbm.run(settings=saving(10, 20, part))

    def refusal(*changes):
        return lbm.run("--resume", code=2, settings=saving(10, 40, part, *changes)).stderr

    message = refusal(
        "boundaries.wind.velocity.0=2", "fluid.density=1", "boundaries.top={type: slip, at: z_max}"
    )
    assert "boundaries.wind.velocity.0 was 1 and is now 2" in message
    assert "fluid.density was 1.204 and is now 1" in message
    assert "boundaries.top.at is new" in message
    assert "geometry.ball.file is gone" in refusal("geometry.ball=null")
    flip(mesh, 84 + 12 + 1)
    assert f"geometry.ball.file: the content of {mesh} has changed" in refusal()

    shutil.copy(ROOT / "configs/models/ball.stl", lbm.folder / "moved.stl")
    harmless = ["geometry.ball.file=moved.stl", "domain.cell_size=0.05", "probes.tap={point: [1, 0.2, 0.2]}"]
    lbm.run("--resume", settings=saving(10, 40, part, *harmless, "output.snapshots=none"))
    history = lbm.table()
    assert history["step"] == list(range(0, 41, 5))
    assert [speed is None for speed in history["tap.speed"]] == [True] * 4 + [False] * 5


def test_edited_mesh_is_another_run_also_with_no_checkpoint(lbm):
    mesh = lbm.folder / "ball.stl"
    shutil.copy(ROOT / "configs/models/ball.stl", mesh)
    part = [
        "geometry.ball={file: ball.stl, unit: mm, translate: [0.4, 0.25, 0.2]}",
        "output.checkpoints=none",
    ]
    lbm.run(settings=part)
    flip(mesh, 84 + 12 + 1)
    assert "Earlier results moved" in lbm.run("--resume", settings=part).stdout


def test_later_output_goes_also_if_it_is_switched_off(lbm):
    lbm.run(settings=saving(50, 100))
    lbm.checkpoints()[-1].unlink()
    (lbm.results / "summary.json").unlink()
    lbm.run("--resume", settings=saving(50, 60, "output.snapshots=none", "output.history=none"))
    assert [file.name for _, file in series(lbm.results)] == sorted(
        file.name for file in lbm.results.glob("flow/*")
    )
    assert (len(series(lbm.results)), lbm.table()["step"][-1]) == (2, 45)


def test_resume_starts_afresh_or_has_nothing_to_do(lbm):
    bare = ["output.checkpoints=none"]
    assert "no checkpoint" in lbm.run("--resume", settings=bare).stdout
    written = (lbm.results / "summary.json").read_text()
    assert "Nothing is left to do" in lbm.run("--resume", ranks=2, settings=bare).stdout
    assert (lbm.results / "summary.json").read_text() == written
    assert "Earlier results moved" in lbm.run("--resume", settings=saving(10, 30)).stdout
    assert "Nothing is left to do" in lbm.run("--resume", settings=saving(10, 15)).stdout
    assert "excludes" in lbm.run("--resume", "--overwrite", code=2).stderr
