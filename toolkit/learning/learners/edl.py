"""Expectation Driven Learning (Jarosz 2015), in batches or a word at a time."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar

from otk.errors import OtkError
from otk.learning.learners.protocol import Learner, Task
from otk.learning.result import Result
from otk.model.framework import Framework
from otk.model.grammar import Grammar
from otk.model.language import Language
from otk.options import Options, number, option, whole

if TYPE_CHECKING:
    from otk.learning.settings import Settings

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


class Batch(Learner):
    name = "edl"
    shared = ("framework", "initial", "iterations", "fixed_rankings", "seed")
    options = BatchOptions
    statistics: ClassVar[Mapping[str, type]] = {"learned_after": int}
    unit = "iterations"
    lexical = True
    plot = "pairs"
    online: ClassVar[bool] = False

    def defaults(
        self, settings: "Settings", grammar: Grammar, language: Language
    ) -> Mapping[str, Any]:
        if settings.framework not in (None, Framework.OT):
            cause = f"the learner {self.name} learns rankings, so it cannot learn "
            raise OtkError(f"{cause}{settings.framework}; leave out --framework.")
        lexical = any(word.morphemes for word in language.words)
        if settings.phonotactic and not lexical:
            raise OtkError("there is no lexicon to hold back; leave out --phonotactic.")
        # So many words move the online learner about as far as one batch does.
        pace = max(round(1 / settings.rate), 1) if self.online else 1
        iterations = settings.iterations or 1000 * pace
        biased = settings.initial is not None
        resumed = grammar.pairs is not None and settings.bias is None and not biased
        if settings.bias is None and not (resumed or biased) and len(set(grammar.rankings)) > 1:
            _note_no_bias(grammar.source)
        return {
            "framework": Framework.OT,
            "iterations": iterations,
            "bias": None if resumed else BIAS if biased else 0.5,
            "phonotactic": min(50 * pace, iterations // 2) if lexical and not resumed else 0,
            "test_every": 10 * pace,
        }

    def learn(self, task: Task) -> Result:
        from otk.learning.edl.run import run

        return run(task, self.online)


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
