"""Where one tableau ends and the next begins, and which candidate a frequency belongs to."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from otk.formats.tables.doubts import Doubts
from otk.formats.tables.grid import unescape
from otk.model.data import Datum
from otk.model.grammar import ARROW, Floats, Tableau, overt_form

_DITTO = {"〃", "″", '"'}


class Body(NamedTuple):
    """A table's rows below its header, by column. `counts` are the frequencies as written."""

    doubts: Doubts
    lines: list[int]
    inputs: list[str]
    outputs: list[str]
    hidden: list[str] | None
    counts: list[str]
    frequencies: list[float]
    marks: Floats


@dataclass
class InputRows:
    """The `rows` of an input's candidates, and for each the row that gives its output."""

    input: str
    line: int
    rows: list[int] = field(default_factory=list)
    heads: list[int] = field(default_factory=list)


def find(body: Body, by_label: bool, marked: bool) -> list[InputRows]:
    """Return the rows of each tableau. Rows that are not `marked` are data, and count as one.

    Where every row repeats its input, rows of one input that lie apart are one tableau if the
    format goes `by_label`, unless they list the same candidates again.
    """
    if not marked:
        for line in (n for n, output in zip(body.lines, body.outputs, strict=True) if not output):
            body.doubts.row(line, "this row has no output")
        rows = list(range(len(body.lines)))
        return [InputRows("", body.lines[0], rows, rows)]
    runs = _runs(body)
    if all(body.inputs) and all(body.outputs):
        runs = [part for run in runs for part in _repeats(body, run)]
        scattered = by_label and len({run.input for run in runs}) < len(runs)
        runs = _gathered(body, runs) if scattered else runs
    for run in (run for run in runs if not run.rows):
        body.doubts.row(run.line, f'"{run.input[:60]}" has no candidates')
    if not (runs := [run for run in runs if run.rows]):
        body.doubts.ask()
    labels = Counter(filter(None, (body.inputs[run.rows[0]] for run in runs)))
    if by_label and (twice := [label for label, count in labels.items() if count > 1]):
        body.doubts.source.note(
            f'tableaux that share an input, such as "{twice[0]}", are kept apart. maxent.ot would '
            "merge them, and get another likelihood."
        )
    return runs


def build(body: Body, runs: list[InputRows]) -> tuple[list[Tableau], list[Datum]]:
    tableaux: list[Tableau] = []
    data: list[Datum] = []
    renamed: list[str] = []
    marks, start = body.marks[[row for run in runs for row in run.rows]], 0
    guarded = any(sign in "".join(body.outputs) for sign in ("'", "[tableau"))
    outputs = list(map(unescape, body.outputs)) if guarded else body.outputs
    for run in runs:
        forms = [outputs[row] for row in run.heads]
        if body.hidden is None:
            attested = [(n, row) for n, row in enumerate(run.rows) if body.frequencies[row]]
            names = forms
            if attested and len(set(forms)) < len(forms):
                renamed += _tell_apart(names, {forms[n] for n, _ in attested})
            counted = [(names[n], row) for n, row in attested]
        else:
            names = _with_structure(forms, [unescape(body.hidden[row]) for row in run.rows])
            counted = _overt_frequencies(body, run, forms)
        for form, row in counted:
            data.append(
                Datum(run.input, form, body.frequencies[row], len(tableaux), body.lines[row])
            )
        tableaux.append(Tableau(run.input, names, marks[start : (start := start + len(names))]))
    if renamed:
        body.doubts.source.note(
            f"a tableau lists an attested candidate twice, so {len(renamed)} "
            f'got a number, as in "{renamed[0]}". If they are parses, add a column Hidden.'
        )
    return tableaux, data


