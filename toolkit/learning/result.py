"""What a run leaves behind."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, asdict, astuple, dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from otk.learning import curves, verdicts
from otk.learning.curves import DRAWS, Test
from otk.learning.history import History
from otk.learning.trace import Trace
from otk.model.framework import Framework
from otk.model.frequencies import Frequency, frequency_table, pooled_table, varies_across_inputs
from otk.model.grammar import Floats, Grammar, Ints
from otk.model.language import Language, Word
from otk.model.optima import best_parses, wrong_outputs
from otk.results import Column, Part, Presentable, Table

if TYPE_CHECKING:
    from otk.learning.evaluation import Evaluation
    from otk.learning.settings import Settings

_EVALUATIONS = 5_000_000  # shared among the inputs, to predict their frequencies
_NOISES = 200_000_000  # one for each constraint in each of those, so a wide table gets fewer


@dataclass(frozen=True)
class Mistake:
    """A word that the learned grammar gets wrong, what it produces, and how it parses the word."""

    input: str
    expected: str
    produced: str
    parse: str


@dataclass(frozen=True, eq=False, repr=False)
class Result(Presentable):
    """A learned grammar, how well it does, and the settings that repeat the run.

    `statistics` are the learner's own figures by name. `history` and `trace` are there if they
    were asked for. What follows them says how the result is measured: on which `test` words,
    against which `criterion`, and from how many `draws`.
    """

    grammar: Grammar
    language: Language
    settings: "Settings"
    wrong_words: tuple[Word, ...]
    statistics: Mapping[str, Any]
    history: History | None = None
    trace: Trace = Trace()
    _: KW_ONLY
    test: Test | None = None
    criterion: float | None = None
    draws: int = DRAWS
    checkpoints: History | None = None
    traced: bool = False
    decide: Callable[..., bool | None] | None = None

    @property
    def values(self) -> dict[str, float]:
        """Each constraint's learned value, from the highest down."""
        return self.grammar.values

    @property
    def success(self) -> bool | None:
        """Whether every word is right without noise; None if the data have free variation."""
        return None if self.language.varies else not self.wrong_words

    @property
    def errors(self) -> int:
        """The number of times that the learner produced a wrong form."""
        return int(self.statistics.get("errors", 0))

    @property
    def changes(self) -> int:
        """The number of errors that moved the grammar."""
        return int(self.statistics.get("changes", 0))

    @property
    def first_correct(self) -> int | None:
        """The number of data after which every word was first right without noise, if ever."""
        return self.statistics.get("first_correct")

    @property
    def last_error(self) -> int:
        """The number of the last datum that caused an error."""
        return int(self.statistics.get("last_error", 0))

    @cached_property
    def word_accuracies(self) -> Floats:
        """The chance of producing each of `language.words`, under the learner's own noise."""
        return np.asarray(self.word_chances(self.state[None], self.draws)[0])

    @cached_property
    def accuracy(self) -> float:
        """The chance of producing a random datum correctly, under the learner's own noise."""
        return float(curves.accuracy(self.word_accuracies, self.language))

    @cached_property
    def test_accuracy(self) -> float | None:
        """The same for the words that were held out, if any were."""
        if self.test is None:
            return None
        chances = self.word_chances(self.state[None], self.draws, self.test)[0]
        return float(curves.accuracy(chances, self.test.language))

    @cached_property
    def data_to_criterion(self) -> int | None:
        """The data needed to reach the criterion of accuracy and keep it to the end, if ever."""
        points, criterion = self.checkpoints, self.criterion
        if points is None or criterion is None or self.accuracy < criterion:
            return None

        def measure(places: Ints, draws: int) -> Floats:
            return curves.accuracy(self.word_chances(points.learned[places], draws), self.language)

        counts = np.array([word.weight for word in self.language.words])
        heft = counts.mean() ** 2 / (counts**2).mean()
        # An error rate is the opposite of accuracy if words come by frequency, and count once.
        errors = (
            points.errors if self.settings.order != "file" and self.settings.chews == 1 else None
        )
        return curves.data_to_criterion(
            points.data, errors, self.accuracy, measure, criterion, self.draws, heft
        )

    @cached_property
    def mistakes(self) -> tuple[Mistake, ...]:
        grammar = self.grammar
        return tuple(
            Mistake(
                input=grammar.tableaux[grammar.tableau_of(produced)].input,
                expected=word.output,
                produced=grammar.candidates[produced],
                parse=grammar.candidates[best_parses(grammar, word)[0]],
            )
            for word in self.wrong_words
            for produced in wrong_outputs(grammar, word, pooled=not self.settings.noise)[:1]
        )

    @cached_property
    def solvable(self) -> bool | None:
        """After a failure, whether some grammar would have succeeded, if that is quick to tell."""
        if self.success is not False or self.decide is None:
            return None
        if self.varies:
            return False
        fixed = self.grammar.fixed_rankings if self.settings.fixed_rankings else ()
        grammar = replace(self.grammar, fixed_rankings=fixed)
        return self.decide(grammar, self.language, negative=self.settings.to_dict().get("negative"))

    @cached_property
    def evaluation(self) -> "Evaluation":
        """What the learned grammar predicts under the learner's own noise."""
        from otk.learning.prediction import TRIALS, predict

        evaluations = min(_EVALUATIONS, _NOISES // len(self.grammar.names))
        trials = min(max(evaluations // len(self.grammar.tableaux), 1000), TRIALS)
        noise, seed = self.settings.noise or 0.0, self.settings.seed
        return predict(self.grammar, self.language, noise=noise, trials=trials, seed=seed)

    @cached_property
    def varies(self) -> bool:
        """Whether one input has several outputs, or inputs with the same marks differ in theirs."""
        return self.language.varies or varies_across_inputs(self.grammar, self.language)

    @property
    def frequencies(self) -> tuple[Frequency, ...]:
        """Observed against predicted frequencies, if the data vary."""
        return self.evaluation.frequencies if self.varies else ()

    @cached_property
    def pooled(self) -> bool:
        """Whether success rests on adding up the marks of constraints that have equal values."""
        grammar = self.grammar
        tied = grammar.framework == Framework.OT and len(set(grammar.rankings)) < len(grammar.names)
        pooling = bool(self.success) and tied and self.settings.noise == 0
        return pooling and any(wrong_outputs(grammar, word) for word in self.language.words)

    @property
    def negative(self) -> tuple[str, ...]:
        """The constraints with a negative weight, whose violations count as rewards."""
        signed = self.grammar.framework in (Framework.HG, Framework.MAXENT)
        return tuple(name for name, value in self.values.items() if signed and value < 0)

    @property
    def reversals(self) -> dict[str, float]:
        """For each fixed ranking, as in "A >> B", the chance that noise turns it round."""
        noise = self.settings.noise
        return (
            verdicts.reversals(self.grammar, noise)
            if noise and self.settings.fixed_rankings
            else {}
        )

    # A learner whose grammar is more than its values overrides the next two.

    @property
    def state(self) -> Floats:
        """All that was learned, in the form of a row of the history."""
        return self.grammar.rankings

    def chances(self, states: Floats, grammar: Grammar, language: Language, trials: int) -> Floats:
        """Return each word's chance under each state, from `trials` evaluations of its tableau."""
        from otk.learning import simulation

        if grammar.framework != self.grammar.framework:
            grammar = replace(grammar, framework=self.grammar.framework)
        noise, seed = self.settings.noise or 0.0, self.settings.seed or 0
        return simulation.chances(grammar, language, states, noise, trials, seed)

    def word_chances(self, states: Floats, draws: int, test: Test | None = None) -> Floats:
        """As `chances`, with the draws shared among the training words or those of the `test`."""
        grammar, language = test or (self.grammar, self.language)
        return self.chances(states, grammar, language, math.ceil(draws / len(language.words)))

    def verdict(self) -> str:
        """Return the answer, in a sentence."""
        count, likeliest = len(self.language.words), self.grammar.framework.is_maxent
        if self.success is None:
            return f"The data vary, so compare the frequencies. {self.evaluation.likelihood()}"
        if self.varies:
            return (
                "Inputs with the same marks have different outputs, so no grammar gets every word "
                f"right; compare the frequencies. {self.evaluation.likelihood()}"
            )
        if self.success:
            claim = "makes every word the likeliest" if likeliest else "gets every word right"
            return f"Success: the grammar {claim} ({count:,} of {count:,})."
        return f"Not learned: the grammar gets {len(self.wrong_words):,} of {count:,} words wrong."

    def own_parts(self) -> Iterable[Part]:
        """Yield what else this learner has to show, after the values."""
        return ()

    def parts(self) -> Iterator[Part]:
        yield "\n".join([self.verdict(), *verdicts.qualifications(self)])
        yield Table("values", "", ["Constraint", Column("Value", "z.3f")], self.values.items())
        yield from self.own_parts()
        pooling = self.varies and not self.language.varies
        if self.wrong_words:
            columns = ["Input", "Expected", "Produced", "Its parse"]
            yield Table("wrong", "", columns, lambda: map(astuple, self.mistakes), pooling)
        if pooling:
            yield pooled_table(self.grammar, self.language, self.evaluation.probabilities)
        if self.varies:
            yield frequency_table(self.frequencies, detail=pooling)
        yield Table(
            "words",
            "How often the grammar produces each word:",
            ["Input", "Word", Column("Count", ",.10g"), Column("Accuracy", ".3f")],
            lambda: (
                (word.input, word.output, word.weight, chance)
                for word, chance in zip(self.language.words, self.word_accuracies, strict=True)
            ),
            detail=True,
        )
        if self.history:
            yield from (self.history.table(detail=True), self.history.word_table())
        if self.trace:
            yield self.trace.table(detail=True)
        yield from verdicts.course(self)

    def to_dict(self) -> dict[str, Any]:
        settings = self.settings.to_dict()
        measures = "success", "accuracy", "test_accuracy", "data_to_criterion", "pooled", "solvable"
        return {
            **{name: getattr(self, name) for name in measures},
            **dict.fromkeys(("errors", "changes", "first_correct", "last_error")),
            **self.statistics,
            "values": self.values,
            "negative": list(self.negative),
            "reversals": self.reversals,
            "wrong": list(map(asdict, self.mistakes)),
            "frequencies": list(map(asdict, self.frequencies)),
            "settings": settings,
            "digests": {
                name: d for name, v in settings.items() if (d := getattr(v, "digest", None))
            },
            **(self.trace.to_dict() if self.traced else {}),
        }

    def __repr__(self) -> str:
        return f"<Result: success={self.success}, errors={self.errors}, seed={self.settings.seed}>"
