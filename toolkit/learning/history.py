"""A run over time: its values, its errors and its accuracy."""

from collections.abc import Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from otk.errors import OtkError
from otk.model.grammar import Floats, Ints
from otk.prediction.prediction import Prediction
from otk.results import Column, Part, Presentable, Table, counted

if TYPE_CHECKING:
    import pandas

DRAWS = 2_000  # productions behind an accuracy, which give it a standard error of 0.011 at most


@dataclass(frozen=True, eq=False, repr=False)
class History(Presentable):
    """After `data[i]` data, the learner had made `errors[i]` errors and had `values[i]`.

    Its accuracy at each moment is worked out when it is first asked for. `errors` is None for a
    learner that does not learn from errors.
    """

    names: tuple[str, ...]
    data: Ints
    errors: Ints | None
    values: Floats
    _: KW_ONLY
    states: Floats | None = None  # if it learns more than values
    unit: str = "data"  # what `data` counts
    prediction: Prediction | None = None  # at the end, and the same for the `test` words
    test: Prediction | None = None
    draws: int = DRAWS

    @property
    def learned(self) -> Floats:
        """All that the learner knew at each moment."""
        return self.values if self.states is None else self.states

    @cached_property
    def by_word(self) -> Floats:
        """The chance of producing each word, as (moments, words)."""
        return self.final.along(self.learned, self._draws)

    @cached_property
    def accuracy(self) -> Floats:
        """At each moment, the chance of producing a datum correctly."""
        return self.final.mean(self.by_word)

    @cached_property
    def test_accuracy(self) -> Floats | None:
        """The same for the words that were held out, if any were."""
        return self.test.mean(self.test.along(self.learned, self._draws)) if self.test else None

    def at(self, moments: Iterable[int]) -> Self:
        """Return a copy with only these moments, and the last."""
        kept = np.isin(self.data, [*moments, self.data[-1]])
        arrays = {name: getattr(self, name) for name in ("data", "errors", "values", "states")}
        return replace(self, **{name: v[kept] for name, v in arrays.items() if v is not None})

    def parts(self) -> Iterator[Part]:
        moments = counted(len(self.data), "moment")
        yield f"The learner at {moments}, up to {self.data[-1]:,} {self.unit}."
        yield self.table()
        yield self.word_table()

    def table(self, detail: bool = False) -> Table:
        """Return the values and the accuracy, a row for each moment."""
        counts = ["data"] + ["errors"] * (self.errors is not None)
        shares = ["accuracy"] + ["test_accuracy"] * (self.test is not None)
        columns = [
            *(Column(name, ",") for name in counts),
            *(Column(name, "z.3f") for name in (*self.names, *shares)),
        ]

        def rows() -> Iterable[tuple[object, ...]]:
            first, last = ([getattr(self, name) for name in names] for names in (counts, shares))
            return zip(*(each.tolist() for each in (*first, *self.values.T, *last)), strict=True)

        return Table("history", "", columns, rows, detail)

    def word_table(self) -> Table:
        """Return each word's accuracy, a row for each moment and word."""
        return Table(
            "by-word",
            "Each word's accuracy over time:",
            [Column("data", ","), "input", "word", Column("accuracy", ".3f")],
            lambda: (
                (data, word.input, word.output, chance)
                for data, chances in zip(self.data.tolist(), self.by_word.tolist(), strict=True)
                for word, chance in zip(self.final.language.words, chances, strict=True)
            ),
            detail=True,
        )

    def to_dict(self) -> dict[str, Any]:
        columns = {
            name: getattr(self, name) for name in ("data", "errors", "accuracy", "test_accuracy")
        }
        return {name: None if v is None else v.tolist() for name, v in columns.items()} | {
            "values": dict(zip(self.names, self.values.T.tolist(), strict=True))
        }

    def to_frame(self, table: str | None = None) -> "pandas.DataFrame":
        frame = super().to_frame(table)
        if table in (None, "history"):  # constraints keep their names as they are spelled
            frame.columns = [column.title for column in self.table().columns]
        return frame

    def __repr__(self) -> str:
        return f"<History: {counted(len(self.data), 'moment')}>"

    @property
    def final(self) -> Prediction:
        if self.prediction is None:
            raise OtkError("this history belongs to no run; take one from otk.learn(history=400).")
        return self.prediction

    @property
    def _draws(self) -> int:
        return min(max(DRAWS, self.draws // 20), 5_000)
