"""Compare Praat's success with otk's on the same languages, at Jarosz's settings for RIP/HG."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import praat_learner
import typer

import otk
from otk.model.language import match
from otk.model.optima import wrong_outputs

OUR_RUNS = 5


def successes(path, **options):
    """Return whether one run of Praat's succeeds, the share of ours that do, and its time."""
    grammar, data = otk.grammars.metrical(), otk.read(path)
    options |= {"framework": "hg", "parser": "rip", "initial": 10}
    seconds, theirs = praat_learner.learn(grammar, data, **options)
    ours = [otk.learn(grammar, data, seed=seed, **options).success for seed in range(OUR_RUNS)]
    learned = not any(wrong_outputs(theirs, word) for word in match(grammar, data).words)
    return learned, sum(ours) / OUR_RUNS, seconds


def main(files: list[Path], plasticity: float = 0.5, iterations: int = 1_000_000):
    with ProcessPoolExecutor() as pool:
        job = partial(successes, plasticity=plasticity, iterations=iterations)
        rows = list(pool.map(job, files))
    for path, (theirs, ours, _) in zip(files, rows, strict=True):
        if theirs != ours or not theirs:
            print(f"{path.stem}: Praat {'learns it' if theirs else 'fails'}, otk {ours:.0%}")
    theirs, ours, seconds = (sum(column) for column in zip(*rows, strict=True))
    print(f"Of {len(rows)} languages, Praat learns {theirs} and otk on average {ours:.1f}.")
    print(f"Praat took {seconds / len(rows) / iterations * 1e6:.1f} µs per datum.")


if __name__ == "__main__":
    typer.run(main)
