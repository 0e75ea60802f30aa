"""What a run leaves behind."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from otk.model.evaluation import best_parses, wrong_outputs
from otk.model.grammar import Floats, Grammar, Ints
from otk.model.language import Language, Word
from otk.results import Displayable

if TYPE_CHECKING:
    import pandas

    from otk.learning.settings import Settings


@dataclass(frozen=True, eq=False)
class Step:
    """The learner's response to one datum. Candidates are numbered through the whole grammar.

    It `produced` a candidate under the noisy `disharmonies`. If that was an error, it chose a
    `parse` (None if it found none) and its values went from `before` to `after`.
    """

    datum: int  # counted from 1
    word: Word
    disharmonies: Floats
    produced: int
    parse: int | None
    before: Floats
    after: Floats


@dataclass(frozen=True, eq=False)
class History:
    """After `data[i]` data, the learner had made `errors[i]` errors and had `values[i]`."""

    names: tuple[str, ...]
    data: Ints
    errors: Ints
    values: Floats


@dataclass(frozen=True)
class Mistake:
    """A word that the learned grammar gets wrong, what it produces, and how it parses the word."""

    input: str
    expected: str
    produced: str
    parse: str


@dataclass(frozen=True, eq=False, repr=False)
class Result(Displayable):
    """A learned grammar, with the settings that repeat the run.

    `changes` counts the errors that moved the grammar. `first_correct` is the number of data
    after which every word was first right without noise, if ever, and `last_error` the number of
    the last datum that caused an error.
    """

    grammar: Grammar
    language: Language
    settings: "Settings"
    wrong_words: tuple[Word, ...]
    statistics: Mapping[str, Any]
    history: History | None = None
    trace: tuple[Step, ...] = ()

    @property
    def errors(self) -> int:
        return int(self.statistics.get("errors", 0))

    @property
    def changes(self) -> int:
        return int(self.statistics.get("changes", 0))

    @property
    def first_correct(self) -> int | None:
        return self.statistics.get("first_correct")

    @property
    def last_error(self) -> int:
        return int(self.statistics.get("last_error", 0))

    @property
    def success(self) -> bool | None:
        """Whether every word is right without noise; None if the data have free variation."""
        return None if self.language.varies else not self.wrong_words

    @property
    def values(self) -> dict[str, float]:
        """Each constraint's learned value, from the highest down."""
        return self.grammar.values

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
            for produced in wrong_outputs(grammar, word)[:1]
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "success": self.success,
            "errors": self.errors,
            "changes": self.changes,
            "first_correct": self.first_correct,
            "last_error": self.last_error,
            **self.statistics,
            "values": self.values,
            "wrong": [asdict(mistake) for mistake in self.mistakes],
            "settings": self.settings.to_dict(),
        }

    def to_frame(self) -> "pandas.DataFrame":
        """Return the learned values, one row per constraint."""
        import pandas

        return pandas.DataFrame(list(self.values.items()), columns=["constraint", "value"])

    def __repr__(self) -> str:
        return f"<Result: success={self.success}, errors={self.errors}, seed={self.settings.seed}>"
