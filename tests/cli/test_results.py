import json
import math
import os
import pty
import resource
import signal
import subprocess

import pytest
from conftest import PROGRAM, ROOT


def test_history_and_summary_hold_the_documented_columns(lbm):
    probes = "probes={tap: {point: [0.8, 0.2, 0.2]}, buried: {point: [0.4, 0.25, 0.2]}}"
    lbm.run(settings=[probes, "boundaries.floor={type: wall, at: z_min}", "time.steps=1500"])
    history, summary = lbm.table(), lbm.summary()
    loads = [f"{kind}_{axis}" for kind in ("force", "moment") for axis in "xyz"]
    reading = ["velocity_x", "velocity_y", "velocity_z", "speed", "pressure"]
    assert list(history) == [
        *("time", "step", "kinetic_energy", "max_speed", "mass"),
        *(
            f"ball.{name}"
            for name in (*loads, "cd", "cs", "cl", "cm_x", "cm_y", "cm_z", "cd_pressure", "cd_friction")
        ),
        *("wind.flow_rate", "wind.pressure", "exit.flow_rate", "exit.pressure"),
        *(f"floor.{name}" for name in loads),
        *(f"{probe}.{name}" for probe in ("tap", "buried") for name in reading),
    ]
    final = summary["final"]
    assert final == pytest.approx({name: values[-1] for name, values in history.items()}, rel=1e-11)
    assert (history["time"][0], final["buried.speed"]) == (0, None)
    assert final["wind.flow_rate"] == pytest.approx(0.2, rel=1e-6)
    assert final["exit.flow_rate"] == pytest.approx(-0.2, rel=5e-3)
    assert final["ball.cd"] == pytest.approx(final["ball.force_x"] / (0.5 * 1.204 * 0.03))
    assert final["ball.moment_y"] == pytest.approx(0.2 * final["ball.force_x"], rel=1e-3)
    assert history["mass"][0] == pytest.approx(1.204 * summary["air_volume"])
    assert summary["air_volume"] == pytest.approx(0.24 - 4 / 3 * math.pi * 0.1**3, rel=5e-3)
    assert (summary["status"], summary["cells"], summary["steps"]) == ("finished", [24, 10, 8], 1500)
    assert summary["time"] == pytest.approx(1500 * summary["time_step"])
    assert [warning for warning in summary["warnings"] if not warning.startswith("The blockage")] == [
        "Probe buried lies inside a solid or holds no cell, so its columns stay empty."
    ]


def test_outputs_fall_on_the_first_step_at_or_after_their_times(lbm):
    lbm.run(settings=["time={end: 10.5 ms, step: 1 ms, ramp: 0}", "output.history.every=2.5 ms"])
    assert lbm.table()["step"] == [0, 3, 5, 8, 10, 11]
    lbm.run("--overwrite", settings=["output={history: {every: 8 steps}, snapshots: none}"])
    assert lbm.table()["step"] == [0, 8, 16, 20]
    assert not (lbm.results / "flow").exists()
    lbm.run("--overwrite", settings=["output.history=none"])
    assert not (lbm.results / "history.csv").exists()
    assert lbm.summary()["final"]["step"] == 20


def test_line_probe_has_a_row_for_each_point(lbm):
    line = "probes.axis={line: {from: [0.2, 0.25, 0.2], to: [1, 0.25, 0.2], points: 5}}"
    lbm.run(settings=[line, "time.steps=0", "initial={velocity: [x, 0, 0], pressure: 2*x}"])
    table = lbm.table("probes/axis.csv")
    assert table["x"] == pytest.approx([0.2, 0.4, 0.6, 0.8, 1])
    assert table["velocity_x"] == pytest.approx([0.2, None, 0.6, 0.8, 1], rel=1e-5)
    assert table["pressure"] == pytest.approx([0.4, None, 1.2, 1.6, 2], rel=1e-5)


