"""The Hidden Structure Suite's pair of files (Jarosz), and others that only look like Praat's.

The Suite goes line by line and needs no header. Each line that it knows is rewritten here as Praat
would have it, and any other is emptied, so one reader checks both and line numbers stay true.
"""

import logging
import math
import re
from collections import defaultdict
from dataclasses import replace
from fractions import Fraction

import numpy as np

from otk.errors import OtkError
from otk.formats.praat import text, text_writer
from otk.formats.praat.scanner import Scanner
from otk.formats.praat.text_writer import quoted, real
from otk.formats.source import Contents, Source
from otk.model.data import Data, Datum, morphemes_in
from otk.model.grammar import Grammar, Tableau, overt_form
from otk.model.language import match

_NUMBERS = r"(?:[ \t]++[-+−.0-9][^\s!]*+)"
_COUNT = re.compile(
    r"^[ \t]*+(-?[0-9]++)[ \t]++(constraint|fixed|tableau|pair)", re.MULTILINE | re.IGNORECASE
)
_ITEM = re.compile(
    r'^[ \t]*+(constraint|input|candidate)[ \t]*+\[[ 0-9]*+\][ \t]*+:?[ \t]*+(".*?"(?!\S)|\S++)'
    rf"({_NUMBERS}*)(.*)",
    re.MULTILINE | re.IGNORECASE,
)
_PAIR = re.compile(
    r'^[ \t]*+"[^"\n]*+"[ \t]++("[^"\n]*+")[ \t]++(\S++)'  # ignored, overt form, frequency
    r"[ \t]++([0-9][0-9,]*+)[ \t]++([^\s!]++)[ \t]*$",  # morphemes, input
    re.MULTILINE,
)
_BARE_PAIR = re.compile(  # without quotes; between tabs, a form may hold spaces
    r'^[ \t]*+(?:([^\t\n"]*[^\s"]) *\t[ \t]*+([^\t\n"]*[^\s"]) *\t|([^\s"]++) ++([^\s"]++) )'
    r"[ \t]*+([.0-9]\S*+)[ \t]*$",
    re.MULTILINE,
)
_ONLY_NUMBERS = re.compile(r"[-0-9\s]*+(?:!.*)?")  # such as a fixed ranking
_NOT_OVERT = "is not the overt form of one input, as the Suite requires; choose another format."
_SERIAL = "file for Harmonic Serialism; write it as a theory with serial = true under [gen]."
_RELATIVES = {
    r"^[0-9]+\s+morphs\b[\s\S]*^[ \t]*UR\s": "is a lexicon; give it as --lexicon.",
    r"^[ \t]*function:": f"is the Hidden Structure Suite's GEN {_SERIAL}",
    r"^[ \t]*type:": f"is the Hidden Structure Suite's CON {_SERIAL}",
    r'^"(GRAMMAR|DIST)_FILE"': "is the Suite's parameter file; give the files that it names.",
}
_LARGEST = 2**31 - 1  # of the Suite's numbers
_log = logging.getLogger("otk")


def read(source: Source) -> Contents | None:
    """Read a text file as Praat does, or failing that as the Suite does."""
    try:
        if reading := text.read(source):
            return reading
    except OtkError:
        if not (_is_dialect(source.text) and (reading := _read_dialect(source))):
            raise
        return reading
    return _read_dialect(source)


def _is_dialect(content: str) -> bool:
    """Whether a file with Praat's header departs from Praat by design, and not by a slip."""
    items = _ITEM.findall(content)
    values = [numbers.split() for label, _, numbers, _ in items if label == "constraint"]
    tails = [tail.strip() for label, _, _, tail in items if label == "candidate"]
    if not (values and tails):
        return bool(_PAIR.search(content))
    return (
        not any(count[2].lower() == "fixed" for count in _COUNT.finditer(content))
        or all(len(numbers) < 2 for numbers in values)
        or all(tail and not tail.startswith("!") for tail in tails)
    )


def _read_dialect(source: Source) -> Contents | None:
    count = _COUNT.search(source.text[:5000])
    if count and count[2].lower() == "constraint" and _ITEM.search(source.text):
        kind, what, rewrite = "OTGrammar", "grammar", _grammar_lines
    elif count and count[2].lower() == "pair" and _has_pairs(source.text[count.end() :][:2000]):
        kind, what, rewrite = "PairDistribution", "distribution", _pair_lines
    else:
        for sign, cause in _RELATIVES.items():
            if re.search(sign, source.text[:5000], re.MULTILINE):
                raise source.error(cause)
        return None
    source.check_size(source.text.count("\n"))
    head, body = source.text[: count.start()], source.text[count.start() :]
    scanner = Scanner(source, "\n" * head.count("\n") + rewrite(head, body))
    content = text.read_object(scanner, kind)
    if isinstance(content, Data):
        lines = enumerate(map(_PAIR.match, source.text.split("\n")), 1)
        parts: dict[int | None, tuple[str, ...]] = {
            n: morphemes_in(row[3]) for n, row in lines if row
        }
        content = replace(
            content,
            rows=tuple(replace(row, morphemes=parts.get(row.line, ())) for row in content.rows),
        )
    return Contents(f"Hidden Structure Suite {what}", content)


def _has_pairs(start: str) -> bool:
    return '"' in start[:200] or bool(_BARE_PAIR.search(start))


