"""Each program's table, as that program reads it. What a table cannot hold is refused."""

import logging
from collections import Counter
from itertools import pairwise

import numpy as np

from otk.errors import OtkError
from otk.formats.tables import delimited, guard, workbook
from otk.formats.tables.frequencies import by_candidate, by_overt_form, has_hidden_structure
from otk.formats.tables.grid import Rows, escape, numbered
from otk.formats.tables.header import REWARDS
from otk.formats.tables.numbers import plain_rows
from otk.model.data import Data
from otk.model.framework import Framework
from otk.model.grammar import ARROW, Floats, Grammar, Tableau, overt_form
from otk.model.optima import penalties, probabilities
from otk.model.titles import is_literal, role

_note = logging.getLogger("otk").info


def otsoft(content: Grammar | Data) -> bytes:
    if isinstance(content, Grammar) and (content.marks % 1).any():
        _note("Fractional violations are written in full, but OTSoft expects none.")
    return _encoded(_otsoft_rows(_grammar(content)), "Windows-1252", "OTSoft")


def maxent_tool(content: Grammar | Data) -> bytes:
    return _encoded(_otsoft_rows(_grammar(content)), "Latin-1", "the MaxEnt Grammar Tool")


def othelp(content: Grammar | Data) -> bytes:
    grammar = _grammar(content)
    counts = by_candidate(grammar)
    if (counts % 1).any() or (np.add.reduceat(counts, grammar.starts[:-1]) > 1).any():
        raise OtkError(
            "OT-Help marks one winner in each tableau with a 1, so it cannot keep these "
            "frequencies; use --to otsoft."
        )
    if (grammar.marks % 1).any():
        _note("Fractional violations are written in full, but OT-Help expects none.")
    return delimited.tabbed(_otsoft_rows(grammar)).encode()


def spot(content: Grammar | Data) -> bytes:
    names, _, *rows = _otsoft_rows(_grammar(content))
    return delimited.tabbed([names, *rows]).encode()


def csv(content: Grammar | Data, values: bool = False) -> bytes:
    """Write maxent.ot's layout, with a column Hidden if the frequencies need one."""
    return delimited.for_excel(delimited.write(_titled_rows(content, values), ","))


def xlsx(content: Grammar | Data, values: bool = False) -> bytes:
    """Write OTSoft's layout, unless the content needs a column Hidden or a row of values."""
    flat = isinstance(content, Grammar) and not (values or has_hidden_structure(content))
    rows = _otsoft_rows(_grammar(content)) if flat else _titled_rows(content, values)
    return workbook.write({workbook.SHEET: rows})


def hgr(content: Grammar | Data) -> bytes:
    grammar = _grammar(content)
    shares = _probabilities(grammar, "HGR")
    header = ["input", "output", "hidden", "probability", *_names(grammar)]
    rows: Rows = [[*header], *_parses(grammar, shares)]
    if all(t.candidates == tuple(dict.fromkeys(t.overt_forms)) for t in grammar.tableaux):
        rows = [row[:2] + row[3:] for row in rows]
    return delimited.tabbed(rows).encode()


def prickett(content: Grammar | Data) -> bytes:
    grammar = _grammar(content)
    shares = _probabilities(grammar, "Prickett's program")
    rows: Rows = [["UR", "SR", "p", "HR", *_names(grammar)]]
    parses, owners = _parses(grammar, shares), dict[object, int]()
    for t, (start, end) in enumerate(pairwise(grammar.starts)):
        rows.append([parses[start][0]])
        above = None
        for _, overt, hidden, share, *marks in parses[start:end]:
            # The program pools an overt form across inputs.
            form = overt if owners.setdefault(overt, t) == t else numbered(str(overt), t)
            if form != above:
                rows.append(["", form, share])
            rows.append(["", "", "", hidden or form, *marks])
            above = form
    for cell in (c for row in rows for c in row if isinstance(c, str) and {",", "\n"} & set(c)):
        raise OtkError(f"Prickett's program would split {cell!r} in two; rename it.")
    return delimited.write(rows, ",")