def test_saved_case_repeats_the_run_from_anywhere(lbm, tmp_path_factory):
    (lbm.folder / "Bäll 1.STL").write_bytes((ROOT / "configs" / "models" / "ball.stl").read_bytes())
    lbm.run(settings=["geometry.kugel={file: Bäll 1.STL, unit: mm, translate: [0.8, 0.25, 0.2]}"])
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    subprocess.run([PROGRAM, "run", lbm.results / "case.yaml"], cwd=elsewhere, check=True)
    for name in ("history.csv", "case.yaml"):
        assert (elsewhere / "results" / "case" / name).read_text() == (lbm.results / name).read_text()


def test_earlier_results_move_aside_and_foreign_files_stay(lbm):
    lbm.run()
    (lbm.results / "flow" / "notes.txt").write_text("mine")
    lbm.run(settings=["time.steps=5"])
    lbm.run(settings=["time.steps=7"])
    lbm.run("--overwrite", settings=["time.steps=9"])
    kept = {
        folder.name: sorted(file.name for file in folder.glob("flow/*"))
        for folder in lbm.results.parent.iterdir()
    }
    assert kept == {
        "case": ["notes.txt", "step_000000009.hdf"],
        "case.1": ["step_000000020.hdf"],
        "case.2": ["step_000000005.hdf"],
    }


def test_foreign_file_in_the_way_is_not_replaced(lbm):
    assert "lbm did not write it" in lbm.run("--output", ".", "--overwrite", code=2).stderr
    assert "default" not in (lbm.folder / "case.yaml").read_text()
    assert sorted(file.name for file in lbm.folder.iterdir()) == ["case.yaml"]


def test_overwrite_spares_a_saved_case_that_was_edited(lbm):
    lbm.run()
    edited = (lbm.results / "case.yaml").read_text() + "# mine\n"
    (lbm.results / "case.yaml").write_text(edited)
    assert "has been edited" in lbm.run("--overwrite", code=2).stderr
    lbm.run()
    assert (lbm.folder / "results" / "case.1" / "case.yaml").read_text() == edited


def test_running_case_holds_its_folder_until_it_is_killed(lbm):
    with subprocess.Popen(
        lbm.command(settings=["time.steps=1e9"]), cwd=lbm.folder, stdout=subprocess.PIPE
    ) as first:
        try:
            first.stdout.readline()
            assert "Another run" in lbm.run("--overwrite", code=2).stderr
        finally:
            first.kill()
    lbm.run()


def test_blow_up_stops_with_place_and_time_and_keeps_the_output(lbm):
    collision = "initial.velocity=['x < 0.8 ? 19 : -19', 'y < 0.25 ? 4 : -4', 0]"
    done = lbm.run(
        code=4, settings=[collision, "time={steps: 5000, step: 1 ms}", "output.history.every=1 step"]
    )
    summary = lbm.summary()
    assert summary["status"] == "diverged"
    assert f"(step {summary['steps']}), at (" in done.stderr
    assert "blew up" in (lbm.results / "log.txt").read_text()
    assert lbm.table()["step"] == list(range(summary["steps"]))
    assert (lbm.results / "flow" / f"step_{summary['steps']:09}.hdf").exists()


@pytest.mark.parametrize("form", ["hdf5", "vtk"])
def test_failing_disk_is_exit_code_3_and_leaves_no_torn_snapshot(lbm, form):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    done = lbm.call(lbm.command(settings=[f"output.snapshots.format={form}"]), 3, preexec_fn=limit_file_size)
    assert done.stderr.splitlines()[-1].startswith("Error: Cannot write")
    assert not list(lbm.results.glob("flow/*"))


def test_auto_layout_follows_the_grid_and_the_log_says_which(lbm):
    assert "compact layout" in lbm.run(settings=["solver.device=cpu", "domain.cell_size=2 cm"]).stdout
    assert lbm.summary()["layout"] == "compact"
    assert "distributions layout" in lbm.run(settings=["solver.device=cpu", "domain.cell_size=0.1"]).stdout
    assert "distributions layout, double" in lbm.run(settings=["solver.precision=double"]).stdout
    assert (
        "single precision only"
        in lbm.run(code=2, settings=["solver={layout: compact, precision: double}"]).stderr
    )


