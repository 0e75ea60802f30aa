"""The answer of `otk evaluate`: a grammar's winners, its parses, and how often it says what."""

import logging
import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import asdict, astuple, dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from otk.errors import OtkError
from otk.model.data import Data, Datum
from otk.model.framework import Framework
from otk.model.grammar import Floats, Grammar, overt_form
from otk.model.language import Language
from otk.model.settings import seed_or_new
from otk.prediction import harmonies, standings
from otk.prediction.chances import Chances, Exact
from otk.prediction.frequencies import Frequency
from otk.prediction.inputs import HiddenInputs
from otk.prediction.outputs import Listed, Output
from otk.prediction.prediction import Prediction
from otk.prediction.reversals import oftenest, reversals
from otk.prediction.scores import Correlation, Score, Scoring, score_table, with_frequencies
from otk.prediction.sources import Predicting, chances_of, heated, usual_rule
from otk.prediction.temperature import Best, best
from otk.results import (
    NOTICEABLE,
    Column,
    Part,
    Presentable,
    Progress,
    Table,
    advised,
    counted,
    listed,
    paragraph,
    percent,
)


@dataclass(frozen=True)
class Interpretation:
    """A word's best parses without noise, and whether the grammar produces it."""

    word: str
    input: str
    parses: tuple[str, ...]
    correct: bool


