"""The program under the real mpirun."""

import shutil

import pytest
from conftest import PROGRAM, ROOT, assert_same_results

PERIODIC = """\
fluid: {kinematic_viscosity: 1.0e-3}
domain: {min: [0, 0, 0], max: [3.7, 2.9, 2.3], cell_size: 0.1, periodic: [x, y, z]}
geometry:
  sheet: {box: {min: [0.5, 0.4, 1.1], max: [3, 2.5, 1.1]}}
  fin: {box: {min: [1, 1.4, 0.2], max: [2, 1.4, 2]}}
initial: {velocity: [sin(2*y), 0.3*cos(x), 0.5]}
time: {steps: 30}
probes: {tap: {point: [1.5, 1.41, 1.12]}, rod: {line: {from: [0, 0, 0], to: [3.7, 2.9, 2.3], points: 50}}}
"""


@pytest.mark.parametrize("layout", ["compact", "distributions"])
def test_any_rank_count_gives_the_same_files(lbm, layout):
    case = {"case": PERIODIC, "settings": [f"solver.layout={layout}", "output.snapshots.every=10 steps"]}
    expected = lbm.reference(**case)
    for ranks in (1, 2, 3, 4, 8):
        done = lbm.run("--overwrite", ranks=ranks, **case)
        assert_same_results(lbm.results, expected)
        assert (lbm.results / "probes/rod.csv").read_text() == (expected / "probes/rod.csv").read_text()
        assert lbm.summary()["ranks"] == ranks
        assert done.stdout.count("Finished") == 1


def test_log_gives_the_ranks_places_and_how_the_time_split(lbm):
    log = lbm.run(ranks=2, settings=["solver.device=cpu", "time.steps=200"]).stdout
    assert "Ranks 0, 1: the CPU on " in log
    assert "Exchange: 1 x 2 x 1 blocks" in log
    assert "% exchange" in log and "\x1b" not in log
    summary = lbm.summary()
    parts = [summary[f"{part}_seconds"] for part in ("sweep", "boundary", "exchange", "output")]
    assert min(parts) > 0
    assert sum(parts) == pytest.approx(summary["loop_seconds"])


def test_ranks_that_share_a_gpu_are_warned_of(lbm):
    if "No usable GPU" in lbm.run().stdout:
        pytest.skip("there is no GPU")
    done = lbm.call(["env", "CUDA_VISIBLE_DEVICES=0", *lbm.command(ranks=2)])
    assert "Ranks 0, 1: GPU-" in done.stdout
    assert done.stderr.count("2 ranks share one GPU") == 1


def test_ranks_that_the_grid_has_no_room_for_stay_out(lbm):
    tiny = "domain: {min: [0, 0, 0], max: [4, 3, 1], cell_size: 1}\ntime: {steps: 5}\n"
    assert "only 4 ranks take part" in lbm.run(ranks=5, case=tiny).stderr
    assert lbm.summary()["blocks"] in ([4, 1, 1], [2, 2, 1])


def test_mistake_is_told_once(lbm):
    assert lbm.run(ranks=3, code=2, settings=["time.stesp=1"]).stderr.count("Did you mean") == 1
    assert (
        lbm.run(ranks=3, code=3, settings=["domain.cell_size=10 um"]).stderr.count("for each of 3 ranks") == 1
    )
    only_on_top = "initial.pressure=sqrt(0.3 - z) + sqrt(0.4 - y)"
    assert lbm.run(ranks=4, code=2, settings=[only_on_top]).stderr.count("no finite value") == 1
    assert not lbm.results.exists()


def test_file_that_differs_on_one_rank_stops_all_with_one_message(lbm):
    command = lbm.command(settings=["geometry.ball={file: ball.stl, unit: mm, translate: [0.4, 0.25, 0.2]}"])
    elsewhere = lbm.folder / "elsewhere"
    elsewhere.mkdir()
    shutil.copy(lbm.folder / "case.yaml", elsewhere)
    shutil.copy(ROOT / "configs/models/ball.stl", lbm.folder)
    apart = ["mpirun", "-n", "1", *command, ":", "-n", "1", "-wdir", elsewhere, *command]
    message = lbm.call(apart, 2).stderr
    assert message.count("Error:") == 1
    assert "cannot read " + str(elsewhere / "ball.stl") in message
    shutil.copy(ROOT / "configs/models/car.stl", elsewhere / "ball.stl")
    assert "Rank 1 has read another case or other geometry" in lbm.call(apart, 2).stderr


def test_blow_up_on_one_rank_gives_the_message_of_one_rank(lbm):
    collision = "initial.velocity=['y < 0.4 ? 0 : x < 0.8 ? 19 : -19', 0, 0]"
    case = {"settings": [collision, "time={steps: 5000, step: 1 ms}", "output.history=none"], "code": 4}
    (alone,) = (line for line in lbm.run(**case).stderr.splitlines() if line.startswith("Error:"))
    assert lbm.run(ranks=4, **case).stderr.count(alone) == 1
    assert lbm.summary()["status"] == "diverged"


def test_bench_shows_the_messages_under_way_during_the_inner_sweep(lbm):
    lines = lbm.call(
        ["mpirun", "-n", "2", PROGRAM, "bench", "--cells", "24", "--device", "cpu", "--timeline"]
    ).stdout.splitlines()

    def first_span(name):
        words = next(line for line in lines if line.startswith(name)).removeprefix(name).split()
        return float(words[0]), float(words[2])

    assert first_span("messages")[0] < first_span("inner sweep")[1] <= first_span("outer sweep")[0]