def test_progress_is_a_bar_on_a_terminal_and_plain_lines_elsewhere(lbm):
    assert lbm.run("--quiet").stdout == ""
    plain = lbm.run().stdout
    assert "100%" in plain and "MLUPS" in plain and "\r" not in plain and "\x1b" not in plain
    controller, terminal = pty.openpty()
    subprocess.run(lbm.command(), cwd=lbm.folder, stdout=terminal, check=True)
    assert b"\r\x1b[K[####" in os.read(controller, 65536)


@pytest.mark.parametrize(("options", "moved"), [(["distributions"], 216), (["compact", "--general"], 128)])
def test_bench_reports_speed_beside_the_copy_rate(lbm, options, moved):
    result = json.loads(lbm.call([PROGRAM, "bench", "--cells", "16", "--json", "--layout", *options]).stdout)
    assert (result["cells"], result["bytes_per_update"]) == ([16, 16, 16], moved)
    assert result["mlups"] > 0 and result["copy_gb_per_s"] > 0


@pytest.mark.parametrize("case", sorted((ROOT / "configs").rglob("*.yaml")), ids=lambda path: path.stem)
def test_shipped_case_starts(lbm, case):
    # Measured tables and others' models are not part of the project.
    table = lbm.folder / "table.csv"
    table.write_text("x,y,z,U,u_rms,v_rms,w_rms\n0.2,0.1,0.1,3,0.5,0.4,0.3\n0.2,0.1,0.8,6,0.5,0.4,0.3\n")
    points = f"probes.measured.points={table}"

    def block(x):
        return f"{{box: {{min: [{x}, -1, 0], max: [{x + 2}, 1, 2]}}, coefficients: {{speed: 30, area: 4}}}}"

    settings = {
        "tunnel_450": ["domain.cells=[45, 45, 45]"],
        "sphere": ["domain.cell_size=5 cm"],
        "room_speed": ["domain.cell_size=10 cm"],
        "diagonal_pipe": ["domain.cell_size=5 cm"],
        "axial_fan": ["domain.cell_size=8 mm"],
        "car_study": ["refine.auto.cell_size=5 cm"],
        "rushton": ["domain.cell_size=6 mm"],
        "aij_building": ["refine=null", points, f"boundaries.wind.profile.table={table}"],
        "annex20_room": ["refine.slot.box.max.0=0.2", "refine.jet=null", points],
        "ahmed": ["domain.cell_size=8 cm", "refine={skin: {near: body, cell_size: 2 cm}}", "probes=null"],
        "drivaer": [
            "domain.cell_size=64 cm",
            *(f"{key}=null" for key in ("refine", "boundaries.front", "boundaries.rear")),
            *(f"geometry.{part}={block(x)}" for part, x in (("body", 0), ("front", -5), ("rear", 5))),
        ],
        "propeller": ["refine.slipstream.cell_size=16 mm", "zones.propeller.rotor={thrust: 1}"],
        "flat_plate": ["refine.layer.distance=1 cm"],
        "impinging_jet": ["refine.jet.cell_size=1.66 mm", "refine.plate.cell_size=3.32 mm"],
        "square_cylinder": ["domain.cell_size=0.2", "refine=null"],
    }.get(case.stem, [])
    options = (f"--set={setting}" for setting in [*settings, "time={steps: 5, ramp: 0}"])
    lbm.call([PROGRAM, "run", case, "--output", lbm.results, *options])
    # The benchmarks in a channel are meant to be confined, and the examples to be coarse.
    meant = ["y+ is", "Comfort is judged"] + ["The blockage"] * ("cylinder" in case.stem)
    meant += ["361 cells"] * (case.stem == "cooled_enclosure")
    meant += ["Sealed pockets"] * (case.stem == "turbulent_pipe_tilted")
    assert [warning for warning in lbm.summary()["warnings"] if not warning.startswith(tuple(meant))] == []
