"""How often derivations end in each form, when one evaluation's values hold for all their steps."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple, cast

import numpy as np

from otk.errors import OtkError
from otk.model import optima
from otk.model.framework import Framework
from otk.model.grammar import ARROW, ARROWS, Floats, Grammar, Ints, Tableau
from otk.model.language import Word
from otk.prediction.chances import Chances, contenders
from otk.prediction.inputs import HiddenInputs
from otk.serial.steps import Derivations, State

MOST_STEPS = 1000
_BATCH = 100_000  # draws that are held at once


class Outcomes(Tableau):
    """An input with the forms in which its `derivations` may end.

    A whole derivation has no marks. Every row holds the same fingerprint, which tells inputs apart.
    """

    derivations: Derivations


class Draws(NamedTuple):
    """The values of so many evaluations, from `trials` with this noise, or one without it."""

    values: tuple[float, ...]
    framework: Framework
    noise: float = 0.0
    trials: int = 1
    seed: int = 0

    def batches(self) -> Iterator[tuple[Floats, Floats]]:
        """Yield rows of values, each with its share of the trials."""
        if not self.noise:
            yield np.array([self.values]), np.ones(1)
            return
        rng = np.random.default_rng(self.seed)
        for done in range(0, self.trials, _BATCH):
            size = min(_BATCH, self.trials - done), len(self.values)
            drawn, counts = rng.normal(self.values, self.noise, size), np.ones(size[0])
            if self.framework == Framework.OT:  # where only the order counts, and many share one
                places = drawn.argsort().argsort().astype(np.int16)
                keys = places.view(f"V{places.strides[0]}").ravel()
                _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
                drawn = drawn[firsts]
            yield drawn, counts / self.trials

    def winning(self, marks: Floats, drawn: Floats) -> Floats:
        """Return 1 for the winners and 0 for the rest, as (draws, candidates)."""
        found = np.zeros((len(drawn), len(marks)))
        if not self.noise:
            found[0, optima.optima(marks, drawn[0], self.framework)] = 1
            return found
        rows = contenders(marks, self.framework)
        marks = marks[rows] - marks[rows].min(axis=0)
        if self.framework == Framework.OT:
            alive, deciding = np.ones((len(drawn), len(rows)), bool), marks.any(axis=0)
            for constraints in np.argsort(-drawn[:, deciding]).T:
                left = np.where(alive, marks.T[deciding][constraints], np.inf)
                alive = left == left.min(axis=1, keepdims=True)
        else:
            distinct, places = np.unique(marks, axis=0, return_inverse=True)  # so that ties stay
            totals = (optima.weights(drawn, self.framework) @ distinct.T)[:, places.ravel()]
            alive = totals == totals.min(axis=1, keepdims=True)
        found[:, rows] = alive
        return found


def candidate(derivations: Derivations, form: str) -> str:
    """Name a final form as a candidate is named, with what is heard of it first."""
    overt = derivations.overt(form)
    return form if overt == form or ARROWS.search(form) else f"{overt}{ARROW}{form}"


def _endings(
    derivations: Derivations, input: str, draws: Draws, drawn: Floats
) -> Iterator[tuple[str, Ints, Floats]]:
    """Yield final forms, the draws that end there, and their chances of it, which ties divide."""
    every = np.arange(len(drawn))
    now = {derivations.starts[input]: [(every, np.ones(len(drawn)))]}
    seen, forms = set[State](), list[str]()
    while now:
        seen |= now.keys()
        forms.append(derivations.step(next(iter(now))).input)
        if len(forms) > min(len(seen), MOST_STEPS):
            raise OtkError(
                f'the derivation of "{input}" never ends{" under some noise" * bool(draws.noise)}; '
                f"its last forms are {' → '.join(forms[-4:])}. Change the constraints or the values."
            )
        later = defaultdict[State, list[tuple[Ints, Floats]]](list)
        for state, arrivals in now.items():
            arrived, masses = map(np.concatenate, zip(*arrivals, strict=True))
            which, places = np.unique(arrived, return_inverse=True)
            step = derivations.step(state)
            won = draws.winning(step.marks, drawn[which])
            stays = won * np.isin(np.arange(len(step.marks)), step.unchanged)
            won = np.where(stays.any(axis=1, keepdims=True), stays, won)
            won *= (np.bincount(places, masses) / won.sum(axis=1))[:, None]
            for row in np.flatnonzero(won.any(axis=0)).tolist():
                taken = won[:, row] > 0
                if (following := step.next[row]) is None:
                    yield candidate(derivations, step.forms[row]), which[taken], won[taken, row]
                else:
                    later[following].append((which[taken], won[taken, row]))
        now = later


@lru_cache(maxsize=4)
def outputs(
    derivations: Derivations, inputs: tuple[str, ...], draws: Draws
) -> list[dict[str, float]]:
    """Return for each input the forms that come out, with their chances."""
    found: list[dict[str, float]] = [{} for _ in inputs]
    for drawn, shares in draws.batches():
        for input, own in zip(inputs, found, strict=True):
            for form, which, chances in _endings(derivations, input, draws, drawn):
                own[form] = min(own.get(form, 0.0) + float(shares[which] @ chances), 1.0)
    return found


def derivations_of(grammar: Grammar) -> Derivations:
    return cast(Outcomes, grammar.tableaux[0]).derivations


def winners(grammar: Grammar, tableau: int) -> list[int]:
    """Return the candidates in which an input's derivation ends without noise."""
    own, draws = grammar.tableaux[tableau], Draws(tuple(grammar.rankings), grammar.framework)
    (ends,) = outputs(derivations_of(grammar), (own.input,), draws)
    return [c for c, form in enumerate(own.candidates, grammar.starts[tableau]) if form in ends]


@dataclass(frozen=True, eq=False)
class Derived(Chances):
    """For a grammar whose tableaux are `Outcomes`."""

    draws: Draws

    @cached_property
    def candidates(self) -> Floats:
        tableaux = self.grammar.tableaux
        found = outputs(derivations_of(self.grammar), tuple(t.input for t in tableaux), self.draws)
        both = zip(tableaux, found, strict=True)
        return np.array([own.get(form, 0.0) for t, own in both for form in t.candidates])

    def method(self) -> str:
        if not self.trials:
            return "exact"
        return (
            f"simulated with noise {self.draws.noise:g}, drawn once for each of {self.trials:,} "
            f"derivations of each input (seed {self.draws.seed})"
        )

    def joint(self, words: Sequence[Word], rule: HiddenInputs) -> Floats:
        grammar, found = self.grammar, np.zeros(len(words))
        for drawn, shares in self.draws.batches():
            for w, word in enumerate(words):
                forms, never = {grammar.candidates[p] for p in word.parses}, np.ones(len(drawn))
                for t in word.tableaux:
                    other, input = np.ones(len(drawn)), grammar.tableaux[t].input
                    for form, which, chances in _endings(
                        derivations_of(grammar), input, self.draws, drawn
                    ):
                        other[which] -= chances * (form in forms)
                    never *= other
                found[w] += shares @ (1 - never)
        return np.clip(found, 0, 1)