def _grammar_lines(head: str, body: str) -> str:
    strategy = re.search(r"^[ \t]*(<\w+>)\s*?(?:\s([-+.0-9]\S*)|$)", head, re.MULTILINE)
    settings = f"{strategy[1]} {strategy[2] or 0} " if strategy else "<OptimalityTheory> 0 "
    lines, section = [], ""
    for line in body.split("\n"):
        if count := _COUNT.match(line):
            no_fixed = section == "constraint" and count[2].lower() == "tableau"
            lines.append(f"0 {count[1]}" if no_fixed else count[1])
            section = count[2].lower()
        elif item := _ITEM.match(line):
            lines.append(_item(item[1].lower(), item[2], item[3].split(), item[4]))
        else:
            lines.append(line if _ONLY_NUMBERS.fullmatch(line) else "")
    return settings + "\n".join(lines)


def _item(label: str, name: str, numbers: list[str], tail: str) -> str:
    if label == "constraint":
        numbers = numbers or "".join(re.findall(_NUMBERS, tail.partition("!")[0])).split()
        ranking = numbers[0] if numbers else "100"
        numbers = numbers[:3] + [ranking, ranking, "1"][len(numbers) :]
    return " ".join([label, "[]:", name if name[0] in '"“' else quoted(name), *numbers])


def _pair_lines(head: str, body: str) -> str:
    """Put each row's real input, which is its last field, first."""
    body = _BARE_PAIR.sub(lambda r: f'"{r[1] or r[3]}" "{r[2] or r[4]}" {r[5]}', body)
    return _PAIR.sub(lambda row: f"{quoted(row[4])} {row[1]} {row[2]}", body)


def write(content: Grammar | Data) -> bytes:
    if isinstance(content, Data):
        return _write_data(content)
    if content.data is not None:
        raise OtkError("the Suite keeps data in a file of their own; name one as data_path.")
    inputs = {tableau.input for tableau in content.tableaux}
    if len({_field(input) for input in inputs}) < len(content.tableaux):
        raise OtkError("the Suite knows a tableau by its input; give each tableau its own.")
    _check_names(*content.names, *inputs, *(f for t in content.tableaux for f in t.overt_forms))
    for k in np.flatnonzero((content.marks < 0).any(axis=0)):
        raise OtkError(
            f'the Suite reads no negative violations, and "{content.names[k]}" has some; add the '
            "same number to all its marks, which changes no winner."
        )
    for c in (c for c in content.constraints if c.ranking % 1 or not 0 <= c.ranking <= _LARGEST):
        raise OtkError(
            f'the Suite reads only whole values from 0 up, and "{c.name}" has {c.ranking:g}; set '
            "others, as with --initial 100 or --ranking."
        )
    if any(_field(input) != input for input in inputs):
        _log.info("Spaces in inputs became hyphens, since the Suite allows none.")
    if any(tableau.overt_forms != tableau.candidates for tableau in content.tableaux):
        _log.info("Each parse is now named by its overt form alone, as the Suite requires.")
    tableaux = tuple(Tableau(_field(t.input), t.overt_forms, t.marks) for t in content.tableaux)
    return text_writer.write(replace(content, tableaux=tableaux))


def overt_data(grammar: Grammar) -> Data:
    """Restate a grammar's data as the Suite needs them: each an input and an overt form."""
    rows = []
    language = match(grammar, rated=True)
    attested = (datum for datum in grammar.data or () if datum.weight)
    for (place, weight), datum in zip(language.tokens, attested, strict=True):
        word = language.words[place]
        tableau, start = grammar.tableaux[word.tableaux[0]], grammar.starts[word.tableaux[0]]
        form = tableau.overt_forms[word.parses[0] - start]
        if word.parses != tuple(c for c, f in enumerate(tableau.overt_forms, start) if f == form):
            raise OtkError(f'"{word.output}" {_NOT_OVERT}')
        rows.append(Datum(tableau.input, form, weight, morphemes=datum.morphemes))
    return _whole(Data(rows))


def _whole(data: Data) -> Data:
    """Scale frequencies to the whole numbers that the Suite needs. Only their ratios matter."""
    weights = np.array([row.weight for row in data])
    exact = [Fraction(weight).limit_denominator(10**6) for weight in weights]
    scale = math.lcm(*(weight.denominator for weight in exact))
    if (
        scale > _LARGEST
        or scale * weights.sum() > _LARGEST
        or not np.allclose(np.array(exact, float), weights, 1e-9, 0)
    ):
        raise OtkError("the Suite needs whole frequencies, up to 2 billion in all; round them.")
    if scale > 1:
        _log.info(f"The frequencies were multiplied by {scale:,}, since the Suite needs counts.")
    return Data(replace(row, weight=float(w * scale)) for row, w in zip(data, exact, strict=True))


def _write_data(data: Data) -> bytes:
    lines = ['"ooTextFile"', "PairDistribution", f"{len(data)} pairs"]
    numbers: dict[str, int] = defaultdict(lambda: len(numbers) + 1)
    numbered = all(re.fullmatch("[0-9]+", "".join(row.morphemes)) for row in data)
    for row in _whole(data):
        if row.input is None:
            raise OtkError(
                "the Suite needs each form's input; convert the data with their grammar."
            )
        if overt_form(row.output) != row.output:
            raise OtkError(f'"{row.output}" {_NOT_OVERT}')
        input = _field(row.input)
        _check_names(input, row.output)
        parts = ",".join(
            name if numbered else str(numbers[name]) for name in row.morphemes or [input]
        )
        lines.append(f'"{input}"\t"{row.output}"\t{real(row.weight)}\t{parts}\t{input}')
    return text_writer.encoded(lines)


def _field(input: str) -> str:
    if not input or "!" in input:
        raise OtkError(f'the Suite cannot hold the input "{input}"; rename it.')
    return re.sub(r"\s", "-", input)


def _check_names(*names: str) -> None:
    for name in names:
        if '"' in name or "\n" in name:
            raise OtkError(f"the Suite cannot hold the quote or line break in {name!r}; rename it.")