def _runs(body: Body) -> list[InputRows]:
    """An empty input continues the one above, and so does the empty output of a parse."""
    ask, runs = body.doubts.row, []
    hidden = body.hidden or [""] * len(body.lines)
    scored = np.ravel(body.marks.any(axis=1)).tolist()
    run: InputRows | None = None
    previous, head, nested = "", None, False
    for row in range(len(body.lines)):
        input, output = body.inputs[row], body.outputs[row]
        if run and input in _DITTO:
            input = previous
        if input and (input != previous or not (output or hidden[row])):
            runs.append(run := InputRows(unescape(input), body.lines[row]))
            head = None
        previous = input
        if output:
            head = row
        elif input and not (hidden[row] or scored[row] or body.counts[row]):
            continue  # an input on a row of its own
        elif head is None or body.hidden is None:
            ask(body.lines[row], "this row has no candidate")
            continue
        if run is None:
            ask(body.lines[row], f'"{output}" has no input; write it on the first row')
            continue
        if not output and run.rows[-1] == head and not (hidden[head] or scored[head]):
            del run.rows[-1], run.heads[-1]  # that row was the heading of its parses
            nested = True
        run.rows.append(row)
        run.heads.append(head)
    if nested:
        for row in (row for run in runs for row in run.rows):
            if body.outputs[row] and not (hidden[row] or scored[row]):
                ask(body.lines[row], f'"{body.outputs[row]}" has no parses below it')
    return runs


def _repeats(body: Body, run: InputRows) -> list[InputRows]:
    """Split a run that is one tableau several times over, as when each token has its own."""
    forms = [body.outputs[row] for row in run.rows]
    if body.hidden is not None or forms[0] not in forms[2:] or forms[0] == forms[1]:
        return [run]
    size, marks = forms.index(forms[0], 2), body.marks[run.rows]
    if len(forms) % size or forms[size:] != forms[:-size] or (marks[size:] != marks[:-size]).any():
        return [run]
    parts = (run.rows[start : start + size] for start in range(0, len(forms), size))
    return [InputRows(run.input, body.lines[rows[0]], rows, rows.copy()) for rows in parts]


def _gathered(body: Body, runs: list[InputRows]) -> list[InputRows]:
    gathered = []
    latest: dict[str, tuple[InputRows, set[tuple[str, str]]]] = {}
    for run in runs:
        listed = {(body.outputs[row], body.hidden[row] if body.hidden else "") for row in run.rows}
        label = body.inputs[run.rows[0]]
        if label in latest and listed.isdisjoint(latest[label][1]):
            home, known = latest[label]
            home.rows += run.rows
            home.heads += run.heads
            known |= listed
        else:
            latest[label] = run, listed
            gathered.append(run)
    return gathered


def _tell_apart(names: list[str], attested: set[str]) -> list[str]:
    """Number the repeats of attested names in place, so that each frequency keeps its row."""
    taken, seen, renamed = set(names), Counter[str](), []
    for place, name in enumerate(names):
        seen[name] += 1
        if seen[name] > 1 and name in attested:
            while f"{name} ({seen[name]})" in taken:
                seen[name] += 1
            names[place] = f"{name} ({seen[name]})"
            renamed.append(names[place])
    return renamed


def _with_structure(forms: list[str], structures: list[str]) -> list[str]:
    """Join overt forms and hidden structures, unless the latter spell out the whole candidate."""
    parsed = {
        form
        for form, structure in zip(forms, structures, strict=True)
        if structure not in ("", form)
    }
    names = []
    for form, structure in zip(forms, structures, strict=True):
        if structure.startswith(form) and structure != form == overt_form(structure):
            names.append(structure)
        else:
            names.append(form + ARROW + structure if form in parsed else form)
    return names


def _overt_frequencies(body: Body, run: InputRows, forms: list[str]) -> list[tuple[str, int]]:
    """Return each attested overt form, with a row that gives its frequency. Parses repeat it."""
    found: dict[str, int] = {}
    for form, head, own in zip(forms, run.heads, run.rows, strict=True):
        for row in (head, own):
            if not body.counts[row]:
                continue
            other = found.setdefault(form, row)
            if body.frequencies[other] != body.frequencies[row]:
                raise body.doubts.source.error(
                    f'"{form}" has the frequency {body.counts[row]} here, but '
                    f"{body.counts[other]} on line {body.lines[other]}; give each of its parses "
                    "the frequency of the overt form.",
                    body.lines[row],
                )
    attested = [(form, row) for form, row in found.items() if body.frequencies[row]]
    for form, row in attested:
        if overt_form(form) != form:
            cause = f'the overt form "{form}" holds an arrow, which marks hidden structure.'
            raise body.doubts.source.error(cause, body.lines[row])
    return attested
