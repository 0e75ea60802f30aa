"""Reading Praat's text files.

Praat trusts each count and ignores what is left over, so a count that is too low silently drops
data. Here a count must agree with what is listed.
"""

import re
from collections.abc import Callable, Iterator

import numpy as np

from otk.errors import OtkError
from otk.formats.praat import objects
from otk.formats.praat.scanner import Scanner
from otk.formats.source import Contents, Source
from otk.model.data import Data, Datum
from otk.model.framework import Framework
from otk.model.grammar import Constraint, Floats, Grammar, Tableau

_HEADER = re.compile(
    r"""^.{0,40}?ooTextFile
        (?: .*\n (?:\s*!.*\n)* \s* | .*?(?=Object|"[A-Z]) )  # the class is below, or beside
        (?: [^"\n!]*" | [A-Za-z ]*=\s* )?  # after any label, and with or without quotes
        (?P<title> [A-Za-z]\w* (?:[ ]+[0-9]+(?="|[ \t]*$))? ) "? (?!\S)
      | ^(?P<old>OTGrammar|OTCase|PairDistribution|Distributions|Strings)TextFile.*""",
    re.VERBOSE | re.MULTILINE,
)
# Nearly all rows look like these, and are read whole. Any other is read token by token.
_PLAIN_PAIR = re.compile(
    r'"([^"\n]*+)"\s++(?:string2 = )?"([^"\n]*+)"\s++(?:weight = )?'
    r"([0-9]{1,20}+(?:\.[0-9]*+)?)[ \t]*+(?=\n|\Z)"
)
_PLAIN_ROW = re.compile(
    r'\s++(?:candidate\s++\[[0-9]++\]:\s++)?"([^"\n]*+)"'
    r"[ \t]++([-0-9][-0-9 \t]*+)(?:![^\n]*+)?(?=\n|\Z)"
)


def read(source: Source) -> Contents | None:
    head = source.text[:2000]
    header = _HEADER.search(head)
    if header is None:
        if re.search(r"^.{0,40}ooText2?File", head, re.MULTILINE):
            cause = 'the header names no class; add a line such as Object class = "OTGrammar 2".'
            raise source.error(cause, 2)
        if head.startswith("CONSTRAINTS\t") and "\nrankings\t" in source.text:
            raise source.error(
                "is Praat's headerless spreadsheet, which leaves out part of a grammar; "
                'in Praat, use "Save as text file" instead.'
            )
        return None
    scanner = Scanner(source, source.text, header.end())
    line = source.text.count("\n", 0, header.end()) + 1
    name, version = _class(scanner, header["title"] or header["old"], line)
    if version:
        scanner.expect("name", "a decision strategy such as <OptimalityTheory>")
    return Contents(f"Praat {name}", read_object(scanner, name))


def read_object(scanner: Scanner, name: str) -> Grammar | Data:
    """Read the rest of the text as one object of this class."""
    content = _collection(scanner) if name == "Collection" else _BODIES[name](scanner, True)
    if scanner.kind != "end":
        raise scanner.error(
            f"{scanner.token[:60]} comes after the end of the {name}; "
            "delete it, or put ! before it to make it a comment."
        )
    return content


def _class(scanner: Scanner, title: str, line: int) -> tuple[str, int]:
    try:
        return objects.parse_class(title)
    except OtkError as error:
        raise scanner.error(error.cause, line) from None


def _each(
    scanner: Scanner, what: str, closed: bool, least: int = 0, width: int = 1
) -> Iterator[int]:
    """Read a count, and yield the line of each item, which is `width` rows of data.

    If the list is `closed`, a string after it can only begin an item that the count left out.
    """
    line = scanner.line
    count = scanner.count(what, least)
    scanner.tally.add(count * width, line)
    listed = 0
    while listed < count and scanner.kind != "end":
        listed += 1
        yield scanner.line
    while closed and scanner.kind == "string":
        listed += 1
        scanner.tally.add(width, line)
        yield scanner.line
    if listed != count:
        raise _miscounted(scanner, what, count, listed, line)


