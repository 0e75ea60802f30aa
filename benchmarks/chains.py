"""Time chains of generations on one core, and the share of that outside learning and speaking."""

import tempfile
import time
from collections import Counter
from pathlib import Path
from unittest.mock import patch

import typer

import otk
from otk.learning.learners.gla import Gla
from otk.learning.result import Result

spent = Counter()


def timed(owner, name):
    """Add the processor time of each call of this method to `spent`."""
    method = getattr(owner, name)

    def wrapper(*args, **keywords):
        began = time.thread_time()
        try:
            return method(*args, **keywords)
        finally:
            spent[name] += time.thread_time() - began

    return patch.object(owner, name, wrapper)


def main(chains: int = 100, generations: int = 20, iterations: int = 1000):
    """Each of ten random metrical languages founds a tenth of the chains."""
    grammar = otk.grammars.metrical()
    languages = otk.generate(grammar, 10, seed=1)
    options = {"iterations": iterations, "seed": 1, "jobs": 1}
    otk.experiment(grammar, languages, runs=1, generations=2, **options)  # load the compiled loop
    with tempfile.TemporaryDirectory() as folder, timed(Gla, "learn"), timed(Result, "spoken"):
        options |= {"runs": chains // 10, "generations": generations}
        began, clock = time.process_time(), time.perf_counter()
        rows = otk.experiment(grammar, languages, output=Path(folder, "runs.csv"), **options)
        total, clock = time.process_time() - began, time.perf_counter() - clock
    print(f"{len(rows) // generations} chains of {generations} generations of {iterations:,} data")
    print(f"{clock:.2f} s by the clock, {total:.2f} s of processor time")
    parts = {"learning": spent["learn"], "speaking": spent["spoken"]}
    for name, seconds in (parts | {"the rest": total - spent.total()}).items():
        print(f"{name}: {seconds:.2f} s ({seconds / total:.0%})")


if __name__ == "__main__":
    typer.run(main)
