"""Grids that are mostly solid, as users meet them."""

import json
import re

from conftest import PROGRAM, assert_same_results

# The pipe keeps to the bottom of its box, so that equal blocks would leave ranks idle.
PIPE = """
domain: {min: [0, 0, 0], max: [1.28, 0.4, 1.6], cell_size: 2 cm, air_at: [0.6, 0.2, 0.2]}
geometry:
  pipe: {cylinder: {from: [-0.2, 0.1, 0.1], to: [1.4, 0.3, 0.3], radius: 0.09}}
boundaries:
  feed: {type: inlet, at: x_min, velocity: [1, 0, 0]}
  drain: {type: outlet, at: x_max}
time: {steps: 40, ramp: 0, average_from: 0}
output: {history: {every: 10 steps}, snapshots: {every: 20 steps, format: hdf5}}
"""


def test_memory_follows_the_air_and_check_knows_it(lbm, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")  # each has memory of its own
    lbm.run(case=PIPE)
    forecast = json.loads(lbm.call([PROGRAM, "check", "case.yaml", "--json"]).stdout)
    # A full grid takes 172 bytes for each cell.
    assert lbm.summary()["bytes_per_cell"] < 60
    assert abs(forecast["bytes_per_cell"] / lbm.summary()["bytes_per_cell"] - 1) < 0.02


def test_uneven_blocks_give_the_same_results_across_a_resume(lbm):
    expected = lbm.reference(case=PIPE)
    lbm.run(case=PIPE, settings=["time.steps=20"], ranks=3)
    lbm.run("--resume", case=PIPE, ranks=2)
    assert_same_results(lbm.results, expected)


def test_check_counts_the_largest_of_uneven_blocks(lbm):
    lbm.command(case=PIPE)
    one, two = (
        json.loads(lbm.call([PROGRAM, "check", "case.yaml", "--json", "--ranks", ranks]).stdout)
        for ranks in "12"
    )
    assert two["blocks"] == [1, 1, 2]
    assert two["host_memory_bytes"] > 0.8 * one["host_memory_bytes"]


def test_huge_room_with_a_small_vent_is_refused_for_all_its_air(lbm):
    case = """
domain: {min: [0, 0, 0], max: [50, 40, 30], cell_size: 1 cm}
geometry: {desk: {box: {min: [1, 1, 0], max: [3, 2, 1]}}}
boundaries:
  feed: {type: inlet, at: x_min, within: {box: {min: [-1, 20, 15], max: [1, 20.04, 15.04]}}, flow_rate: 0.01}
  drain: {type: outlet, at: x_max}
time: {steps: 1}
output: {snapshots: none}
"""
    # 6e10 cells of 112.5 bytes.
    assert re.search(r"need 6\.\d+ TB", lbm.run(case=case, code=3).stderr)