@dataclass(frozen=True)
class Unattested:
    """An overt `form` that is not in the data, with the `input` that is likeliest to yield it."""

    form: str
    input: str
    probability: float


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Presentable):
    """A grammar's predictions and, if there are data, how well they fit."""

    grammar: Grammar
    prediction: Prediction
    noise: float
    temperature: float
    trials: int
    seed: int
    bare: bool = False  # whether the data came without inputs
    scoring: Scoring | None = None
    fitted: Best | None = None  # if the temperature was

    @classmethod
    def of(
        cls,
        grammar: Grammar,
        language: Language | None,
        given: Predicting,
        progress: Progress | None = None,
        bare: bool = False,
        scoring: Scoring | None = None,
    ) -> Self:
        """Asking for noise or another framework sets a grammar's pairwise probabilities aside."""
        noisy_pairs = grammar.pairs is not None and given.noise is not None
        if noisy_pairs or given.framework not in (None, grammar.framework):
            if grammar.pairs is not None:
                logging.getLogger("otk").info(
                    "Using the likeliest ranking, and not the probabilities."
                )
            grammar = grammar.with_values(grammar.rankings, given.framework)
        framework, seed = grammar.framework, seed_or_new(given.seed)
        usual = framework.noise if grammar.pairs is None else 0.0
        noise = usual if given.noise is None else given.noise
        rule = HiddenInputs.named(given.hidden_inputs or usual_rule(grammar))
        exact = framework.is_maxent and not noise
        known = harmonies.of_marks(grammar.marks, grammar) if exact else None

        def predicted(temperature: float) -> Prediction:
            adjusted, spread = heated(grammar, noise, temperature)
            _require_candidates(grammar, spread)
            if known is None:
                chances: Chances = chances_of(
                    adjusted, spread, given.trials, seed, progress=progress
                )
            else:
                chances = Exact(adjusted, known / temperature)
            return Prediction(chances, language or Language((), ()), rule, grammar)

        if isinstance(temperature := given.temperature, str):
            fitted = _fitted(predicted, language, scoring, simulated=not exact)
            temperature = fitted.temperature
        else:
            fitted = None
        prediction = predicted(temperature)
        _ = prediction.chances.candidates  # the slow part, while progress is still shown
        settings = noise, temperature, given.trials, seed
        evaluation = cls(grammar, prediction, *settings, bare, scoring, fitted)
        _ = evaluation.scores  # which may refuse them
        return evaluation

    @property
    def language(self) -> Language | None:
        return self.prediction.language if self.prediction.language.words else None

    @property
    def probabilities(self) -> Floats:
        """Each candidate's chance for its input: exact, or `simulated` from `trials` of each."""
        return self.prediction.chances.candidates

    @property
    def simulated(self) -> bool:
        return self.prediction.chances.trials is not None

    @property
    def accuracy(self) -> float | None:
        """The chance of producing a random datum correctly."""
        return self.prediction.accuracy if self.language else None

    @property
    def fraction_correct(self) -> float | None:
        """Praat's name for `accuracy`."""
        return self.accuracy

    @property
    def minimum_correct(self) -> float | None:
        """The chance of producing the attested word that is least likely."""
        return float(self.prediction.words.min()) if self.language else None

    @property
    def log_likelihood(self) -> float | None:
        """The natural logarithm of the data's probability: -inf if some word is impossible."""
        return self.prediction.log_likelihood if self.language else None

    @property
    def frequencies(self) -> tuple[Frequency, ...]:
        return self.prediction.frequencies

    @cached_property
    def correlated(self) -> Correlation | None:
        """What is correlated with what: ratings if the data have any, and otherwise frequencies."""
        if self.scoring and self.scoring.rated:
            return self.scoring.correlation(self.prediction)
        return with_frequencies(self.prediction)

    @property
    def correlation(self) -> float | None:
        """Pearson's r between the predictions and the ratings, or else the observed proportions."""
        return self.correlated.r if self.correlated else None

    @cached_property
    def scores(self) -> tuple[Score, ...]:
        """The rated forms, or the new words for a tableau of strings."""
        return tuple(self.scoring.scores(self.prediction)) if self.scoring else ()

    @property
    def outputs(self) -> tuple[Output, ...]:
        """The candidates that can come out; of a very long tableau, the likeliest and attested."""
        return self._listing.outputs

    @property
    def inventory(self) -> dict[str, list[str]]:
        """Each overt form that is optimal without noise, with the inputs that yield it."""
        return self._listing.inventory

    @cached_property
    def interpretations(self) -> tuple[Interpretation, ...]:
        prediction = self.prediction
        wrong = set(prediction.wrong_words)
        return tuple(
            Interpretation(word.output, *prediction.interpretation(word), word not in wrong)
            for word in prediction.language.words
        )

    @cached_property
    def unattested(self) -> tuple[Unattested, ...]:
        """For data without inputs, the other forms that the grammar generates, likeliest first."""
        if not self.bare or self.scoring:
            return ()
        words, candidates = self.prediction.language.words, self.grammar.candidates
        heard = {overt_form(candidates[parse]) for word in words for parse in word.parses}
        found: dict[str, Unattested] = {}
        each = (self.prediction.yielded(t, NOTICEABLE) for t in range(len(self.grammar.tableaux)))
        for row in sorted((row for rows in each for row in rows), key=lambda row: -row.predicted):
            if row.output not in heard:
                found.setdefault(row.output, Unattested(row.output, row.input, row.predicted))
        return tuple(found.values())

    def distribution(self, pairs: bool = True) -> Data:
        """Return the candidates' counts, shaped as Praat's PairDistribution or Distributions."""
        trials = np.repeat(self._tokens, np.diff(self.grammar.starts))
        counts = iter((self.probabilities * trials).round(9).tolist())
        return Data(
            Datum(tableau.input, candidate, next(counts), t)
            if pairs
            else Datum(None, f"{tableau.input} \\-> {candidate}", next(counts))
            for t, tableau in enumerate(self.grammar.tableaux)
            for candidate in tableau.candidates
        )

    def overt_forms(self) -> Data:
        """Return the counts of what a child would hear, with no inputs and no hidden structure."""
        counts: dict[str, float] = defaultdict(float)
        for (t, form), chance in self.prediction.forms.items():
            counts[form] += chance * float(self._tokens[t])
        return Data({form: round(count, 9) for form, count in counts.items() if round(count, 9)})

    def provisos(self) -> tuple[str, ...]:
        return self.grammar.provisos

    def parts(self) -> Iterator[Part]:
        prediction, language = self.prediction, self.language
        heat = f" at temperature {self.temperature:g}" * (self.temperature != 1)
        method = prediction.chances.method()
        lines = [f"The probabilities in {self.grammar.framework}{heat} are {method}."]
        if prediction.open_inputs:
            lines = [
                f"The predictions for {listed(prediction.open_inputs)} are open, and so is any "
                "figure that rests on them: equally good fits predict otherwise."
            ]
        if self.accuracy is not None:
            right = f"The grammar produces the attested form {percent(self.accuracy)} of the time."
            right += " The data vary, so no grammar reaches 1." * prediction.language.varies
            lines[:0] = [f"Accuracy: {self.accuracy:.4f}. {right}", prediction.likelihood()]
        reading = list(self._reading())
        lines = reading + lines if self.scoring and self.scoring.rated else lines + reading
        yield paragraph([*lines, *prediction.assumption(), *self._cautions()])
        if scored := bool(self.scores):
            yield score_table(self.scores, bool(self.scoring and self.scoring.rated))
        if language is None:
            yield self._listing.table(detail=scored)
            yield from standings.tables(self._listing)
            return
        # The two tables say the same, unless there is hidden structure or an input has no data.
        hidden = any(word.parses[1:] or word.morphemes for word in language.words)
        varies = language.varies or prediction.varies_across_inputs
        *pooled, frequencies = prediction.frequency_tables(detail=scored)
        yield from pooled
        yield self._listing.table(detail=scored or (varies and not (hidden or prediction.unheard)))
        yield frequencies
        yield Table(
            "parses",
            "",
            ["Word", "Interpretive parse", "Produced"],
            lambda: ((i.word, " or ".join(i.parses), i.correct) for i in self.interpretations),
            detail=not any(len(word.parses) > 1 for word in language.words),
        )
        if self.unattested:
            yield Table(
                "unattested",
                f"It also generates {counted(len(self.unattested), 'form')} that the data lack:",
                ["Form", "From", Column("Probability", ".3f")],
                list(map(astuple, self.unattested)),
            )
        yield from standings.tables(self._listing)

    def to_dict(self) -> dict[str, Any]:
        """Return what `--json` prints, which has even the outputs too rare for the screen.

        Words that cannot win are `impossible`, and those that a simulation only missed are
        `unseen`. `correlated` says of what the `correlation` is, and `temperature_fit` whether the
        search ran to a limit.
        """
        fit = dict.fromkeys(("accuracy", "log_likelihood", "hidden_inputs"))
        nothing: dict[str, Any] = fit | {"impossible": [], "unseen": [], "frequencies": []}
        settings = "noise", "temperature", "trials", "seed"
        tables = "outputs", "interpretations", "unattested", "scores"
        return {
            **(self.prediction.to_dict() if self.language else nothing),
            "fraction_correct": self.accuracy,
            "minimum_correct": self.minimum_correct,
            "correlation": self.correlation,
            "correlated": self.correlated and asdict(self.correlated),
            "temperature_fit": self.fitted and asdict(self.fitted),
            "unlisted": self._listing.unlisted,
            "simulated": self.simulated,
            "inventory": self.inventory,
            "open": list(self.prediction.open_inputs),
            **{name: [dict(vars(row)) for row in getattr(self, name)] for name in tables},
            "settings": {"framework": self.grammar.framework}
            | {name: getattr(self, name) for name in settings},
        }

    def to_frame(self, table: str | None = None) -> Any:
        """Return every output, or else the table that `--show` calls `table`."""
        import pandas

        return super().to_frame(table) if table else pandas.DataFrame(map(asdict, self.outputs))

    def __repr__(self) -> str:
        return f"<Evaluation ({self.grammar.framework}): noise={self.noise:g}, seed={self.seed}>"

    @cached_property
    def _tokens(self) -> Floats:
        """How often to say each input: `trials` on average, in the proportions of the data."""
        heard = np.zeros(len(self.grammar.tableaux))
        for word in self.prediction.language.words:
            heard[list(word.tableaux)] += word.weight / len(word.tableaux)
        usual = heard[heard > 0].mean() if heard.any() else 1.0
        return np.asarray(self.trials * np.where(heard > 0, heard / usual, 1))

    @cached_property
    def _listing(self) -> Listed:
        return Listed(self.grammar, self.prediction)

    def _reading(self) -> Iterator[str]:
        if self.fitted:
            yield str(self.fitted)
        rated = self.scoring and self.scoring.rated
        if self.correlated and (rated or self.correlated.r is not None):
            yield str(self.correlated)
        if self.scoring and self.scoring.outside:
            forms = self.scoring.outside.candidates
            yield (
                f"Words outside the tableau ({listed(forms)}) have a harmony but no probability, "
                "and count in no figure that rests on frequencies."
            )

    @property
    def _pooling_decides(self) -> bool:
        """Whether OT has equal values, and a candidate that loses without noise often wins."""
        grammar = self.grammar
        if grammar.framework != Framework.OT or len({*grammar.rankings}) == len(grammar.names):
            return False
        return bool(np.delete(self.probabilities, self._listing.optimal).max(initial=0) > 0.25)

    @property
    def _is_swamped(self) -> bool:
        """Whether noise alone spoils the accuracy, as it does for a solution's small weights."""
        if self.accuracy is None or self.accuracy > 0.9 or self.prediction.language.varies:
            return False
        return not self.prediction.wrong_words

    def _cautions(self) -> Iterator[str]:
        grammar, noise = heated(self.grammar, self.noise, self.temperature)
        if grammar.pairs is not None:  # the values are then only those of the likeliest ranking
            return
        if len(grammar.names) > 1 and len(set(grammar.rankings.tolist())) == 1:
            yield advised(
                "All the constraints have the same value.", "--initial or --ranking gives others."
            )
        elif self._pooling_decides:
            yield "Some constraints are unranked, and without noise their marks are added up."
        if noise and self._is_swamped:
            yield advised(
                "Without noise the grammar gets every word right.", "--noise 0 shows that."
            )
        if reversed_ := oftenest(reversals(grammar, noise)):
            yield f"With these values, fixed rankings are reversed: {reversed_}."


def _require_candidates(grammar: Grammar, noise: float) -> None:
    framework = grammar.framework
    if framework.is_maxent:
        grammar.require_every_candidate("MaxEnt")
    elif framework in (Framework.HG, Framework.LINEAR_OT) and grammar.rankings.min() <= 6 * noise:
        grammar.require_every_candidate("a weight that may be 0 or less")


def _fitted(
    predicted: Callable[[float], Prediction],
    language: Language | None,
    scoring: Scoring | None,
    simulated: bool,
) -> Best:
    """Ratings have no likelihood, so for them the correlation decides (Hayes & Wilson 2008)."""
    if scoring and scoring.rated:

        def correlation(temperature: float) -> float:
            r = scoring.correlation(predicted(temperature)).r
            return -math.inf if r is None else r

        return best(correlation, "correlation with the ratings", simulated)
    if language is None:
        raise OtkError("a temperature is fitted to frequencies or ratings; give data with either.")
    return best(lambda temperature: predicted(temperature).log_likelihood, "likelihood", simulated)
