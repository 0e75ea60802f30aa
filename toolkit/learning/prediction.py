"""What a grammar predicts: its winners, its parses, and how often it says what."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from otk.errors import OtkError
from otk.learning.settings import Order, Settings
from otk.model import evaluation
from otk.model.data import Data, Datum
from otk.model.frequencies import Frequency, frequencies
from otk.model.grammar import Floats, Grammar
from otk.model.language import Language, Word, match
from otk.results import Displayable

if TYPE_CHECKING:
    import pandas

    from otk.learning.learners.protocol import Progress
    from otk.learning.run import Run

TRIALS = 100_000


@dataclass(frozen=True)
class Output:
    """A candidate that is `optimal` without noise, or has some `probability` with it."""

    input: str
    candidate: str
    optimal: bool
    probability: float


@dataclass(frozen=True)
class Interpretation:
    """A word's best parses without noise, and whether the grammar produces it."""

    word: str
    input: str
    parses: tuple[str, ...]
    correct: bool


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Displayable):
    """`probabilities` has each candidate's chance for its input: exact without noise, and
    otherwise from `trials` evaluations. `fraction_correct` is the chance of no error on a datum.
    """

    grammar: Grammar
    language: Language | None
    noise: float
    trials: int
    seed: int
    probabilities: Floats
    fraction_correct: float | None

    @cached_property
    def outputs(self) -> tuple[Output, ...]:
        grammar = self.grammar
        optimal = {c for t in range(len(grammar.tableaux)) for c in evaluation.winners(grammar, t)}
        return tuple(
            Output(
                grammar.tableaux[grammar.tableau_of(c)].input,
                grammar.candidates[c],
                c in optimal,
                float(self.probabilities[c]),
            )
            for c in sorted(optimal.union(np.flatnonzero(self.probabilities).tolist()))
        )

    @cached_property
    def interpretations(self) -> tuple[Interpretation, ...]:
        grammar = self.grammar
        return tuple(
            Interpretation(
                word.output,
                grammar.tableaux[grammar.tableau_of(parses[0])].input,
                tuple(grammar.candidates[parse] for parse in parses),
                not evaluation.wrong_outputs(grammar, word),
            )
            for word in (self.language.words if self.language else ())
            for parses in [evaluation.best_parses(grammar, word)]
        )

    @cached_property
    def frequencies(self) -> tuple[Frequency, ...]:
        return frequencies(self.grammar, self.language, self.probabilities) if self.language else ()

    def distribution(self, pairs: bool = True) -> Data:
        """Return the candidates' counts, shaped as Praat's PairDistribution or Distributions."""
        counts = iter((self.probabilities * self.trials).round(9).tolist())
        return Data(
            Datum(tableau.input, candidate, next(counts), t)
            if pairs
            else Datum(None, f"{tableau.input} \\-> {candidate}", next(counts))
            for t, tableau in enumerate(self.grammar.tableaux)
            for candidate in tableau.candidates
        )

    def to_dict(self) -> dict[str, Any]:
        settings = {"noise": self.noise, "trials": self.trials, "seed": self.seed}
        return {
            "fraction_correct": self.fraction_correct,
            "outputs": list(map(asdict, self.outputs)),
            "interpretations": list(map(asdict, self.interpretations)),
            "frequencies": list(map(asdict, self.frequencies)),
            "settings": {"framework": self.grammar.framework, **settings},
        }

    def to_frame(self) -> "pandas.DataFrame":
        """Return the outputs, one row each."""
        import pandas

        return pandas.DataFrame(self.outputs)

    def __repr__(self) -> str:
        return f"<Evaluation ({self.grammar.framework}): noise={self.noise:g}, seed={self.seed}>"


def evaluate(
    grammar: Grammar,
    data: Data | Grammar | None = None,
    *,
    framework: str | None = None,
    initial: float | str | None = None,
    noise: float | None = None,
    trials: int = TRIALS,
    seed: int | None = None,
    progress: "Progress | None" = None,
) -> Evaluation:
    """Evaluate every input `trials` times with noise, and compare with the data, if any."""
    if not (isinstance(trials, int) and 1 <= trials <= 10**8):
        raise OtkError(f"trials must be a whole number from 1 to 100,000,000, not {trials!r}.")
    bare = data is None and isinstance(grammar, Grammar) and grammar.data is None
    language = None if bare else match(grammar, data)
    settings = Settings(framework=framework, initial=initial, noise=noise, seed=seed)
    return predict(grammar, language, settings, trials, progress)


def predict(
    grammar: Grammar,
    language: Language | None,
    settings: Settings,
    trials: int = TRIALS,
    progress: "Progress | None" = None,
) -> Evaluation:
    """As `evaluate`, for data that are already matched to the grammar."""
    # A word without parses makes every output an error, and the kernel counts those.
    count = len(grammar.tableaux)
    inputs = Language(
        tuple(Word(None, "", 1.0, (), (t,)) for t in range(count)),
        tuple((t, 1.0) for t in range(count)),
    )
    settings = replace(settings, order=Order.FILE, iterations=trials * count)
    settings = settings.resolved(grammar, inputs)
    grammar = grammar.with_values(settings.initial_values(grammar), settings.framework)
    if settings.noise:
        probabilities = _listen(grammar, inputs, settings, progress).state.mistakes / trials
    else:
        values = grammar.rankings
        probabilities = np.concatenate(
            [evaluation.probabilities(t.marks, values, grammar.framework) for t in grammar.tableaux]
        )
    correct = None
    if language and any(len(word.tableaux) > 1 for word in language.words):
        settings = replace(settings, order=Order.RANDOM, iterations=trials, parser="rip")
        correct = 1 - _listen(grammar, language, settings, progress).errors / trials
    elif language:
        shares = [probabilities[list(word.parses)].sum() for word in language.words]
        correct = float(np.average(shares, weights=[word.weight for word in language.words]))
    noise, seed = settings.noise or 0.0, settings.seed or 0
    return Evaluation(grammar, language, noise, trials, seed, probabilities, correct)


def _listen(
    grammar: Grammar, language: Language, settings: Settings, progress: "Progress | None"
) -> "Run":
    from otk.learning.recording import Recorder
    from otk.learning.run import Run

    run = Run(grammar, language, settings, frozen=True)
    Recorder(run, (), 0, progress).advance(run.iterations)
    return run
