"""Going on from a results folder that release 0.1.0 stored: a room with heat, scalars, a fan and means."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import PROGRAM, contents, fields, series

from lbm import Results

RUN = [PROGRAM, "run", "room.yaml", "--output", "room"]
LONGER = [*RUN, "--resume", "--set", "time.end=8"]


@pytest.fixture
def room(lbm):
    lbm.call(["tar", "--no-same-owner", "-xf", Path(__file__).with_name("room_0.1.0.tgz")])
    lbm.results = lbm.folder / "room"
    return lbm.results


def test_resume_goes_on_with_all_of_the_state(lbm, room):
    history, before = (room / "history.csv").read_text(), lbm.summary()
    lbm.call(LONGER)
    after = lbm.summary()
    assert (after["first_step"], after["time_step"]) == (979, before["time_step"])
    assert after["time"] == pytest.approx(8, abs=0.01)
    # Each line is kept, and gains a field for the ball's surface temperature.
    kept, lines = history.splitlines()[:-1], (room / "history.csv").read_text().splitlines()
    assert lines[: len(kept)] == [kept[0] + ",ball.surface_temperature", *(line + "," for line in kept[1:])]
    table = lbm.table()
    for column in ("temperature.mean", "co2.mean", "age.mean", "blower.flow_rate", "kinetic_energy"):
        # A fan's flow leaves out what its cells at a wall do not carry, and speeds hold half of its force.
        tolerance = {"blower.flow_rate": 1e-3, "kinetic_energy": 1e-4}.get(column, 1e-5)
        assert table[column][table["step"].index(979)] == pytest.approx(
            before["final"][column], rel=tolerance
        )
        assert after["mean"][column] == pytest.approx(before["mean"][column], rel=0.1)
    assert after["balances"]["co2"]["from"] == before["balances"]["co2"]["from"]
    assert abs(after["balances"]["co2"]["imbalance"]) < 1e-3
    assert [int(file.stem[5:]) for _, file in series(room)] == [979, after["steps"]]
    lbm.call([*RUN, "--overwrite", "--set", "time.end=0"])


def test_second_resume_goes_on_as_the_first_would_have(lbm, room):
    shutil.copytree(room, lbm.folder / "at_once")
    lbm.call([*RUN[:-1], "at_once", "--resume", "--set", "time.end=8"])
    lbm.call([*RUN, "--resume", "--set", "time.end=7"])
    lbm.call(LONGER)
    assert lbm.summary()["final"] == Results(lbm.folder / "at_once").summary["final"]


@pytest.mark.parametrize("source", ["room", "room/flow/step_000000979.hdf"])
def test_new_run_starts_from_it(lbm, room, source):
    stored = fields(series(room)[0][1])
    lbm.call([*RUN[:-1], "next", "--set", f"initial.from={source}", "--set", "time.end=0"])
    taken = fields(series(lbm.folder / "next")[0][1])
    air = stored["solid"] == 0
    for name in ("velocity", "temperature", "co2", "age"):
        np.testing.assert_allclose(taken[name][air], stored[name][air], atol=0.01 * abs(stored[name]).max())


def test_report_draws_it_and_leaves_out_its_paths(lbm, room):
    log = (room / "log.txt").read_text().replace(": room", ": /home/Jo Doe/site/results/room")
    log += "Ranks 0, 1: the CPU on node17\nError: Cannot write /scratch/Jo Doe/old run/mean.hdf: Full.\n"
    log += "Initial state: from /home/Jo Doe/site/coarse/flow/step_000000001.hdf, with 2 m/s\n"
    (room / "log.txt").write_text(log.replace("/home/Jo Doe/site/results/room", "room", 1))
    lbm.call([PROGRAM, "report", "room"])
    page = (room / "report.html").read_text()
    assert not [word for word in ("Doe", "/home", "scratch", "node17") if word in page]
    for text in (
        "Results: results/room\n",
        "write mean.hdf: Full",
        "from coarse/flow/step_000000001.hdf, with 2 m/s",
    ):
        assert text in page
    assert "Mean temperature" in page and "blower.flow_rate" in page


def test_copy_of_it_can_be_overwritten(lbm, room):
    lbm.call(["cp", "-r", "room", "copy"])
    lbm.call([*RUN[:-1], "copy", "--overwrite", "--set", "time.end=0"])
    assert Results(lbm.folder / "copy").summary["steps"] == 0
    assert not (lbm.folder / "copy.1").exists()


@pytest.mark.parametrize("name", ["report.html", "history.csv", "summary.json"])
@pytest.mark.parametrize("was_copied", [False, True])
def test_edits_in_it_are_seen(lbm, room, name, was_copied):
    text = (room / name).read_text()
    if was_copied:
        shutil.copytree(room.rename(lbm.folder / "original"), room, copy_function=shutil.copyfile)
    (room / name).write_text(text + "a note\n" if was_copied else text.replace("5", "6"))
    before = contents(room)
    for command in ([*RUN, "--overwrite"], LONGER):
        assert f"{name} has been edited" in lbm.call(command, 2).stderr
    assert contents(room) == before


def test_finished_run_with_no_checkpoint_moves_aside_whole(lbm, room):
    shutil.rmtree(room / "checkpoints")
    before = contents(room)
    assert "`initial.from`" in lbm.call(LONGER).stdout
    assert lbm.summary()["first_step"] == 0
    assert contents(lbm.folder / "room.1") == before