def softstress(content: Grammar | Data) -> bytes:
    """Write SoftStress's output: weights, negated marks, harmonies and MaxEnt probabilities."""
    grammar = _grammar(content)
    values, shares = grammar.rankings, _probabilities(grammar, "SoftStress")
    harmonies = -penalties(grammar.marks, values, Framework.MAXENT)
    chances = [probabilities(t.marks, values, Framework.MAXENT) for t in grammar.tableaux]
    scores = plain_rows(np.column_stack([harmonies, np.concatenate(chances), -grammar.marks]))
    rows: Rows = [
        ["Input", "Output", "Hidden", "Target_p", "H", "p", *_names(grammar, negated=True)],
        [*[""] * 6, *plain_rows(values[None])[0]],
    ]
    if grammar.framework != Framework.MAXENT:
        _note(f"SoftStress takes the values as MaxEnt weights, not as {grammar.framework}.")
    parses = _parses(grammar, shares)
    rows += [[*row[:4], *score] for row, score in zip(parses, scores, strict=True)]
    return delimited.write(rows, ",")


def _grammar(content: Grammar | Data) -> Grammar:
    if not isinstance(content, Grammar):
        raise OtkError("this format needs tableaux, and there are only data; use --to csv.")
    return content


def _encoded(rows: Rows, encoding: str, program: str) -> bytes:
    text = delimited.tabbed(rows)
    if lost := [letter for letter in sorted(set(text)) if not letter.encode(encoding, "ignore")]:
        _note(
            f"{program} reads {encoding}, and will garble {' '.join(lost[:10])}. The file is in "
            "UTF-8, and the numbers are not affected."
        )
    return text.encode("utf-8" if lost else encoding)


def _probabilities(grammar: Grammar, program: str) -> Floats:
    """Return for each candidate its overt form's share of the frequencies of its tableau."""
    counts = by_overt_form(grammar)
    totals = []
    for tableau, (start, end) in zip(grammar.tableaux, pairwise(grammar.starts), strict=True):
        total = sum(dict(zip(tableau.overt_forms, counts[start:end], strict=True)).values())
        if total and abs(total - 1) > 1e-12:
            counts[start:end] /= total
        totals += [total] if total else []
    if not np.allclose(totals, 1):
        _note(f"{program} needs probabilities, so each input's frequencies now add up to 1.")
    return counts


def _titled_rows(content: Grammar | Data, values: bool) -> Rows:
    if isinstance(content, Data):
        return _data_rows(content)
    if has_hidden_structure(content):
        _note("The frequencies belong to overt forms, so the table has a column Hidden.")
        counts = by_overt_form(content)
        forms, rows = (
            ["Input", "Output", "Hidden", _counted(content.data)],
            _parses(content, counts),
        )
    else:
        counts = by_candidate(content)
        forms, rows = (
            ["Input", "Output", _counted(content.data)],
            _flat(content, counts, by_label=True),
        )
    if values:
        label = [f"Values ({content.framework})", *[""] * (len(forms) - 1)]
        rows.insert(0, [*label, *plain_rows(content.rankings[None])[0]])
    return [[*forms, *_names(content)], *rows]


def _data_rows(data: Data) -> Rows:
    inputs = [escape(row.input) for row in data if row.input is not None]
    if not data.rows or 0 < len(inputs) < len(data):
        raise OtkError("a table needs data, with an input for each or for none; use --to list.")
    glosses = [escape("-".join(row.morphemes)) if row.morphemes else "" for row in data]
    columns: Rows = [
        ["Input", *inputs],
        ["Output", *(escape(row.output) for row in data)],
        [_counted(data), *(n for (n,) in _scores(np.array([row.weight for row in data])))],
        ["Morphemes", *(glosses if any(glosses) else ())],
    ]
    return list(map(list, zip(*(column for column in columns if column[1:]), strict=True)))


