"""Expectation Driven Learning (Jarosz 2015), in batches or a word at a time."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from otk.errors import OtkError
from otk.learning.history import History
from otk.learning.learners.protocol import Learned, Learner, Task
from otk.learning.shared import HEARING
from otk.model.framework import Framework
from otk.model.grammar import Floats, Grammar
from otk.model.language import Language
from otk.model.settings import seed_or_new
from otk.model.values import STRATUM_GAP, assigned
from otk.options import Options, number, option, whole
from otk.prediction.inputs import HiddenInputs

if TYPE_CHECKING:  # it loads numba
    from otk.kernel.edl.engine import Beliefs, Engine

TEST_DRAWS = 100  # for each word, without an error
BIAS = 0.9
_PANEL = "The learners edl and edl-online"


@dataclass(frozen=True)
class BatchOptions(Options):
    samples: int = option(
        50, "Rankings drawn with each pair forced each way.", whole(1, 100_000), _PANEL
    )
    bias: float | None = option(
        None,
        "The starting probability that a constraint with a higher value dominates one with a "
        f"lower. By default {BIAS} with --initial or --ranking, and otherwise 0.5: no bias.",
        number(0.5, 1),
        _PANEL,
    )
    phonotactic: int | None = option(
        None,
        "Iterations in which only the ranking is learned, before the lexicon. By default 50, "
        "or 500 online.",
        whole(0, 10**12),
        _PANEL,
    )
    test_every: int | None = option(
        None,
        "Iterations between tests of success, which ends the run. By default 10, or 100 online.",
        whole(1, 10**12),
        _PANEL,
    )


@dataclass(frozen=True)
class OnlineOptions(BatchOptions):
    rate: float = option(0.1, "How far a word moves the online learner.", number(1e-6, 1), _PANEL)


@dataclass(frozen=True, eq=False)
class EdlSettings:
    """`start` has the first probability of each pair, and `bias` is only for the record."""

    start: Floats
    bias: float | None
    iterations: int
    samples: int
    phonotactic: int
    test_every: int
    rate: float
    fixed_rankings: bool
    seed: int
    framework: Framework = Framework.OT


class Batch(Learner[EdlSettings]):
    name = "edl"
    shared = ("framework", "initial", "iterations", "fixed_rankings", "seed", *HEARING)
    options = BatchOptions
    statistics: ClassVar[Mapping[str, type]] = {"learned_after": int}
    hidden_inputs = HiddenInputs.ANY
    unit = "iterations"
    lexical = True
    plot = "pairs"
    online: ClassVar[bool] = False

    def resolve(self, asked: Any, grammar: Grammar, language: Language) -> EdlSettings:
        if asked.framework not in (None, Framework.OT):
            cause = f"the learner {self.name} learns rankings, so it cannot learn "
            raise OtkError(f"{cause}{asked.framework}; leave out --framework.")
        lexical = any(word.morphemes for word in language.words)
        if asked.phonotactic and not lexical:
            raise OtkError("there is no lexicon to hold back; leave out --phonotactic.")
        # So many words move the online learner about as far as one batch does.
        pace = max(round(1 / asked.rate), 1) if self.online else 1
        iterations = asked.iterations or 1000 * pace
        biased = asked.initial is not None
        resumed = grammar.pairs is not None and asked.bias is None and not biased
        if asked.bias is None and not (resumed or biased) and len(set(grammar.rankings)) > 1:
            _note_no_bias(grammar.source)
        bias = asked.bias or (None if resumed else BIAS if biased else 0.5)
        values = np.array(assigned(grammar, asked.initial, seed := seed_or_new(asked.seed)))
        leaning = 0.5 + ((bias or 0.5) - 0.5) * np.sign(values[:, None] - values)
        phonotactic = min(50 * pace, iterations // 2) if lexical and not resumed else 0
        return EdlSettings(
            start=np.array(grammar.pairs) if resumed else leaning,
            bias=bias,
            iterations=iterations,
            samples=asked.samples,
            phonotactic=phonotactic if asked.phonotactic is None else asked.phonotactic,
            test_every=asked.test_every or 10 * pace,
            rate=asked.rate if self.online else 1.0,
            fixed_rankings=asked.fixed_rankings,
            seed=seed,
        )

    def learn(self, task: Task[EdlSettings]) -> Learned:
        from otk.kernel.edl.engine import Beliefs, Engine

        grammar, own = task.grammar, task.settings
        bound = grammar if own.fixed_rankings else replace(grammar, fixed_rankings=())
        engine = Engine(bound, task.language.words, own.seed, own.samples)
        engine.given(Beliefs.of(grammar, own.start))
        engine.clock["phonotactic"], engine.clock["rate"] = own.phonotactic, own.rate
        engine.clock["online"] = self.online
        judge = Engine(bound, task.target.words, own.seed, own.samples) if task.target else engine
        learned_after, past = _learn(engine, judge, task)
        learned = replace(
            engine.with_lexicon().with_values(engine.likeliest(), Framework.OT),
            pairs=engine.beliefs.pairs.tolist(),
            fixed_rankings=grammar.fixed_rankings,
            a_priori=grammar.a_priori,
        )
        fresh = (own.seed + 1) % 2**64  # not the draws that it learned from
        history = _history(task, past) if past else None
        return Learned(learned, {"learned_after": learned_after}, seed=fresh, history=history)


class Online(Batch):
    name = "edl-online"
    options = OnlineOptions
    unit = "data"
    online = True


LEARNERS = (Batch(), Online())


@cache  # once, though an experiment asks for each of its runs
def _note_no_bias(source: str) -> None:
    logging.getLogger("otk").info(
        f"EDL starts with no bias; to start from the values in {source or 'the grammar'}, "
        f"add --bias {BIAS}."
    )


def _learn(
    engine: "Engine", judge: "Engine", task: Task[EdlSettings]
) -> tuple[int | None, list["Beliefs"]]:
    """Return when the test was passed, if it was, and the beliefs at each of the task's moments."""
    limit, every = task.settings.iterations, task.settings.test_every
    due, past, done = list(reversed(task.moments)), [], 0
    varies = (task.target or task.language).varies

    def report() -> None:
        if task.progress:
            task.progress(int(engine.clock["iterations"]), limit)

    while done < limit:
        done = limit if varies else min(done + every, limit)
        while due and due[-1] <= done:
            engine.advance(due.pop(), report)
            past.append(engine.beliefs)
        engine.advance(done, report)
        if judge is not engine:
            judge.given(engine.beliefs)
        if not varies and judge.passes(TEST_DRAWS):
            return done, past + [engine.beliefs] * len(due)
    return None, past


def _history(task: Task[EdlSettings], past: list["Beliefs"]) -> History:
    """A constraint's value is as in the likeliest ranking, but counts probable dominations."""
    heights = np.array([beliefs.pairs.sum(axis=1) - beliefs.pairs.diagonal() for beliefs in past])
    states = np.array([beliefs.row for beliefs in past])
    moments = np.array(task.moments)
    return History(task.grammar.names, moments, None, STRATUM_GAP * (1 + heights), states=states)
