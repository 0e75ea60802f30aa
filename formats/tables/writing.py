"""Each program's table. What a table cannot hold is refused; lost values are noted."""

import logging
from collections import Counter

import numpy as np

from otk.errors import OtkError
from otk.formats.tables import delimited, workbook
from otk.formats.tables.frequencies import by_candidate, by_overt_form, has_hidden_structure
from otk.formats.tables.grid import Rows, collector_paused, escape
from otk.formats.tables.numbers import plain_rows
from otk.model.data import Data
from otk.model.evaluation import penalties, probabilities
from otk.model.framework import Framework
from otk.model.grammar import ARROW, Grammar, Tableau, overt_form

_note = logging.getLogger("otk").info


@collector_paused()
def maxent_tool(content: Grammar | Data) -> bytes:
    return _tabbed(_otsoft_rows(_grammar(content)))


def otsoft(content: Grammar | Data) -> bytes:
    if isinstance(content, Grammar) and (content.marks % 1).any():
        _note("Fractional violations are written in full, but OTSoft and OT-Help expect none.")
    return maxent_tool(content)


def othelp(content: Grammar | Data) -> bytes:
    if isinstance(content, Grammar):
        counts = by_candidate(content)
        winners = np.add.reduceat(counts, content.starts[:-1])
        if (counts % 1).any() or (winners > 1).any():
            raise OtkError(
                "OT-Help marks one winner in each tableau with a 1, so it cannot keep these "
                "frequencies; use --to otsoft."
            )
    return otsoft(content)


@collector_paused()
def spot(content: Grammar | Data) -> bytes:
    names, _, *rows = _otsoft_rows(_grammar(content))
    return _tabbed([names, *rows])


@collector_paused()
def csv(content: Grammar | Data) -> bytes:
    """Write maxent.ot's layout, with a column Hidden if the frequencies need one."""
    rows = _other_rows(content)
    if not rows:
        grammar = _grammar(content)
        rows = [["Input", "Output", "Frequency", *_names(grammar)], *_flat(grammar, repeat=True)]
    return delimited.for_excel(delimited.write(rows, ","))


@collector_paused()
def xlsx(content: Grammar | Data) -> bytes:
    """Write OTSoft's layout, or HGR's if the frequencies need a column of hidden structure."""
    return workbook.write({"Tableaux": _other_rows(content) or _otsoft_rows(_grammar(content))})


@collector_paused()
def hgr(content: Grammar | Data) -> bytes:
    grammar = _grammar(content)
    _check_inputs_differ(grammar, "HGR")
    rows: Rows = [["input", "output", "hidden", "probability", *_names(grammar)], *_parses(grammar)]
    parsed = any(t.candidates != tuple(dict.fromkeys(t.overt_forms)) for t in grammar.tableaux)
    if not parsed:
        rows = [row[:2] + row[3:] for row in rows]
    return _tabbed(rows)


@collector_paused()
def prickett(content: Grammar | Data) -> bytes:
    grammar = _grammar(content)
    rows: Rows = [["UR", "SR", "p", "HR", *_names(grammar)]]
    parses = _parses(grammar)
    for tableau, start in zip(grammar.tableaux, grammar.starts, strict=False):
        rows.append([escape(tableau.input)])
        above = None
        for _, overt, hidden, count, *marks in parses[start : start + len(tableau.candidates)]:
            if overt != above:
                rows.append(["", overt, count])
            rows.append(["", "", "", hidden, *marks])
            above = overt
    return delimited.write(rows, ",")


@collector_paused()
def softstress(content: Grammar | Data) -> bytes:
    """Write SoftStress's output: weights, negated marks, harmonies and MaxEnt probabilities."""
    grammar = _grammar(content)
    _check_inputs_differ(grammar, "SoftStress")
    values = grammar.rankings
    harmonies = -penalties(grammar.marks, values, Framework.MAXENT)
    chances = [probabilities(t.marks, values, Framework.MAXENT) for t in grammar.tableaux]
    scores = plain_rows(np.column_stack([harmonies, np.concatenate(chances), -grammar.marks]))
    rows: Rows = [
        ["Input", "Output", "Hidden", "Target_p", "H", "p", *_names(grammar)],
        [*[""] * 6, *plain_rows(values[None])[0]],
    ]
    rows += [[*row[:4], *score] for row, score in zip(_parses(grammar), scores, strict=True)]
    return delimited.write(rows, ",")


def _grammar(content: Grammar | Data) -> Grammar:
    """Insist on tableaux, and say what else of the grammar a table leaves behind."""
    if not isinstance(content, Grammar):
        raise OtkError("this format needs tableaux, and there are only data; use --to csv.")
    return content


