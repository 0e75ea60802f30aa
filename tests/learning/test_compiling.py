"""The kernel's way of compiling must not disturb numba's ordinary way in the same process."""

import subprocess
import sys

BOTH_WAYS = """
import numba
from otk.learning.kernel.chance import gaussian, gaussian_above, seeded
from otk.learning.kernel.compiling import entry

def draw(rng):
    return gaussian(rng) + gaussian(rng) + gaussian_above(rng, 1.0) + gaussian_above(rng, 2.0)

print(entry(draw)(seeded(1)) == numba.njit(draw)(seeded(1)))
"""


def test_ordinary_compilation_still_works_afterwards():
    done = subprocess.run([sys.executable, "-c", BOTH_WAYS], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "True\n")
