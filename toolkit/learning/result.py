"""What a run leaves behind."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict, astuple, dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from otk.learning.history import History
from otk.learning.measuring import CRITERION, Measuring, ages, data_to_criterion
from otk.learning.settings import Settings
from otk.learning.trace import Trace
from otk.model.framework import Framework
from otk.model.grammar import Floats, Grammar
from otk.model.language import Language, Word
from otk.prediction.evaluation import Evaluation
from otk.prediction.frequencies import Frequency
from otk.prediction.prediction import Mistake, Prediction, Predicts
from otk.prediction.reversals import oftenest, reversals
from otk.prediction.sources import chances_of
from otk.results import (
    Column,
    Part,
    Presentable,
    Table,
    advised,
    counted,
    listed,
    paragraph,
    percent,
)

_SPOKEN = 10_000, 1_000_000  # the least and the most productions that stand for a speaker


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Result(Predicts, Presentable):
    """A learned grammar, how well it does, and the settings that repeat the run.

    `prediction` sets the grammar against the language to be learned, under the learner's own noise,
    and `test` against those that were held out. `statistics` are the learner's own figures by
    name. `history` and `trace` are there if they were asked for. What the learner `heard` is the
    language itself, unless there were speech errors or it came from another learner.
    """

    prediction: Prediction
    test: Prediction | None
    settings: Settings
    statistics: Mapping[str, Any]
    history: History | None
    trace: Trace
    checkpoints: History | None
    measuring: Measuring
    heard: Language
    notes: Callable[[], Iterable[Part]]

    @property
    def wrong_words(self) -> tuple[Word, ...]:
        return () if self.language.varies else self.prediction.wrong_words

    @property
    def mistakes(self) -> tuple[Mistake, ...]:
        """For each wrong word, what the grammar produces, and how it parses the word."""
        return () if self.language.varies else self.prediction.mistakes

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

    @property
    def word_accuracies(self) -> Floats:
        """The chance of producing each of `language.words`."""
        return self.prediction.words

    @property
    def test_accuracy(self) -> float | None:
        """The accuracy on the words that were held out, if any were."""
        return self.test.accuracy if self.test else None

    @property
    def varies(self) -> bool:
        """Whether one input has several outputs, or inputs with the same marks differ in theirs."""
        return self.language.varies or self.prediction.varies_across_inputs

    @property
    def frequencies(self) -> tuple[Frequency, ...]:
        """Observed against predicted frequencies, if the data vary."""
        return self.prediction.frequencies if self.varies else ()

    @cached_property
    def evaluation(self) -> Evaluation:
        """The prediction, as `otk.evaluate` presents it."""
        noise, trials = self.settings.noise or 0.0, self.prediction.chances.trials or 1
        return Evaluation(
            self.grammar, self.prediction, noise, 1.0, trials, self.settings.seed or 0
        )

    @cached_property
    def data_to_criterion(self) -> int | None:
        """The data needed to reach the criterion of accuracy and keep it to the end, if ever."""
        if self.checkpoints is None or not self.measuring.criterion:
            return None
        steady = self.settings.order != "file" and self.settings.chews == 1
        clean = self.heard is self.language  # or its errors say little of its accuracy
        return data_to_criterion(self.checkpoints, self.measuring, steady and clean)

    @cached_property
    def ages(self) -> tuple[int | None, ...]:
        """For each of `language.words`, the data from which it kept the criterion, if ever."""
        if self.checkpoints is None:
            return (None,) * len(self.language.words)
        return ages(self.checkpoints, self.measuring.criterion or CRITERION)

    @cached_property
    def overgeneration(self) -> float:
        """The chance that an input, heard or not, comes out as a form that the language lacks."""
        same = self.test and self.test.grammar.tableaux == self.grammar.tableaux
        return self.prediction.overgeneration(self.test.language if self.test and same else None)

    def spoken(self, noise: bool = True) -> Language:
        """Return what the grammar says for the language's inputs, each as common as it was.

        Without its `noise`, it says only its winners, or in MaxEnt the likeliest forms.
        """
        grammar, quick = self.grammar, self.settings.algorithm.gradual
        if not noise:
            ranked = grammar if grammar.pairs is None else replace(grammar, pairs=None)
            return replace(
                self.prediction, chances=chances_of(ranked, 0, 1, 0, quick=quick)
            ).winners()
        seed = ((self.settings.seed or 0) + 2) % 2**64  # not the draws that it learned from
        chances = chances_of(grammar, self.settings.noise or 0, _SPOKEN[0], seed, quick=quick)
        draws = np.clip(10 * (self.settings.iterations or 0), *_SPOKEN)  # far more than is heard
        return replace(self.prediction, chances=chances).speak(int(draws))

    @cached_property
    def solvable(self) -> bool | None:
        """After a failure, whether some grammar would have succeeded, if that is quick to tell."""
        if self.success is not False or self.measuring.decide is None or not self.grammar.marked:
            return None
        if self.varies:
            return False
        grammar, negative = self._allowed()
        return self.measuring.decide(grammar, self.language, negative=negative)

    @cached_property
    def diagnosis(self) -> tuple[str, ...]:
        """After a needless failure, how the nearest analysis that works differs, in sentences."""
        if not self.solvable:
            return ()
        from otk.analysis.diagnosis import briefly  # slow to load

        grammar, negative = self._allowed()
        return tuple(briefly(grammar, self.language.words, self.wrong_words, negative))

    @cached_property
    def pooled(self) -> bool:
        """Whether success rests on adding up the marks of constraints that have equal values."""
        grammar = self.grammar
        tied = grammar.framework == Framework.OT and len(set(grammar.rankings)) < len(grammar.names)
        return tied and self.prediction.chances.pooled and self._lost_by(grammar, noise=1.0)

    @property
    def negative(self) -> tuple[str, ...]:
        """The constraints with a negative weight, whose violations count as rewards."""
        signed = self.grammar.framework in (Framework.HG, Framework.MAXENT)
        return tuple(name for name, value in self.values.items() if signed and value < 0)

    @property
    def reversals(self) -> dict[str, float]:
        """For each fixed ranking, as in "A >> B", the chance that noise turns it round."""
        noise = self.settings.noise
        return reversals(self.grammar, noise) if noise and self.settings.fixed_rankings else {}

    @cached_property
    def qualifications(self) -> dict[str, str]:
        """Sentences, under "pooled", "negative", "reversed" or the rule for hidden inputs."""
        found, grammar = {}, self.grammar
        if self.pooled:
            found["pooled"] = (
                "This rests on adding up the marks of constraints with equal values: "
                "some order of them gets a word wrong."
            )
        if self.negative and self._lost_by(
            grammar.with_values(np.maximum(grammar.rankings, 0)), noise=0.0
        ):
            found["negative"] = f"This rests on rewarding violations of {listed(self.negative)}."
        if reversed_ := oftenest(self.reversals):
            found["reversed"] = advised(
                f"Noise reverses fixed rankings some of the time: {reversed_}.",
                "a larger --gap keeps them apart.",
            )
        for sentence in self.prediction.assumption() or (
            self.test.assumption() if self.test else ()
        ):
            found[str(self.prediction.hidden_inputs)] = sentence
        return found

    def verdict(self) -> str:
        """Return the answer, in a sentence."""
        count, likeliest = len(self.language.words), self.grammar.framework.is_maxent
        if self.success is None:
            return f"The data vary, so compare the frequencies. {self.prediction.likelihood()}"
        if self.varies:
            return (
                "Inputs with the same marks have different outputs, so no grammar gets every word "
                f"right; compare the frequencies. {self.prediction.likelihood()}"
            )
        if not self.success:
            wrong = len(self.wrong_words)
            return f"Not learned: the grammar gets {wrong:,} of {count:,} words wrong."
        but = ", but only with tied constraints" * self.pooled
        but += ", but only with negative weights, which are rewards" * (
            "negative" in self.qualifications
        )
        claim = "makes every word the likeliest" if likeliest else "gets every word right"
        return f"Success{but}: the grammar {claim} ({count:,} of {count:,})."

    def provisos(self) -> tuple[str, ...]:
        return self.grammar.provisos

    def parts(self) -> Iterator[Part]:
        yield paragraph([self.verdict(), *self._particulars()])
        yield Table("values", "", ["Constraint", Column("Value", "z.3f")], self.values.items())
        yield from self.notes()
        if self.wrong_words:
            columns = ["Input", "Expected", "Produced", "Its parse"]
            yield Table("wrong", "", columns, lambda: map(astuple, self.mistakes), self.varies)
        if self.varies:
            yield from self.prediction.frequency_tables()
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
        if self.checkpoints:
            yield self._ages_table(self.checkpoints.unit)
        if self.history:
            yield from (self.history.table(detail=True), self.history.word_table())
        if self.trace:
            yield self.trace.table(detail=True)
        if course := list(self._course()):
            yield "\n".join(course)

    def to_dict(self) -> dict[str, Any]:
        """Return what `--json` prints, in which unused `settings` are None.

        `digests` has a hash of each of the user's functions. `pooled`, `negative` and `reversals`
        are the particulars of the `qualifications`.
        """
        settings = self.settings.to_dict()
        measures = "success", "test_accuracy", "data_to_criterion", "pooled", "solvable"
        return {
            **self.prediction.to_dict(),
            **{name: getattr(self, name) for name in measures},
            **dict.fromkeys(("errors", "changes", "first_correct", "last_error")),
            **self.statistics,
            "overgeneration": self.overgeneration,
            "values": self.values,
            "negative": list(self.negative),
            "reversals": self.reversals,
            "qualifications": list(self.qualifications),
            "wrong": list(map(asdict, self.mistakes)),
            "frequencies": list(map(asdict, self.frequencies)),
            "settings": settings,
            "digests": {
                name: d for name, v in settings.items() if (d := getattr(v, "digest", None))
            },
            **(self.trace.to_dict() if self.measuring.trace else {}),
        }

    def __repr__(self) -> str:
        return f"<Result: success={self.success}, errors={self.errors}, seed={self.settings.seed}>"

    def _allowed(self) -> tuple[Grammar, bool | None]:
        """Return the grammar with the fixed rankings that held, and whether weights may reward."""
        fixed = self.grammar.fixed_rankings if self.settings.fixed_rankings else ()
        return replace(self.grammar, fixed_rankings=fixed), self.settings.to_dict().get("negative")

    def _ages_table(self, unit: str) -> Table:
        def rows() -> Iterator[tuple[object, ...]]:
            aged = zip(self.language.words, self.ages, strict=True)
            for word, age in sorted(aged, key=lambda each: (each[1] is None, each[1])):
                yield word.input, word.output, word.weight, age

        goal = f"{100 * (self.measuring.criterion or CRITERION):g}%"
        title = f"The {unit} after which each word's accuracy stayed at {goal} or more, if it did:"
        columns = "Input", "Word", Column("Count", ",.10g"), Column("Age", ",")
        return Table("ages", title, columns, rows, detail=True)

    def _lost_by(self, grammar: Grammar, noise: float) -> bool:
        """Whether the run is a success that this grammar would not be."""
        if not self.success:
            return False
        other = chances_of(grammar, noise, 1, 0, quick=self.settings.algorithm.gradual)
        return not replace(self.prediction, chances=other).success

    def _particulars(self) -> Iterator[str]:
        noise, grammar = self.settings.noise, self.grammar
        if self.success is not None:
            subject = f"With its noise of {noise:g}, it" if noise else "It"
            yield f"{subject} produces the attested form {percent(self.accuracy)} of the time."
        if rate := self.settings.speech_errors:
            yield f"It heard {100 * rate:g}% speech errors, but is judged without them."
        if self.test:
            yield f"Its accuracy on the test words is {percent(self.test.accuracy)}."
        yield from self.qualifications.values()
        if self.negative and "negative" not in self.qualifications:
            yield f"Negative weights reward violations of {listed(self.negative)}."
        unheard = set(self.prediction.unheard)
        if self.test and self.test.grammar.tableaux == grammar.tableaux:
            unheard.intersection_update(self.test.unheard)
        if silent := [grammar.tableaux[t].input for t in sorted(unheard)]:
            yield f"The data say nothing of {counted(len(silent), 'input')}: {listed(silent)}."
            yield (
                f"Over all inputs, it produces a form that the language lacks "
                f"{percent(self.overgeneration)} of the time."
            )
        kind = "ranking" if grammar.framework == Framework.OT else "weighting"
        if self.solvable:
            yield f"A {kind} for these data exists, so the learner is at fault."
            yield from self.diagnosis
        elif self.solvable is False and not (self.varies or grammar.framework.is_maxent):
            yield f"No {kind} generates these data."

    def _course(self) -> Iterator[str]:
        """Yield how the run went, as far as its learner keeps count."""
        if "errors" in self.statistics:
            facts = [f"{counted(self.errors, 'error')} in {self.settings.iterations:,} data"]
            if self.first_correct is not None:
                facts.append(f"first correct after {self.first_correct:,}")
            if self.errors:
                facts.append(f"last error at {self.last_error:,}")
            yield "; ".join(facts) + "."
        if self.measuring.criterion and self.checkpoints:
            goal, needed = f"{100 * self.measuring.criterion:g}%", self.data_to_criterion
            unit = self.checkpoints.unit
            subject = f"With all {'test ' * bool(self.test)}words counted alike, its accuracy"
            yield (
                f"{subject} ended below {goal}."
                if needed is None
                else f"{subject} stayed at {goal} or more after about {needed:,} {unit}."
            )
