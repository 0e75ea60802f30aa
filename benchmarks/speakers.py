"""Check intervals and tests in simulated experiments whose speakers differ.

    python benchmarks/speakers.py [--experiments 1000] [--speakers 30]

Each speaker has weights of their own, and gives from 1 to 4 responses to each of 24 inputs. One
grammar for all estimates the weights that fit the whole population, so those are the truth here.
The constraint Idle sways each speaker, but as many one way as the other. Groups are arbitrary.
"""

import itertools

import numpy as np
import typer
from scipy.special import expit

import otk
from otk.model.data import Datum

NAMES = ("A", "B", "C", "Idle")
MEANS, DEVIATIONS = np.array([1.0, 1.5, 0.8, 0]), np.array([0.7, 0.5, 0.4, 0.6])
CONTRASTS = np.array(list(itertools.product((-1, 1), (-1, 0, 1), (-1, 1), (-1, 1))))
GRAMMAR = otk.Grammar(
    NAMES,
    [
        otk.Tableau(str(t), "ab", [np.maximum(-row, 0), np.maximum(row, 0)])
        for t, row in enumerate(CONTRASTS)
    ],
)


def truth() -> dict[str, float]:
    """Fit the population's exact frequencies, which are integrals over a normal distribution."""
    nodes, shares = np.polynomial.hermite_e.hermegauss(60)
    spreads = np.sqrt(CONTRASTS**2 @ DEVIATIONS**2)
    chances = expit((CONTRASTS @ MEANS)[:, None] + np.outer(spreads, nodes)) @ shares / shares.sum()
    rows = [(str(t), *pair) for t, p in enumerate(chances) for pair in (("a", p), ("b", 1 - p))]
    return otk.fit(GRAMMAR, otk.Data(rows), negative=True).values


def experiment(speakers: int, seed: int, named: bool = True) -> otk.Data:
    rng, rows = np.random.default_rng(seed), []
    for s in range(speakers):
        repeats = int(rng.integers(1, 5))
        firsts = rng.binomial(repeats, expit(CONTRASTS @ rng.normal(MEANS, DEVIATIONS)))
        rows += [
            Datum(str(t), form, n, speaker=f"s{s}" * named, group="xy"[s % 3 == 0])
            for t, first in enumerate(firsts.tolist())
            for form, n in (("a", first), ("b", repeats - first))
        ]
    return otk.Data(rows)


def rates(experiments: int, speakers: int, named: bool, negative: bool) -> dict[str, float]:
    """Return how often each interval covers the truth, and each idle test has p < 0.05."""
    true, found = truth(), []
    for seed in range(experiments):
        data = experiment(speakers, seed, named)
        intervals = otk.fit(GRAMMAR, data, negative=negative).intervals
        models = otk.compare(GRAMMAR, data=data, drop_each=True, folds=2, negative=negative).models
        found.append(
            {f"{n} covered": e[0] <= true[n] <= e[1] for n, e in intervals.items() if e}
            | {f"{m.name} significant": m.p < 0.05 for m in models if m.p is not None}
        )
    return {k: float(np.mean([f[k] for f in found if k in f])) for k in sorted(set().union(*found))}


def main(
    experiments: int = 1000, speakers: int = 30, named: bool = True, negative: bool = True
) -> None:
    """With --no-named, otk is not told who spoke. With --no-negative, weights stop at 0."""
    for name, rate in rates(experiments, speakers, named, negative).items():
        print(f"{name}: {rate:.1%}")


if __name__ == "__main__":
    typer.run(main)
