"""The tableaux of a grammar, laid out once and saved in any format."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from otk.errors import OtkError
from otk.files import AnyPath
from otk.formats.render import choosing, documents, text
from otk.formats.render.comparative import Combination, Comparative
from otk.formats.render.layout import Violations
from otk.formats.render.standings import Standings
from otk.formats.render.table import Block, with_domination
from otk.model import values
from otk.model.data import Data
from otk.model.framework import Framework
from otk.model.grammar import Grammar, Tableau
from otk.model.language import Word, match
from otk.model.optima import best_parses, weights
from otk.options import SWITCH, Options, anything, option, texts
from otk.results import Displayable


@dataclass(frozen=True)
class Style(Options):
    """What a tableau shows, and how."""

    input: tuple[str, ...] = option((), "Draw only this input. May be repeated.", texts("FORM"))
    constraints: tuple[str, ...] = option(
        (), 'Show these constraints, in this order, as in "Onset,Max*".', texts("NAMES")
    )
    candidates: int | str | Sequence[str] | None = option(
        None,
        "Show these candidates, in this order, by form or by letter; or give the most to show. "
        f"By default the {choosing.FEW_CANDIDATES} most relevant.",
        anything(list[str], "FORMS"),
    )
    all: bool = option(False, "Leave out no candidate and no constraint.", SWITCH)
    comparative: bool = option(False, "Write W, L and e in place of marks.", SWITCH)
    combination: bool = option(False, "Write W and L beside the marks.", SWITCH)
    numbers: bool = option(False, "Write every count as a number, even 0.", SWITCH)
    annotate: bool = option(False, "Tick the observed forms and add every note.", SWITCH)
    slashes: bool = option(False, "Put each input between slashes.", SWITCH)

    def layout(
        self, standings: Standings, rows: Sequence[int], picked: bool, columns: list[int] | None
    ) -> Violations:
        if self.comparative and self.combination:
            raise OtkError("a tableau is either comparative or a combination; choose one.")
        kind = Comparative if self.comparative else Combination if self.combination else Violations
        return kind(standings, rows, picked, columns, self.numbers, self.annotate, self.slashes)


@dataclass(frozen=True, repr=False)
class Drawing(Displayable):
    """Tableaux that show themselves in a notebook, print as text, and `save` to a file."""

    tables: tuple[Block, ...]

    def save(self, path: AnyPath) -> None:
        """Write `.tex`, `.docx`, `.html`, `.txt`, `.svg`, `.pdf` or `.png`, by the extension."""
        documents.save(self.tables, path)

    def to_text(self, width: int = text.UNLIMITED) -> str:
        """Return the tableaux in lines of at most `width` characters."""
        return text.render(self.tables, width)

    def __repr__(self) -> str:
        return self.to_text()


def tableaux(grammar: Grammar, data: Data | None, style: Style) -> Drawing:
    """Lay out a grammar's tableaux under its values, without noise."""
    if grammar.framework.is_maxent:
        grammar.require_every_candidate("MaxEnt")
    elif (
        grammar.framework != Framework.OT and min(weights(grammar.rankings, grammar.framework)) <= 0
    ):
        grammar.require_every_candidate("a weight of 0 or less")
    attested = data is not None and any(datum.weight for datum in data)
    observed = _by_tableau(grammar, match(grammar, data).words if attested else ())
    remark_on_values(grammar)
    inputs = choosing.inputs([t.input for t in grammar.tableaux], style.input, grammar.source)
    chosen = [Standings(grammar, t, observed[t]) for t in inputs]
    columns, picked = chosen_columns(grammar, style), style.candidates is not None
    shown = zip(chosen, choosing.candidates(chosen, style.candidates, style.all), strict=True)
    layouts = (style.layout(each, rows, picked, columns) for each, rows in shown if rows)
    return Drawing(tuple(layout.block() for layout in layouts))


def contrasts(grammar: Grammar, pairs: Iterable[tuple[str, int, int]], style: Style) -> Drawing:
    """Lay out titled pairs of a winner and a loser, each with the constraints that part them."""
    blocks = []
    for title, winner, loser in pairs:
        marks = grammar.marks[[winner, loser]]
        forms = [grammar.candidates[c] for c in (winner, loser)]
        inputs = [grammar.tableaux[grammar.tableau_of(c)].input for c in (winner, loser)]
        if inputs[0] != inputs[1]:  # two parses of a form whose input is hidden
            inputs, forms = [""], list(map(" ".join, zip(inputs, forms, strict=True)))
        pair = Tableau(inputs[0], forms, marks)
        standings = Standings(replace(grammar, tableaux=(pair,), data=None), 0)
        differing = [int(k) for tier in standings.strata for k in tier if len({*marks[:, k]}) > 1]
        columns = chosen_columns(grammar, style) or differing
        block = style.layout(standings, [0, 1], True, columns).block()
        blocks.append(replace(block, title=with_domination(title)))
    return Drawing(tuple(blocks))


def remark_on_values(grammar: Grammar) -> None:
    if grammar.framework == Framework.OT and len(grammar.names) > len({*grammar.rankings}) == 1:
        solve = f"otk solve {grammar.source or 'FILE'} --output handout.docx"
        offer = f", or have one found and drawn: {solve}" if grammar.data else "."
        logging.getLogger("otk").info(
            "All constraints have the same value, so none outranks another. "
            f'Give a ranking with --ranking "A >> B, C"{offer}'
        )
    names, heights = grammar.names, grammar.rankings
    if broken := [(a, b) for a, b in grammar.fixed_rankings if heights[a] <= heights[b]]:
        example = " >> ".join(names[k] for k in broken[0])
        logging.getLogger("otk").info(f"The values drawn do not keep the fixed ranking {example}.")


def chosen_columns(grammar: Grammar, style: Style) -> list[int] | None:
    named = [k for names in style.constraints for k in values.named(grammar, names)]
    every = sorted(range(len(grammar.names)), key=lambda k: -grammar.constraints[k].ranking)
    return list(dict.fromkeys(named)) or (every if style.all else None)


def _by_tableau(grammar: Grammar, words: Iterable[Word]) -> dict[int, list[Word]]:
    """File each word under its input. A hidden input is that of the word's best parse."""
    found = defaultdict(list)
    for word in words:
        hidden = len(word.tableaux) > 1
        for t in (
            {*map(grammar.tableau_of, best_parses(grammar, word))} if hidden else word.tableaux
        ):
            found[t].append(word)
    return found
