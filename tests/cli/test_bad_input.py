"""A bad case gets one message with file, line, key and remedy, and nothing is written."""

import os
import re
import struct

import pytest
from conftest import PROGRAM, ROOT, TUNNEL

MISTAKES = [
    ("velocity: [1", "velocty: [1", "case.yaml:11: boundaries.wind.velocty", "Did you mean `velocity`?"),
    ("type: inlet", "type: inelt", "case.yaml:9: boundaries.wind.type", "Did you mean `inlet`?"),
    ("at: x_min", "at: xmin", "case.yaml:10: boundaries.wind.at", "Did you mean `x_min`?"),
    ("at: x_max", "at: x_min", "case.yaml:12: boundaries.exit.at", "already belongs to boundary `wind`"),
    ("5 cm", "5 s", "case.yaml:2: domain.cell_size", "must be a length"),
    ("5 cm", "5", "case.yaml:2: domain.cell_size", "a bare number is in metres"),
    ("5 cm", "7 cm, periodic: [y]", "case.yaml:2: domain.cell_size", "must divide evenly"),
    ("cell_size: 5 cm", "cells: [10, 10, 10]", "case.yaml:2: domain.cells", "must be cubes"),
    ("[1, 0, 0]", "[1,5, 0, 0]", "case.yaml:11: boundaries.wind.velocity", "three values"),
    ("2.0e-3", "sin(t)", "case.yaml:1: fluid.kinematic_viscosity", "or in time"),
    ("[1, 0, 0]", "[sqrt(t - 1), 0, 0]", "case.yaml:11: boundaries.wind.velocity.0", "t = 0 s"),
    ("at: x_min", "at: ball/top", "case.yaml:10: boundaries.wind.at", "no solid named `top`"),
    ("at: x_min", "at: bal", "case.yaml:10: boundaries.wind.at", "Did you mean `ball`?"),
    ("velocity: [1, 0, 0]", "flow_rate: y", "case.yaml:11: boundaries.wind.flow_rate", "only `t`"),
    ("velocity: [1, 0, 0]", "flow_rate: -1", "case.yaml:11: boundaries.wind.flow_rate", "cannot be negative"),
    (
        "velocity: [1, 0, 0]",
        "flow_rate: 1\n    direction: [-1, 0, 0]",
        "case.yaml:12: boundaries.wind.direction",
        "does not enter",
    ),
    ("at: x_max", "at: x_max, flow_rate: 0.18", "case.yaml:12: boundaries.exit", "a net 0.02 m3/s"),
    (
        "at: x_max",
        "at: x_max, within: {sphere: {center: [0, 0, 0], radius: 0.1}}",
        "case.yaml:12",
        "`within` misses it",
    ),
    (
        "at: x_min",
        "at: x_min\n    within: {sphere: {center: [0, 0, 0], radius: 0.01}}",
        "case.yaml:11",
        "smaller than a cell",
    ),
    ("outlet, at: x_max", "slip, at: ball", "case.yaml:12: boundaries.exit.at", "only whole faces"),
    ("[1, 0, 0]", "[sqrt(y - 0.2), 0, 0]", "case.yaml:11: boundaries.wind.velocity.0", "no finite value at"),
    ("[1, 0, 0]", "", "case.yaml:11: boundaries.wind.velocity", "three values"),
    ("type: inlet", "type: wall", "case.yaml:11: boundaries.wind.velocity", "can only slide"),
    ("type: outlet", "type: slip", "case.yaml:8: boundaries.wind", "no outlet"),
    ("2.0e-3", "-1", "case.yaml:1: fluid.kinematic_viscosity", "above zero"),
    ("ramp: 0", "step: 0.05", "case.yaml:13: time.step", "a step of 0.005 s"),
    ("ramp: 0", "end: 1", "case.yaml:13: time.end", "--set time.steps=null"),
    ("ramp: 0", "stop_when: {steady: ball.cd}", "case.yaml:13: time.stop_when", "needs `time.average_from`"),
    ("ramp: 0", "average_from: 0, stop_when: {steady: bal.cd}", "case.yaml:13", "Did you mean `ball.cd`?"),
    (
        "time:",
        "output: {planes: {a: {y: 3}}}\ntime:",
        "case.yaml:13: output.planes.a.y",
        "outside the domain",
    ),
    (
        "time:",
        "probes: {a: {points: case.yaml}}\ntime:",
        "case.yaml:13: probes.a.points",
        "columns x, y and z",
    ),
    ("time: {steps: 20, ramp: 0}", "", "case.yaml:1", "`time` is missing"),
    ("time:", "fluid: {}\ntime:", "case.yaml:13: fluid", "already stands at case.yaml:1"),
    ("time:", "---\ntime:", "case.yaml:13", "second YAML document"),
    ("fluid:", ", fluid:", "case.yaml:1", "stray comma"),
    ("time:", 'name: "open\ntime:', "case.yaml:1", "quote"),
    ("time:", "a: &a [*a]\ntime:", "case.yaml:13", "refers to itself"),
    ("time:", "version: 2\ntime:", "case.yaml:13: version", "newer lbm"),
    (
        "time:",
        "probes: {far: {point: [9, 0, 0]}}\ntime:",
        "case.yaml:13: probes.far.point",
        "outside the domain",
    ),
    ("time:", "probes: {p: [1, 2, 3]}\ntime:", "case.yaml:13: probes.p", "`point`, `line`, `points`"),
    ("time:", "probes: [[1, 2, 3]]\ntime:", "case.yaml:13: probes", "names of your choice"),
    ("{steps: 20, ramp: 0}", "20", "case.yaml:13: time", "one of the keys `end`, `steps`"),
    ("time:", "output: {history: 5}\ntime:", "case.yaml:13: output.history", "`none`, or a map"),
    ("domain: {", "domain:\u00a0{", "case.yaml:2", "no-break spaces"),
    ("  exit:", "\texit:", "case.yaml:12", "not valid YAML"),
    ("time:", "output: {planes: {a: {above: z_min, height: 1}}}\ntime:", "case.yaml:13", "above the domain"),
    ("exit:", "ball:", "case.yaml:12: boundaries.ball", "name is taken"),
    ("exit:", "pressure:", "case.yaml:12: boundaries.pressure", "a face or a field"),
    ("ball:", "a,b:", "case.yaml:4: geometry.a,b", "letters, digits"),
    ("radius: 0.1}", "radius: 0.1}\n    rotate: {axis: [1, 0, 0], angle: 30}", "case.yaml:6", "needs a unit"),
    ("radius: 0.1}", "radius: 0.33}", "case.yaml:12: boundaries.exit.at", "no air reaches x_max"),
]


