"""Signals, closed pipes and terminals that vanish."""

import os
import pty
import resource
import signal
import subprocess

import pytest
from conftest import wait_until

ENDLESS = ["time.steps=1e9", "output.snapshots.every=50 steps"]


def wait_for_step(lbm, step=50):
    wait_until((lbm.results / f"flow/step_{step:09}.hdf").exists)


def assert_stopped(lbm, reason):
    assert lbm.summary()["status"] == "stopped"
    assert [int(file.stem[5:]) for file in lbm.checkpoints()] == [lbm.summary()["steps"]]
    assert f"Stopped by {reason}" in (lbm.results / "log.txt").read_text()
    assert (lbm.results / "report.html").exists()


@pytest.fixture
def start(lbm):
    runs = []

    def start(*wrapper, **options):
        runs.append(subprocess.Popen([*wrapper, *lbm.command(settings=ENDLESS)], cwd=lbm.folder, **options))
        return runs[-1]

    yield start
    for run in runs:
        run.kill()
        run.wait()


def with_default_hangup():
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


@pytest.mark.parametrize("name", ["SIGHUP", "SIGXCPU", "SIGALRM", "SIGPWR", "SIGRTMIN"])
def test_signal_that_would_kill_stops_at_a_checkpoint(lbm, start, name):
    run = start(preexec_fn=with_default_hangup)
    wait_for_step(lbm)
    run.send_signal(getattr(signal, name))
    assert run.wait(60) == 75
    assert_stopped(lbm, f"signal {signal.SIGRTMIN:d}" if name == "SIGRTMIN" else name)


def test_limit_on_cpu_time_stops_at_a_checkpoint(lbm, start):
    run = start(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (1, 600)))
    assert run.wait(120) == 75
    assert_stopped(lbm, "SIGXCPU")


def test_nohup_keeps_a_run_going(lbm, start):
    run = start("nohup")
    wait_for_step(lbm)
    run.send_signal(signal.SIGHUP)
    wait_for_step(lbm, 50 * (len(list(lbm.results.glob("flow/*"))) + 5))
    run.terminate()
    assert run.wait(60) == 75
    assert_stopped(lbm, "SIGTERM")


def test_ctrl_c_that_also_ends_the_reader_of_the_output(lbm, start):
    run = start(stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    wait_for_step(lbm)
    run.stdout.close()
    run.send_signal(signal.SIGINT)
    assert run.wait(60) == 75
    assert_stopped(lbm, "Ctrl-C")


def test_terminal_that_vanishes(lbm, start):
    controller, terminal = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    run = start("setsid", "--ctty", preexec_fn=with_default_hangup, **streams)
    os.close(terminal)
    wait_for_step(lbm)
    os.close(controller)
    assert run.wait(60) == 75
    assert_stopped(lbm, "SIGHUP")


def test_run_finishes_with_nobody_to_read_its_output(lbm):
    reader, writer = os.pipe()
    os.close(reader)
    assert subprocess.call(lbm.command(), cwd=lbm.folder, stdout=writer, stderr=writer) == 0
    os.close(writer)
    assert lbm.summary()["status"] == "finished"
    lbm.call(["sh", "-c", '"$@" <&- >&- 2>&-', "sh", *lbm.command("--overwrite")])
    assert (lbm.results / "log.txt").read_text().count("Finished") == 1
    assert (
        "Finished" not in (lbm.results / ".lbm-files").read_text() + (lbm.results / "history.csv").read_text()
    )