def _otsoft_rows(grammar: Grammar) -> Rows:
    counts = by_candidate(grammar)
    names = _names(grammar)
    short = [
        name if c.abbreviation == c.name else _title(c.abbreviation, False)
        for name, c in zip(names, grammar.constraints, strict=True)
    ]
    return [["", "", "", *names], ["", "", "", *short], *_flat(grammar, counts, by_label=False)]


def _flat(grammar: Grammar, counts: Floats, by_label: bool) -> Rows:
    """Return input, candidate, frequency and marks, for a program that may go `by_label`."""
    scores = _scores(counts, grammar.marks)
    sizes = [len(tableau.candidates) for tableau in grammar.tableaux]
    # Repeated inputs leave it to the candidates to show where a tableau ends.
    clear = all(1 < len(t.candidates) == len(set(t.candidates)) for t in grammar.tableaux)
    inputs = _inputs(grammar, apart=by_label or 1 in sizes, repeated=by_label and clear)
    cells = zip(inputs, map(escape, grammar.candidates), scores, strict=True)
    return [[input, candidate, *score] for input, candidate, score in cells]


def _parses(grammar: Grammar, counts: Floats) -> Rows:
    """Return input, overt form, hidden structure, the overt form's frequency, and marks."""
    scores = _scores(counts, grammar.marks)
    forms = [cells for tableau in grammar.tableaux for cells in _split(tableau)]
    cells = zip(_inputs(grammar, apart=True, repeated=True), forms, scores, strict=True)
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
        if hidden in ("", form) or overt_form(hidden) != hidden:
            hidden = candidate
        cells.append((escape(form), "" if candidate == form else escape(hidden)))
    return cells


def _inputs(grammar: Grammar, apart: bool, repeated: bool) -> list[str]:
    """Return each row's input: `repeated` or on a tableau's first row, and set `apart` or not."""
    cells, seen = [], Counter[str]()
    for t, tableau in enumerate(grammar.tableaux):
        seen[tableau.input] += 1
        cell = escape(tableau.input)
        cell = numbered(cell, t) if apart and seen[tableau.input] > 1 else cell
        cells += [cell, *[cell if repeated else ""] * (len(tableau.candidates) - 1)]
    if apart and len(seen) < len(grammar.tableaux):
        _note("Tableaux that share an input would be merged, so the later ones carry a number.")
    return cells


class _Fraction(float):
    def __str__(self) -> str:
        return f"{self:.4f}"  # 1.200 could be a thousand and two hundred


def _scores(counts: Floats, *marks: Floats) -> list[list[float]]:
    rows = plain_rows(np.column_stack([counts, *marks]))
    for n in np.flatnonzero(
        (counts > 1) & (counts.round(3) == counts) & (counts.round(2) != counts)
    ):
        rows[n][0] = _Fraction(counts[n])
    return rows


def _counted(data: Data | None) -> str:
    return "Percent" if data is not None and data.shares else "Frequency"


def _names(grammar: Grammar, negated: bool = False) -> list[str]:
    """Return the constraints' titles, which say so if the marks are rewards."""
    rewards = not negated and grammar.marks.max() <= 0 > grammar.marks.min()
    titles = []
    for name, marks in zip(grammar.names, grammar.marks.T, strict=True):
        other = role(name) or guard.kind(name)
        plain = not (marks.all() or guard.is_unlike_marks(marks))
        doubtful = (other and name not in ("X", "Z", "Id", "ID")) or not (
            plain or (guard.is_familiar(name) and not other)
        )
        titles.append(_title(name, bool(doubtful)) + REWARDS * bool(rewards and marks.any()))
    return titles


def _title(name: str, doubtful: bool) -> str:
    guarded = doubtful or is_literal(escape(name)) or name.endswith(REWARDS)
    return f"'{name}'" if guarded else escape(name)