def _miscounted(scanner: Scanner, what: str, count: int, listed: int, line: int) -> OtkError:
    cause = f"the number of {what} is given as {count}, but the list has {listed}; "
    return scanner.error(cause + "correct the number or the list.", line)


def _collection(scanner: Scanner) -> Grammar | Data:
    items: list[tuple[str, Grammar | Data]] = []
    for line in _each(scanner, "objects", True):
        title = scanner.string("the class of an object")
        if items and not re.fullmatch(r"[A-Z]\w+( [0-9]+)?", title):
            cause = f'found "{title[:60]}" in place of the next object; check the counts above it.'
            raise scanner.error(cause, line)
        kind, _ = _class(scanner, title, line)
        if kind == "Collection":
            raise scanner.error(objects.NESTED, line)
        items.append((scanner.string("the name of an object"), _BODIES[kind](scanner, False)))
    return objects.collection(scanner.source, items)


def _pairs(scanner: Scanner, last: bool) -> Data:
    rows = []
    for line in _each(scanner, "pairs", last):
        if plain := _PLAIN_PAIR.match(scanner.text, scanner.start):
            input, output, weight = plain[1], plain[2], float(plain[3])
            scanner.seek(plain.end())
        else:
            input, output = scanner.string("an input"), scanner.string("an output")
            (weight,) = _frequencies(scanner, output, 1, line)
        rows.append(Datum(input, output, weight, line=line))
    return Data(rows, scanner.source.name, signed=True)


def _distributions(scanner: Scanner, last: bool) -> Data:
    labels = [scanner.string("a column label") for _ in _each(scanner, "columns", True, 1)]
    rows = []
    for line in _each(scanner, "rows", last, width=len(labels)):
        form = scanner.string("a form")
        rows.append((form, _frequencies(scanner, form, len(labels), line), line))
    return objects.distributions(scanner.source, labels, rows)


def _frequencies(scanner: Scanner, form: str, count: int, line: int) -> list[float]:
    weights = scanner.numbers(f'the frequency of "{form}"', count)
    if len(weights) < count:
        raise scanner.error(f'"{form}" lacks a frequency; put a number after it.', line)
    if scanner.kind == "number" and scanner.line == line:
        raise scanner.error(f'"{form}" has a number too many, {scanner.token[:60]}; remove it.')
    return weights


def _strings(scanner: Scanner, last: bool) -> Data:
    lines = _each(scanner, "strings", last)
    rows = [Datum(None, scanner.string("a form"), line=line) for line in lines]
    return Data(rows, scanner.source.name, listed=True)


def _grammar(scanner: Scanner, last: bool) -> Grammar:
    """Read an OTGrammar. The body shows its version, since a typed header often leaves it out."""
    framework, leak, values = Framework.OT, 0.0, ["ranking", "disharmony"]
    if scanner.token.startswith("<"):
        framework = _framework(scanner)
        before = scanner.previous
        first = scanner.number("the leak")
        if scanner.kind == "number":
            leak = first
            values.append("plasticity")
        else:
            scanner.seek(before)
    constraints: dict[str, Constraint] = {}
    for line in _each(scanner, "constraints", True, 1):
        constraint = _constraint(scanner, values)
        if constraints.setdefault(constraint.name, constraint) is not constraint:
            cause = f'two constraints are called "{constraint.name}"; give each its own name.'
            raise scanner.error(cause, line)
    fixed_line = scanner.line
    fixed = [
        (_position(scanner, len(constraints)), _position(scanner, len(constraints)))
        for _ in _each(scanner, "fixed rankings", False)
    ]
    tableaux: list[Tableau] = []
    total = 0
    for line in _each(scanner, "tableaux", last, 1):
        input = scanner.string("an input")
        count = scanner.count(f'candidates of "{input}"', 1)
        total += count
        scanner.source.check_size(total, len(constraints), line)
        tableaux.append(_tableau(scanner, input, count, len(constraints), line))
    try:
        file = scanner.source.name
        return Grammar(constraints.values(), tableaux, framework, leak, fixed, source=file)
    except OtkError as error:  # all else is checked, so the fixed rankings form a cycle
        raise scanner.error(error.cause, fixed_line) from None


