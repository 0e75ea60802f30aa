"""How often derivations end in each form, when one evaluation's values hold for all their steps."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from otk.model import optima
from otk.model.framework import Framework
from otk.model.grammar import Floats, Ints
from otk.model.language import Word
from otk.prediction.chances import Chances, contenders
from otk.prediction.inputs import HiddenInputs
from otk.serial.steps import MOST_STEPS, Derivations, SerialGrammar, Stage, Steps, StepTableau
from otk.theory.units import LONGEST_WORD

_BATCH = 100_000  # draws that are held at once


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
            drawn = rng.normal(self.values, self.noise, size)
            counts: Ints = np.ones(len(drawn), np.int64)
            if self.framework == Framework.OT:  # where only the order counts, and many share one
                places = drawn.argsort().argsort().astype(np.int16)
                keys = places.view(f"V{places.strides[0]}").ravel()
                _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
                drawn = drawn[firsts]
            yield drawn, counts / self.trials

    def winning(self, step: StepTableau, drawn: Floats) -> Floats:
        """Return 1 for the winners and 0 for the rest, as (draws, candidates)."""
        marks, found = step.marks, np.zeros((len(drawn), len(step.marks)))
        if not self.noise:
            found[0, list(step.winners(drawn[0], self.framework))] = 1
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


@lru_cache(maxsize=4)
def shared_derivations(steps: Steps) -> Derivations:
    """Return the one object that stands for all the grammars with these steps."""
    return Derivations(steps.theory.outline.keeping(steps.kept), {}, None, steps)


def _endings(
    derivations: Derivations, start: Stage, draws: Draws, drawn: Floats
) -> Iterator[tuple[str, Ints, Floats]]:
    """Yield final forms, the draws that end there, and their chances of it, which ties divide."""
    every = np.arange(len(drawn))
    now = {start: [(every, np.ones(len(drawn)))]}
    seen, depth = set[Stage](), 0
    while now:
        seen |= now.keys()
        depth += 1
        longest = max(now, key=lambda state: len(state.form))
        if depth > min(len(seen), MOST_STEPS) or len(longest.form) > LONGEST_WORD:
            # Some draw does not end. Following it alone refuses, and shows its last forms.
            values = drawn[now[longest][0][0][0]]
            alone = replace(derivations, starts={"this input": start})
            alone.derive("this input", values, draws.framework)
        later = defaultdict[Stage, list[tuple[Ints, Floats]]](list)
        for state, arrivals in now.items():
            arrived, masses = map(np.concatenate, zip(*arrivals, strict=True))
            which, places = np.unique(arrived, return_inverse=True)
            step = derivations.step(state)
            won = draws.winning(step, drawn[which])
            stays = won * np.isin(np.arange(len(step.marks)), step.unchanged)
            won = np.where(stays.any(axis=1, keepdims=True), stays, won)
            won *= (np.bincount(places, masses) / won.sum(axis=1))[:, None]
            for row in np.flatnonzero(won.any(axis=0)).tolist():
                taken = won[:, row] > 0
                if (following := step.next[row]) is None:
                    yield step.form(row), which[taken], won[taken, row]
                else:
                    later[following].append((which[taken], won[taken, row]))
        now = later


@lru_cache(maxsize=4)
def _outputs(steps: Steps, starts: tuple[Stage, ...], draws: Draws) -> list[dict[str, float]]:
    found: list[dict[str, float]] = [{} for _ in starts]
    for drawn, shares in draws.batches():
        for start, own in zip(starts, found, strict=True):
            for form, which, chances in _endings(shared_derivations(steps), start, draws, drawn):
                own[form] = min(own.get(form, 0.0) + float(shares[which] @ chances), 1.0)
    return found


def outputs(grammar: SerialGrammar, inputs: Iterable[str], draws: Draws) -> list[dict[str, float]]:
    """Return for each input the forms that come out, with their chances."""
    derivations = grammar.derivations
    return _outputs(derivations.steps, tuple(map(derivations.start, inputs)), draws)


def winners(grammar: SerialGrammar, tableau: int) -> list[int]:
    """Return the candidates in which an input's derivation ends without noise."""
    own = grammar.tableaux[tableau]
    ends = grammar.derivations.derive(own.input).outputs
    return [c for c, form in enumerate(own.candidates, grammar.starts[tableau]) if form in ends]


@dataclass(frozen=True, eq=False)
class Derivational(Chances):
    """For a grammar whose tableaux list the final forms."""

    grammar: SerialGrammar
    draws: Draws

    @cached_property
    def candidates(self) -> Floats:
        tableaux = self.grammar.tableaux
        found = outputs(self.grammar, (t.input for t in tableaux), self.draws)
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
        grammar, derivations, found = self.grammar, self.grammar.derivations, np.zeros(len(words))
        for drawn, shares in self.draws.batches():
            for w, word in enumerate(words):
                forms, never = {grammar.candidates[p] for p in word.parses}, np.ones(len(drawn))
                for t in word.tableaux:
                    other, input = np.ones(len(drawn)), grammar.tableaux[t].input
                    for form, which, chances in _endings(
                        derivations, derivations.start(input), self.draws, drawn
                    ):
                        other[which] -= chances * (form in forms)
                    never *= other
                found[w] += shares @ (1 - never)
        return np.clip(found, 0, 1)
