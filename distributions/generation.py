"""Languages made by random rankings or weightings of a grammar's constraints."""

import graphlib
import logging

import numpy as np

from otk.model.data import Data, Datum
from otk.model.framework import Framework
from otk.model.grammar import Floats, Grammar
from otk.model.optima import optima
from otk.model.settings import SEED, seed_or_new
from otk.options import SWITCH, whole
from otk.results import Progress

MAX_LANGUAGES = 10_000
PATIENCE = 1000  # draws in a row that find nothing new, before the search gives up


def generate(
    grammar: Grammar,
    count: int = 10,
    *,
    framework: str | None = None,
    full: bool = False,
    seed: int | None = None,
    progress: Progress | None = None,
) -> dict[str, Data]:
    """Return `count` different languages by name, or fewer if no more turn up.

    Each has the noise-free winners of one random grammar: their overt forms, or the `full`
    candidates. Weights are uniform from 1 to 100. Tied winners are in free variation.
    """
    count, full = whole(1, MAX_LANGUAGES).check("count", count), SWITCH.check("full", full)
    chosen = Framework.named(framework or grammar.framework)
    if chosen.is_maxent:
        grammar.require_every_candidate("MaxEnt")
    rng = np.random.default_rng(seed_or_new() if seed is None else SEED.kind.check("seed", seed))
    found: dict[tuple[tuple[int, str], ...], None] = {}
    misses = 0
    while len(found) < count and misses < PATIENCE:
        weights = _random_weights(grammar, rng)
        values = np.log(weights) if chosen.is_exponential else weights
        outputs = {
            (t, (tableau.candidates if full else tableau.overt_forms)[row]): None
            for t, tableau in enumerate(grammar.tableaux)
            for row in optima(tableau.marks, values, chosen)
        }
        misses = misses + 1 if tuple(outputs) in found else 0
        found[tuple(outputs)] = None
        if progress:
            progress(len(found), count)
    if len(found) < count:
        logging.getLogger("otk").info(
            f"Only {len(found)} different languages turned up; otk typology lists them all."
        )
    return {
        f"random{number:03}": Data(
            Datum(grammar.tableaux[t].input, output, tableau=t) for t, output in language
        )
        for number, language in enumerate(found, 1)
    }


def _random_weights(grammar: Grammar, rng: np.random.Generator) -> Floats:
    """Fill a ranking from the top, each time from the constraints that fixed rankings allow."""
    size = len(grammar.constraints)
    sorter = graphlib.TopologicalSorter[int](dict.fromkeys(range(size), ()))
    for high, low in grammar.fixed_rankings:
        sorter.add(low, high)
    sorter.prepare()
    weights = np.empty(size)
    free: list[int] = []
    for weight in np.sort(rng.uniform(1, 100, size))[::-1]:
        free.extend(sorter.get_ready())
        constraint = free.pop(rng.integers(len(free)))
        weights[constraint] = weight
        sorter.done(constraint)
    return weights
