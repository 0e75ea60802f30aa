"""What a grammar produces when its rankings are drawn by pairwise probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from otk.kernel.edl.circuit import circuit_of
from otk.kernel.edl.engine import Beliefs, Engine
from otk.kernel.edl.state import FREE
from otk.model.grammar import Floats
from otk.model.language import Language, Word
from otk.prediction.chances import Chances
from otk.prediction.inputs import HiddenInputs
from otk.prediction.noisy import Noisy
from otk.results import Progress

DRAWS = 2_000, 10_000  # the least and the most that are enough to measure a learner


@dataclass(frozen=True, eq=False)
class Pairwise(Chances):
    """If it is `quick`, only the words are followed, and not every candidate."""

    seed: int
    quick: bool = False
    progress: Progress | None = None

    @cached_property
    def candidates(self) -> Floats:
        ties, found = circuit_of(self.grammar).contenders(), np.zeros(len(self.grammar.candidates))
        engine = self.engine([Word(None, "", 1, tuple(tied), ()) for tied in ties])
        for tied, share in zip(ties, engine.shares(self.trials or 1, self.progress), strict=True):
            found[tied] = share / len(tied)
        return found

    def method(self) -> str:
        return (
            f"from {self.trials:,} rankings drawn by the pairwise probabilities (seed {self.seed})"
        )

    def words(self, language: Language, rule: HiddenInputs) -> Floats:
        if not (self.quick and rule == HiddenInputs.ANY):
            return super().words(language, rule)
        return self.engine(language.words).chances(self.trials or 1)

    def joint(self, words: Sequence[Word], rule: HiddenInputs) -> Floats:
        engine, trials, size = self.engine(words), self.trials or 1, len(self.grammar.names)
        if rule == HiddenInputs.ANY:
            return np.concatenate(engine.shares(trials))
        drawn, some = [], int(engine.clock["samples"])
        for _ in range(0, min(trials, DRAWS[1]), some):  # a best parse needs the whole ranking
            engine.shares(some)
            above = engine.state.gates.masks[: size**2, :some] >> FREE & 1
            drawn.append(above.reshape(size, size, some).sum(axis=1).T)
        each = Noisy(self.grammar, 0.0, self.seed)
        found = each.along(np.vstack(drawn), Language(tuple(words), ()), rule, 1)
        return np.asarray(found.mean(axis=0))

    def along(self, states: Floats, language: Language, rule: HiddenInputs, trials: int) -> Floats:
        engine, found = self.engine(language.words), dict[bytes, Floats]()
        for state in states:
            if state.tobytes() not in found:  # after success, nothing changes
                engine.given(Beliefs.from_row(state, len(self.grammar.names)))
                found[state.tobytes()] = engine.chances(shared_draws(trials, language))
        return np.array([found[state.tobytes()] for state in states])

    def wrong(self, language: Language, rule: HiddenInputs) -> tuple[Word, ...]:
        if not (self.quick and rule == HiddenInputs.ANY):
            return super().wrong(language, rule)
        return self.engine(language.words).wrong_words(self.grammar.rankings)

    def engine(self, words: Sequence[Word]) -> Engine:
        engine = Engine(replace(self.grammar, fixed_rankings=()), words, self.seed)
        engine.given(Beliefs.of(self.grammar))
        return engine


def shared_draws(trials: int, language: Language) -> int:
    """The words share their rankings, so their mean needs more of them than each word does."""
    return min(trials * len(language.words), int(np.clip(trials, *DRAWS)))
