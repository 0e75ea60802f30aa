"""The candidates that a grammar can yield, with their probabilities."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from otk.model import optima
from otk.model.grammar import Grammar, overt_form
from otk.prediction import harmonies
from otk.prediction.prediction import Prediction
from otk.results import NOTICEABLE, Column, Table, advised

LONG = 10_000  # candidates; of a longer tableau, only the likeliest and the attested are listed
LIKELIEST = 1_000


@dataclass(frozen=True)
class Output:
    """A candidate that is `optimal` without noise, or has some `probability` with it."""

    input: str
    candidate: str
    optimal: bool
    probability: float
    harmony: float | None = None


class Listed:
    """The `optimal` candidates, those that are `shown`, and how many others are `unlisted`."""

    def __init__(self, grammar: Grammar, prediction: Prediction) -> None:
        self.grammar, self.prediction = grammar, prediction
        self.optimal = [c for t in range(len(grammar.tableaux)) for c in optima.winners(grammar, t)]
        chances, starts = prediction.chances.candidates, grammar.starts
        possible = chances > 0
        possible[self.optimal] = True
        kept = possible.copy()
        for t in np.flatnonzero(np.diff(starts) > LONG):
            order = np.argsort(-chances[starts[t] : starts[t + 1]], kind="stable")
            kept[starts[t] + order[LIKELIEST:]] = False
        attested = [parse for word in prediction.language.words for parse in word.parses]
        kept[attested] = possible[attested]
        rows = np.flatnonzero(kept)
        if grammar.strings:  # whose own order says nothing
            rows = rows[np.argsort(-chances[rows], kind="stable")]
        self.shown, self.unlisted = rows.tolist(), int(possible.sum() - kept.sum())

    @cached_property
    def outputs(self) -> tuple[Output, ...]:
        grammar, optimal, found = self.grammar, set(self.optimal), self.prediction.harmonies
        return tuple(
            Output(
                grammar.tableaux[grammar.tableau_of(c)].input,
                grammar.candidates[c],
                c in optimal,
                float(self.prediction.chances.candidates[c]),
                None if found is None else float(found[c]),
            )
            for c in self.shown
        )

    @cached_property
    def inventory(self) -> dict[str, list[str]]:
        found: dict[str, dict[str, None]] = defaultdict(dict)
        grammar = self.grammar
        for c in self.optimal:
            input = grammar.tableaux[grammar.tableau_of(c)].input
            found[overt_form(grammar.candidates[c])][input] = None
        return {form: list(inputs) for form, inputs in found.items()}

    def table(self, detail: bool) -> Table:
        grammar, found = self.grammar, self.prediction.harmonies
        best = "Optimal" if grammar.framework.is_maxent else "Wins without noise"
        columns, cells = harmonies.beside(
            ["Input", "Output", best, Column("Probability", ".3g" if grammar.strings else ".3f")],
            [] if found is None else [float(abs(found).max())],
            self.prediction.open_inputs,
        )
        cut = advised(
            f"Of a tableau with over {LONG:,} candidates, these are the {LIKELIEST:,} likeliest "
            "and the attested.",
            "--output saves all.",
        )
        return Table(
            "outputs",
            cut if self.unlisted else "",
            columns,
            lambda: (cells(*vars(output).values()) for output in self.outputs),
            detail,
            minor=lambda row: not row[2] and row[3] < NOTICEABLE and not grammar.strings,
        )