def _framework(scanner: Scanner) -> Framework:
    try:
        framework = Framework.named(scanner.token)
    except OtkError:
        known = ", ".join(f"<{framework.praat}>" for framework in Framework)
        cause = f"unknown decision strategy {scanner.token[:60]}; choose from {known}."
        raise scanner.error(cause) from None
    scanner.seek(scanner.end)
    return framework


def _constraint(scanner: Scanner, values: list[str]) -> Constraint:
    if scanner.kind == "number":
        cause = "expected a constraint's name in double quotes, but found a number; check the "
        raise scanner.error(cause + "number of constraints, and the values of the one before.")
    name = scanner.string("a constraint's name")
    numbers = [scanner.number(f'the {value} of "{name}"') for value in values]
    return Constraint(name, numbers[0], numbers[1], numbers[2] if len(numbers) > 2 else 1)


def _position(scanner: Scanner, constraints: int) -> int:
    line = scanner.line
    number = scanner.number("a constraint's number in a fixed ranking")
    if not 1 <= number <= constraints or number != int(number):
        cause = (
            f"a fixed ranking names constraint {number:g}; they are numbered 1 to {constraints}."
        )
        raise scanner.error(cause, line)
    return int(number) - 1


def _tableau(scanner: Scanner, input: str, count: int, width: int, line: int) -> Tableau:
    names, marks = _plain_candidates(scanner, count, width) or ([], np.empty((count, width)))
    while len(names) < count and scanner.kind != "end" and not _labelled(scanner, "input"):
        name, marks[len(names)] = _candidate(scanner, input[:100], width)
        names.append(name)
    listed = len(names)
    while scanner.kind == "string" and _labelled(scanner, "candidate"):
        _candidate(scanner, input[:100], width)
        listed += 1
    if listed != count:
        raise _miscounted(scanner, f'candidates of "{input}"', count, listed, line)
    return Tableau(input, names, marks)


def _plain_candidates(scanner: Scanner, count: int, width: int) -> tuple[list[str], Floats] | None:
    """Read a tableau's candidates in bulk, if each is a line with whole numbers, as is usual."""
    match, text, position = _PLAIN_ROW.match, scanner.text, scanner.previous
    names, rows = [], []
    for _ in range(count):
        if not (row := match(text, position)):
            return None
        names.append(row[1])
        rows.append(row[2])
        position = row.end()
    try:
        marks = np.loadtxt(rows, np.int64, comments=None, ndmin=2)
    except ValueError:
        return None
    if marks.shape != (count, width):
        return None
    scanner.seek(position)
    return names, marks.astype(np.float64)


def _labelled(scanner: Scanner, word: str) -> bool:
    return bool(re.search(rf"\n\s*{word}\s*\[\w*\]:?\s*\Z", scanner.label[-200:]))


def _candidate(scanner: Scanner, input: str, width: int) -> tuple[str, list[float]]:
    line = scanner.line
    name = scanner.string(f'a candidate of "{input}"')
    marks = scanner.numbers(f'a violation count of "{name}"', width)
    if len(marks) < width or (scanner.kind == "number" and scanner.line == line):
        raise scanner.error(
            f'candidate "{name}" of "{input}" has '
            f"{len(marks) if len(marks) < width else f'more than {width}'} violation counts, but "
            f"there are {width} constraints; give one number for each.",
            line,
        )
    if fractions := [mark for mark in marks if mark != int(mark)]:
        scanner.note_difference(f"kept the fraction in {fractions[0]:g} violations", line)
    return name, marks


_BODIES: dict[str, Callable[[Scanner, bool], Grammar | Data]] = {
    "OTGrammar": _grammar,
    "PairDistribution": _pairs,
    "Distributions": _distributions,
    "Strings": _strings,
}
