"""No option loses a flow, or a file of the user's."""

import os
import shlex
import shutil
import subprocess

import numpy as np
import pytest
import yaml
from conftest import PROGRAM, contents, fields, series, wait_until

LINE = "probes.rod={line: {from: [0.6, 0.25, 0.2], to: [1, 0.25, 0.2], points: 5}}"
RICH = [LINE, "time.average_from=0", "output.planes.mid={z: 0.2}", "output.snapshots.every=10 steps"]
ENDLESS = ["time.steps=1e9", "output.history.every=1 step"]


def kill_once(lbm, condition, *arguments, **case):
    with lbm.start(*arguments, **case) as run:
        try:
            wait_until(lambda: run.poll() is not None or condition())
            assert run.poll() is None, run.stderr.read()
        finally:
            run.kill()


def has_logged(lbm, text):
    try:
        return text in (lbm.results / "log.txt").read_text()
    except FileNotFoundError:
        return False


def saved_case(lbm):
    return yaml.safe_load((lbm.results / "case.yaml").read_text())


@pytest.mark.parametrize("options", [[], ["--overwrite"]])
@pytest.mark.parametrize("inner", ["", "flow/step_000000020.hdf", "checkpoints/step_000000020.h5"])
@pytest.mark.parametrize("by_link", [False, True])
def test_flow_to_start_from_survives_in_the_runs_own_folder(lbm, options, inner, by_link):
    lbm.run()
    source = contents(lbm.results)
    path = lbm.results / inner
    if by_link:
        (path := lbm.folder / f"link{path.suffix}").symlink_to(lbm.results / inner)
    start = [f"initial.from={path.relative_to(lbm.folder)}", "output.history.every=1 step"]
    kill_once(
        lbm,
        lambda: has_logged(lbm, "Set-up") and has_logged(lbm, "moved"),
        *options,
        settings=[*start, *ENDLESS],
    )
    for steps in (7, 15):
        lbm.run("--resume", settings=[*start, f"time.steps={steps}"])
        assert saved_case(lbm)["initial"]["from"] == str(lbm.folder / "results/case.1" / inner)
    lbm.call([PROGRAM, "run", "results/case/case.yaml", "--resume", "--set=time.steps=30"])
    assert lbm.summary()["first_step"] == 15
    assert contents(lbm.folder / "results/case.1") == source
    expected = lbm.reference(settings=[*start, f"initial.from=results/case.1/{inner}", "time.steps=30"])
    assert (lbm.results / "history.csv").read_text() == (expected / "history.csv").read_text()


def test_table_among_the_results_survives_too(lbm):
    lbm.run(settings=[LINE])
    table = (lbm.results / "probes/rod.csv").read_text()
    again = "probes.again={points: results/case/probes/rod.csv}"
    assert "they are kept" in lbm.run("--overwrite", ranks=2, settings=[again]).stdout
    lbm.run("--resume", ranks=3, settings=[again, "time.steps=30"])
    assert lbm.summary()["first_step"] == 20
    kept = lbm.folder / "results/case.1/probes/rod.csv"
    assert (saved_case(lbm)["probes"]["again"]["points"], kept.read_text()) == (str(kept), table)


def test_any_edited_file_stops_overwrite_and_nothing_changes(lbm):
    lbm.run(ranks=2, settings=[*RICH, "output.snapshots={format: vtk}"])
    sound = contents(lbm.results)
    assert len(sound) > 12
    for name, content in sound.items():
        if name == ".lbm-files":
            continue
        middle = len(content) // 2
        edited = content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]
        (lbm.results / name).write_bytes(edited)
        assert f"{name} has been edited" in lbm.run("--overwrite", code=2).stderr
        assert contents(lbm.results) == sound | {name: edited}
        (lbm.results / name).write_bytes(content)
    lbm.run("--overwrite")


@pytest.mark.parametrize(
    "name", ["report.html", "history.csv", "mean.hdf", "probes/rod.csv", "planes/mid.pvd"]
)
def test_edited_file_stops_a_resume_that_would_replace_it(lbm, name):
    lbm.run(settings=RICH)
    with (lbm.results / name).open("a") as file:
        file.write("1\n")
    before = contents(lbm.results)
    longer = [*RICH, "time.steps=30"]
    assert f"{name} has been edited" in lbm.run("--resume", code=2, ranks=2, settings=longer).stderr
    assert contents(lbm.results) == before


def test_resume_keeps_the_edited_files_that_need_not_stop_it(lbm):
    every = [*RICH, "output.checkpoints={every: 10 steps, keep: 2}"]
    lbm.run(settings=every)
    for name in ("log.txt", "flow/step_000000010.hdf", "checkpoints/step_000000010.h5", "case.yaml"):
        with (lbm.results / name).open("a") as file:
            file.write("# mine\n")
    lbm.call([PROGRAM, "run", "results/case/case.yaml", "--resume", "--set=time.steps=50"])
    assert sorted(name for name, content in contents(lbm.results).items() if b"# mine" in content) == [
        "checkpoints/kept_step_000000010.h5",
        "flow/step_000000010.hdf",
        "kept_case.yaml",
        "log.txt",
        "report.html",
    ]
    (lbm.results / "flow/step_000000010.hdf").unlink()
    assert "log.txt has been edited" in lbm.run("--overwrite", code=2).stderr


