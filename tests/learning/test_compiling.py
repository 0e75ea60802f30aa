"""Compiling: the cache on disk, and Ctrl-C."""

import os
import signal
import subprocess
import sys

import numba
import pytest

from otk.kernel.build.compiling import compiling, stored

LEARN = """
import otk
otk.learn(otk.grammars.polish(), otk.distributions.polish(), iterations=10).accuracy
"""


@pytest.mark.slow
def test_a_second_process_compiles_nothing():
    exec(LEARN)
    done = subprocess.run([sys.executable, "-c", LEARN], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def doubled(x):
    return 2 * x


def build(function, **options):
    return numba.njit("int64(int64)", **options)(function)


@pytest.mark.parametrize(("suffix", "kept"), [("nbi", 0), ("nbi", 30), ("nbc", 0), ("nbc", 500)])
def test_a_damaged_cache_is_mended(tmp_path, monkeypatch, suffix, kept):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    stored(build, doubled)
    (damaged,) = tmp_path.rglob(f"*.{suffix}")
    damaged.write_bytes(damaged.read_bytes()[:kept])
    mended, fetched = stored(build, doubled), stored(build, doubled)
    assert mended(4) == fetched(4) == 8
    assert (len(mended.stats.cache_hits), len(fetched.stats.cache_hits)) == (0, 1)


class Swallowing:
    """Python ignores an exception in a destructor, as in LLVM's callbacks."""

    def __del__(self):
        signal.raise_signal(signal.SIGINT)
        os.getpid()


@pytest.mark.parametrize("more_work", [False, True])
def test_ctrl_c_is_never_lost_while_compiling(more_work):
    usual, done = signal.signal(signal.SIGINT, signal.default_int_handler), []
    try:
        with pytest.raises(KeyboardInterrupt), compiling():
            Swallowing()
            if more_work:
                done.append(build(doubled))
        assert not done
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, usual)
