"""Real interruptions, and a real Dask cluster on the loopback interface."""

import os
import random
import socket
import subprocess
import sys
import time

import psutil
import pytest

import otk

RUNS = 40
# Windows cannot send Ctrl-C to one process, so a thread raises it there when a file appears.
PROGRAM = """
import os, signal, threading, time
from otk.scripts.main import main

def press():
    while not os.path.exists("ctrl-c"):
        time.sleep(0.002)
    os.rmdir("ctrl-c")
    signal.raise_signal(signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Thread(target=press, daemon=True).start()
main()
"""


@pytest.fixture
def start(files, tmp_path):
    started = []

    def start(output, *options):
        arguments = ["experiment", *files, "--output", output, "--seed", 3, "--jobs", 1, *options]
        command = [sys.executable, "-c", PROGRAM]
        started.append(
            subprocess.Popen(
                [*command, *map(str, arguments)],
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                text=True,
                cwd=tmp_path,
            )
        )
        return started[-1]

    otk.experiment(*files, runs=1, iterations=1)  # compile once, here
    yield start
    for process in started:
        with process:
            process.kill()


def saved(path):
    return path.read_bytes().count(b"\n") - 1 if path.exists() else 0


def wait_for(process, path, rows):
    while saved(path) < rows:
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.002)


@pytest.mark.slow
def test_ctrl_c_then_kill_9_end_like_an_unbroken_run(start, files, tmp_path):
    path, options = tmp_path / "runs.csv", ("--runs", RUNS, "--iterations", 100_000)
    same = {"runs": RUNS, "iterations": 100_000, "seed": 3}
    process = start(path, *options)
    wait_for(process, path, 3)
    (tmp_path / "ctrl-c").mkdir()
    _, notes = process.communicate()
    assert process.returncode == 130 and "carry on" in notes and "Traceback" not in notes

    process = start(path, *options)
    wait_for(process, path, saved(path) + 3)
    psutil.Process(process.pid).suspend()
    with pytest.raises(otk.OtkError, match="another experiment is writing"):
        otk.experiment(*files, output=path, **same)
    process.kill()
    process.wait()
    assert saved(path) < 3 * RUNS

    otk.experiment(*files, output=path, **same)
    otk.experiment(*files, output=tmp_path / "unbroken.csv", **same)
    assert path.read_bytes() == (tmp_path / "unbroken.csv").read_bytes()


@pytest.mark.slow
def test_ctrl_c_stops_a_run_that_would_take_days(start, tmp_path):
    process = start(
        tmp_path / "runs.csv", "--runs", 1, "--iterations", f"1,{10**12}", "--noise", 1e6
    )
    wait_for(process, tmp_path / "runs.csv", 1)
    (tmp_path / "ctrl-c").mkdir()
    assert process.wait(timeout=60) == 130


@pytest.mark.slow
def test_worker_processes_give_the_same_rows_from_an_unguarded_script(files, tmp_path):
    script = f"""
import time, otk
from otk.experiments import running, trials

def halved(values, loser, parse, noisy, step):
    for k in range(len(values)):
        values[k] += (loser[k] - parse[k]) * step / 2

print("begun")
same = dict(update=halved, runs=5, iterations=300, seed=3)
otk.experiment(*{tuple(map(str, files))}, output="threads.csv", jobs=1, **same)
running.LONG, trials.perform = 0, lambda *_: time.sleep(0.05) or []  # idle here
otk.experiment(*{tuple(map(str, files))}, output="processes.csv", jobs=2, **same)
"""
    (tmp_path / "script.py").write_text(script)
    command = [sys.executable, "script.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert (done.stdout, done.stderr) == ("begun\n", "")
    assert (tmp_path / "processes.csv").read_bytes() == (tmp_path / "threads.csv").read_bytes()


@pytest.mark.slow
def test_a_cluster_gives_the_same_rows_though_a_worker_is_killed(files, tmp_path):
    distributed = pytest.importorskip("distributed")

    def own(parses, loser, values, noisy):  # which the workers cannot import
        return 0

    def jittery(values, loser, parse, noisy, step):
        for k in range(len(values)):
            values[k] += (loser[k] - parse[k]) * step * random.random()

    same = {"runs": 10, "seed": 3, "learner": ["gla", "edl"], "parser": ["rip", own]}
    same |= {"iterations": 2000, "update": ["magri", jittery]}
    otk.experiment(*files, output=tmp_path / "local.csv", **same)
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            local_directory=tmp_path,
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        pids, killed = client.run(os.getpid), []

        def kill_one(done, total):
            if done >= 10 and not killed:
                killed.append(max(client.processing().items(), key=lambda item: len(item[1]))[0])
                psutil.Process(pids[killed[0]]).kill()

        address = cluster.scheduler_address
        otk.experiment(
            *files, output=tmp_path / "dask.csv", scheduler=address, progress=kill_one, **same
        )
        assert killed and killed[0] not in client.nthreads()
    assert (tmp_path / "dask.csv").read_bytes() == (tmp_path / "local.csv").read_bytes()


def test_no_scheduler_at_the_address(files, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("otk.experiments.workers.PATIENCE", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # held, but not listening
        with pytest.raises(otk.OtkError, match="no Dask scheduler"):
            otk.experiment(*files, scheduler=f"tcp://127.0.0.1:{ours.getsockname()[1]}")