@pytest.mark.parametrize("name", ["history.csv", "log.txt"])
def test_files_of_a_killed_run_are_told_from_edited_ones(lbm, name):
    history = lbm.results / "history.csv"
    kill_once(lbm, lambda: history.exists() and history.stat().st_size > 5000, settings=ENDLESS)
    shutil.copytree(lbm.results, lbm.folder / "copy")
    with (lbm.folder / "copy/history.csv").open("a") as file:
        file.write("0.25,1")
    lbm.run("--overwrite", "--output", "copy")
    with (lbm.results / name).open("a") as file:
        file.write("a note\n")
    assert f"{name} has been edited" in lbm.run("--overwrite", code=2).stderr
    lbm.run("--resume", "--wall-time", "1ms", code=75, settings=ENDLESS)
    assert (lbm.folder / "results/case.1" / name).read_text().endswith("a note\n")


@pytest.mark.parametrize("options", [["--overwrite"], ["--resume", "--set=time.steps=3"]])
def test_copied_folder_counts_as_lbms_own(lbm, options):
    # Its files are too large to be read whole.
    large = ["domain.cell_size=5.5 mm", "time.steps=1"]
    large += ["domain.max=[1.1, 0.495, 0.396]", "output.snapshots.fields=[pressure]"]
    lbm.run(settings=large)
    assert lbm.checkpoints()[0].stat().st_size > 64 << 20
    lbm.call(["cp", "-r", "results/case", "copy"])
    lbm.run("--output", "copy", *options, settings=large)
    assert not (lbm.folder / "copy.1").exists() and not list(lbm.folder.rglob("kept_*"))


@pytest.mark.parametrize("options", [[], ["--overwrite"], ["--resume", "--set=time.steps=30"]])
@pytest.mark.parametrize("locked", ["flow", "checkpoints", "planes/mid"])
def test_read_only_folder_costs_no_file(lbm, options, locked):
    lbm.run(settings=RICH)
    before = contents(lbm.results)
    (lbm.results / locked).chmod(0o555)
    # root would write there all the same.
    as_user = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] * (os.getuid() == 0)
    message = lbm.call([*as_user, *lbm.command(*options, settings=RICH)], 2).stderr
    assert locked in message and "Make it writable" in message
    assert contents(lbm.results) == before
    assert [path.name for path in lbm.results.parent.iterdir()] == ["case"]


@pytest.mark.parametrize("options", ["", "--overwrite"])
def test_one_file_that_will_not_go_keeps_all(lbm, options):
    lbm.run(settings=RICH)
    before = contents(lbm.results)
    in_own_mounts = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    mount = "mount --bind results/case/report.html results/case/report.html"
    if subprocess.run([*in_own_mounts, mount], cwd=lbm.folder, capture_output=True).returncode != 0:
        pytest.skip("this user may not mount a file")
    done = lbm.call([*in_own_mounts, f"{mount}; {shlex.join(lbm.command())} {options}"], 2)
    assert "report.html" in done.stderr and "left as they were" in done.stderr
    assert contents(lbm.results) == before
    assert [path.name for path in lbm.results.parent.iterdir()] == ["case"]


@pytest.mark.parametrize("options", [["--resume"], ["--overwrite"], [], None])
def test_hard_linked_backup_stays_as_it_was(lbm, options):
    lbm.run(settings=RICH)
    (lbm.results / ".lbm-draft-report.html").write_text("half")
    lbm.call(["cp", "-al", "results/case", "backup"])
    before = contents(lbm.folder / "backup")
    if options is None:
        lbm.call([PROGRAM, "report", lbm.results])
    else:
        lbm.run(*options, settings=[*RICH, "time.steps=40", "probes.tap={point: [1, 0.2, 0.2]}"])
    assert contents(lbm.folder / "backup") == before != contents(lbm.results)
    assert (lbm.results / "report.html").read_text().startswith("<!DOCTYPE")
    lbm.run("--resume", "--output", "backup", settings=[*RICH, "time.steps=25"])
    assert np.isfinite(fields(series(lbm.folder / "backup")[-1][1])["velocity"]).all()


def test_results_may_lie_where_locks_are_mandatory(lbm):
    source = os.path.join(os.path.dirname(__file__), "mandatory_locks.c")
    lbm.call(["cc", "-shared", "-fPIC", "-o", "locks.so", source, "-ldl"])
    share = {"env": os.environ | {"LD_PRELOAD": str(lbm.folder / "locks.so")}}
    assert "Permission denied" in lbm.call(["flock", "locks.so", "cat", "locks.so"], 1, **share).stderr
    lbm.call(lbm.command(), **share)
    lbm.call(lbm.command("--resume", settings=["time.steps=30"]), **share)
    assert lbm.summary()["first_step"] == 20
    lbm.call([PROGRAM, "report", lbm.results], **share)
    lbm.call(lbm.command("--overwrite"), **share)
    lbm.call(lbm.command(), **share)
    lbm.call(lbm.command("--overwrite", "--output", "results/case.1"), **share)
    held = ["flock", lbm.results / ".lbm-files", *lbm.command("--resume")]
    assert "Another run" in lbm.call(held, 2, **share).stderr