def _other_rows(content: Grammar | Data) -> Rows:
    """Return the table for data alone or for hidden structure; for other content, nothing."""
    if isinstance(content, Data):
        return _data_rows(content)
    if not has_hidden_structure(content):
        return []
    grammar = _grammar(content)
    rows = _parses(grammar)
    if not _inputs_differ(grammar):
        _blank_repeats(grammar, rows)
    _note("The frequencies belong to overt forms, so the table has a column Hidden.")
    return [["Input", "Output", "Hidden", "Frequency", *_names(grammar)], *rows]


def _data_rows(data: Data) -> Rows:
    counts = plain_rows(np.array([[row.weight] for row in data]))
    rows: Rows = [[escape(row.output), *count] for row, count in zip(data, counts, strict=True)]
    inputs = [escape(row.input) for row in data if row.input is not None]
    if not rows or 0 < len(inputs) < len(rows):
        raise OtkError("a table needs data, with an input for each or for none; use --to list.")
    if not inputs:
        return [["Output", "Frequency"], *rows]
    body = [[input, *row] for input, row in zip(inputs, rows, strict=True)]
    return [["Input", "Output", "Frequency"], *body]


def _otsoft_rows(grammar: Grammar) -> Rows:
    short = [escape(constraint.abbreviation) for constraint in grammar.constraints]
    return [["", "", "", *_names(grammar)], ["", "", "", *short], *_flat(grammar, repeat=False)]


def _flat(grammar: Grammar, repeat: bool) -> Rows:
    """Return input, candidate, frequency and marks; the input on every row if it may `repeat`."""
    scores = plain_rows(np.column_stack([by_candidate(grammar), grammar.marks]))
    cells = zip(_inputs(grammar), map(escape, grammar.candidates), scores, strict=True)
    rows: Rows = [[input, candidate, *score] for input, candidate, score in cells]
    # Repeated inputs leave it to the candidates to show where a tableau ends.
    clear = all(1 < len(t.candidates) == len(set(t.candidates)) for t in grammar.tableaux)
    if not (repeat and clear and _inputs_differ(grammar)):
        _blank_repeats(grammar, rows)
    return rows


def _parses(grammar: Grammar) -> Rows:
    """Return input, overt form, hidden structure, the overt form's frequency, and marks."""
    scores = plain_rows(np.column_stack([by_overt_form(grammar), grammar.marks]))
    forms = [cells for tableau in grammar.tableaux for cells in _split(tableau)]
    cells = zip(_inputs(grammar), forms, scores, strict=True)
    return [[input, *form, *score] for input, form, score in cells]


def _split(tableau: Tableau) -> list[tuple[str, str]]:
    pairs = list(zip(tableau.candidates, tableau.overt_forms, strict=True))
    bare = {form for candidate, form in pairs if candidate == form}
    cells = []
    for candidate, form in pairs:
        if candidate != form and form in bare:
            raise OtkError(
                f'"{form}" is a candidate of "{tableau.input}" both with and without hidden '
                "structure, which this table cannot show; use --to otsoft or Praat's format."
            )
        hidden = candidate.removeprefix(form + ARROW)
        if not hidden or overt_form(hidden) != hidden:
            hidden = candidate
        cells.append((escape(form), "" if candidate == form else escape(hidden)))
    return cells


def _blank_repeats(grammar: Grammar, rows: Rows) -> None:
    """Leave each input only on the row that starts its tableau."""
    uses = Counter(tableau.input for tableau in grammar.tableaux)
    for tableau, start in zip(grammar.tableaux, grammar.starts, strict=False):
        if len(tableau.candidates) == 1 < uses[tableau.input]:
            raise OtkError(
                f'"{tableau.input}" is the input of several tableaux, one with a single candidate, '
                "which a table would run together; give each tableau its own input."
            )
        for row in rows[start + 1 : start + len(tableau.candidates)]:
            row[0] = ""


def _inputs_differ(grammar: Grammar) -> bool:
    return len({tableau.input for tableau in grammar.tableaux}) == len(grammar.tableaux)


def _check_inputs_differ(grammar: Grammar, program: str) -> None:
    if not _inputs_differ(grammar):
        input = Counter(tableau.input for tableau in grammar.tableaux).most_common(1)[0][0]
        raise OtkError(
            f'several tableaux have the input "{input}", and {program} would merge them; give '
            "each its own input, or use --to otsoft."
        )


def _names(grammar: Grammar) -> list[str]:
    return list(map(escape, grammar.names))


def _inputs(grammar: Grammar) -> list[str]:
    return [cell for t in grammar.tableaux for cell in [escape(t.input)] * len(t.candidates)]


def _tabbed(rows: Rows) -> bytes:
    content = delimited.write(rows, "\t")
    if content.count(b"\n") != len(rows) or content.count(b"\t") != sum(map(len, rows)) - len(rows):
        raise OtkError("a name holds a tab or a line break, which would split it; use --to csv.")
    return content
