"""Time MaxEnt fits and comparisons on random tables, and check that the intervals cover.

    python benchmarks/fitting.py [FILE...] [--samples 1000]

Each table has 5 candidates an input and data drawn from known weights. A FILE is timed beside them.
"""

import math
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from scipy.special import softmax

import otk

SIZES = ((10, 1_000), (80, 1_500), (80, 15_000), (500, 1_000), (5_000, 1_000), (20_000, 1_000))


def problem(weights: np.ndarray, candidates: int, forms: str, seed: int) -> otk.Grammar:
    """Candidates with the same letter in `forms` are parses of one overt form."""
    rng, count = np.random.default_rng(seed), len(weights)
    tableaux, rows = [], []
    for input in map(str, range(candidates // len(forms))):
        marks = rng.poisson(min(4 / count, 1), (len(forms), count))
        tableaux.append(otk.Tableau(input, forms, marks))
        tokens = rng.multinomial(50, softmax(-marks @ weights))
        rows += [(input, form, int(n)) for form, n in zip(forms, tokens, strict=True)]
    return otk.Grammar([f"C{k}" for k in range(count)], tableaux, data=otk.Data(rows))


def seconds(job: Callable[[], object]) -> str:
    start = time.perf_counter()
    job()
    return f"{time.perf_counter() - start:.3f}"


def timings(name: str, grammar: otk.Grammar, sigma: float | None) -> None:
    fit = partial(otk.fit, grammar, sigma=sigma)
    compare = partial(otk.compare, grammar, sigma=sigma, drop_each=True, folds=10)
    times = [seconds(fit), seconds(lambda: fit().to_dict())]
    times.append(seconds(compare) if grammar.marks.size < 200_000 else "")
    print(f"| {name} | {' | '.join(times)} |", flush=True)


def coverage(forms: str, samples: int) -> None:
    weights = np.array([0.5, 1, 1.5, 2])
    covered = [
        ends is not None and ends[0] <= weights[int(name[1:])] <= ends[1]
        for seed in range(samples)
        for name, ends in otk.fit(problem(weights, 100, forms, seed)).intervals.items()
    ]
    error = math.sqrt(0.95 * 0.05 / len(covered))
    print(f"Candidates {forms}: {np.mean(covered):.1%} of {len(covered):,} cover (± {error:.1%}).")


def main(files: Annotated[list[Path] | None, typer.Argument()] = None, samples: int = 0) -> None:
    if samples:
        for forms in ("abcde", "aabbc"):
            coverage(forms, samples)
        return
    otk.compare(problem(np.ones(3), 50, "abcde", 0), folds=2)  # load the libraries
    print("| Table | Fit (s) | With standard errors (s) | Each dropped, 10 folds (s) |")
    print("|---|--:|--:|--:|")
    for path in files or ():
        timings(path.name, otk.read(path), None)
    for count, candidates in SIZES:
        grammar = problem(np.random.default_rng(0).uniform(0, 2, count), candidates, "abcde", 1)
        timings(f"{count:,} constraints × {candidates:,} candidates", grammar, 10)


if __name__ == "__main__":
    typer.run(main)
