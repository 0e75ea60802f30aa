import subprocess
import sys

import pytest

ENDLESS = """
import otk

@otk.update_rule
def forever(values, loser, parse, noisy, step):
    print("looping")
    while values[0] > -1:
        values[1] += 0.0
"""
# Windows cannot send Ctrl-C to one process, so a thread raises it there, once the rule has begun.
PROGRAM = """
import signal, sys, threading, time
from otk.scripts.main import main

def press():
    for _ in range(2):
        time.sleep(0.2)
        signal.raise_signal(signal.SIGINT)

class Output:
    def write(self, text):
        if "looping" in text:
            threading.Thread(target=press, daemon=True).start()
    def flush(self):
        pass

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.stdout = Output()
main()
"""


@pytest.mark.parametrize("command", [["learn"], ["experiment", "--jobs", "1", "--runs", "1"]])
@pytest.mark.slow
def test_a_second_ctrl_c_ends_a_rule_that_never_returns(command, faults, tmp_path):
    (tmp_path / "endless.py").write_text(ENDLESS)
    files = faults / "coda.csv", faults / "coda-clean.csv"
    options = "--initial", "100; Max=50", "--update", "endless.py:forever"
    arguments = [sys.executable, "-c", PROGRAM, *command, *files, *options]
    done = subprocess.run(arguments, cwd=tmp_path, capture_output=True, timeout=600)
    assert done.returncode == 130 and b"Traceback" not in done.stderr