def refusal(lbm, code=2, **case):
    done = lbm.run(code=code, **case)
    assert done.stdout == ""
    assert len(done.stderr.splitlines()) == 1
    assert not (lbm.folder / "results").exists()
    return done.stderr


@pytest.mark.parametrize(("right", "wrong", "place", "remedy"), MISTAKES)
def test_mistake_is_named_with_its_place(lbm, right, wrong, place, remedy):
    assert right in TUNNEL
    message = refusal(lbm, case=TUNNEL.replace(right, wrong))
    assert message.startswith(f"Error: {place}")
    assert remedy in message


def test_mistake_on_the_command_line_is_blamed_on_it(lbm):
    assert "--set time.ned=3: time.ned: unknown key. Did you mean `end`?" in refusal(
        lbm, settings=["time.ned=3"]
    )
    assert "KEY.PATH=VALUE" in refusal(lbm, settings=["time.end"])
    assert "No such file" in lbm.call([PROGRAM, "run", "absent.yaml"], 2).stderr
    assert "--help" in lbm.run("--fast", code=2).stderr
    assert "--help" in lbm.call([PROGRAM], 2).stderr


@pytest.mark.parametrize(
    ("text", "limit"), [("a" * 20_000, "10 MB of text"), ("a", "a million values")], ids=["bytes", "values"]
)
def test_aliases_that_multiply_are_refused(lbm, text, limit):
    levels = [f"l{n + 1}: &l{n + 1} [{', '.join([f'*l{n}'] * 10)}]" for n in range(9)]
    assert f"over {limit}" in refusal(lbm, case="\n".join([f"l0: &l0 {text}", *levels]))


def test_damaged_stl_files_are_refused(lbm):
    whole = (ROOT / "configs" / "models" / "ball.stl").read_bytes()
    facet = "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\n"
    for content, cause in [
        (whole[:5000], "cut short: it announces 5616 triangles and holds 98"),
        (whole[:96] + struct.pack("<f", float("nan")) + whole[100:], "corner 1 is not a finite number"),
        (("solid a\n" + 3 * facet)[:-30].encode(), "it is cut short"),
        (b"", "0 bytes"),
        (whole, "`unit` (such as mm)"),
    ]:
        (lbm.folder / "part.stl").write_bytes(content)
        assert cause in refusal(lbm, settings=["geometry.ball={file: part.stl}"])


def test_grid_that_cannot_fit_is_refused_with_a_cell_size(lbm):
    huge = "domain={min: [0, 0, 0], max: [4, 4, 4], cells: [4000, 4000, 4000]}"
    message = refusal(lbm, code=3, settings=[huge, "solver.layout=distributions", "output.snapshots=none"])
    assert re.search(r"need 13.9 TB .* A cell_size of 0.0\d+ m would fit", message)


def test_gpu_that_is_demanded_and_absent_is_exit_code_3(lbm):
    hidden = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
    assert "No usable GPU" in lbm.call(lbm.command(settings=["solver.device=gpu"]), 3, env=hidden).stderr
    assert "Device: CPU" in lbm.call(lbm.command(), env=hidden).stdout
