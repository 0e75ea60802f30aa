"""The possible underlying forms of morphemes: the Hidden Structure Suite's file, or a table."""

import re
from itertools import product

from otk.formats.source import Source
from otk.formats.tables.recognition import rows_of
from otk.model.data import morphemes_in
from otk.model.lexicon import NOTHING, Morpheme
from otk.results import listed

MAX_FEATURES = 16  # of one morpheme

_COUNT = re.compile(rb"\A(?:\xef\xbb\xbf)?\s*([0-9]+)\s+morph")
_HEAD = re.compile(r"morph\s+([0-9]+)")
_FORM = re.compile(r"UR\s*\[\s*[0-9]+\s*\]\s*:\s*(\S+)((?:\s+[01])*)")
_TITLES = re.compile(r"(?i)((possible|underlying) )*(forms?|urs?)( ?[0-9]+)?")
_OF_DATA = ("input", "output")  # titles that make it a table of words


def read(source: Source) -> tuple[Morpheme, ...] | None:
    """Return the morphemes, with all their forms equally probable; None for any other file."""
    if count := _COUNT.match(source.raw):
        return _read_suite(source, int(count[1]))
    (_, titles), *rows = rows_of(source) or [(0, [""])]
    names = [k for k, title in enumerate(titles) if title.lower() == "morpheme"]
    forms = [k for k, title in enumerate(titles) if _TITLES.fullmatch(title)]
    if len(names) != 1 or (len(titles) > 1 and not forms):
        return None
    if others := [t for k, t in enumerate(titles) if t and k not in names + forms]:
        if any(title.lower() in _OF_DATA for title in others):
            return None
        source.note(f"a lexicon has no use for {listed(others, 20)}, which otk left out.")
    table = []
    for line, cells in rows:
        cells += [""] * (len(titles) - len(cells))
        beyond = cells[len(titles) :]  # more forms, if the last column has forms
        if beyond and forms and forms[-1] != len(titles) - 1:
            raise source.error("has a cell with no title; put all the forms under one.", line)
        table.append((line, [*(cells[k] for k in names + forms), *beyond]))
    return _read_table(source, table)


def _read_table(source: Source, rows: list[tuple[int, list[str]]]) -> tuple[Morpheme, ...]:
    """A morpheme's forms may be in one cell, in several, or in several rows."""
    found: dict[str, list[str]] = {}
    for line, (name, *cells) in rows:
        forms = [form for cell in cells for form in re.findall(r"[^\s,;]+", cell)]
        if morphemes_in(name) != (name,) or not forms:
            cause = f"a row needs one morpheme and its possible forms; write {NOTHING} for none."
            raise source.error(cause, line)
        found.setdefault(name, []).extend(form.strip(f"/-{NOTHING}") for form in forms)
    if not found:
        raise source.error("lists no morphemes; give each a row, with its possible forms.")
    return tuple(Morpheme.among(name, forms) for name, forms in found.items())


def _read_suite(source: Source, count: int) -> tuple[Morpheme, ...]:
    lines = [
        (n, text) for n, line in enumerate(source.text.split("\n"), 1) if (text := line.strip())
    ]
    blocks: list[tuple[int, str, dict[tuple[str, ...], str]]] = []
    for line, text in lines[1:]:
        if head := _HEAD.fullmatch(text):
            blocks.append((line, head[1], {}))
        elif not (blocks and (row := _FORM.fullmatch(text))):
            raise source.error('expected "morph 1", or a form such as "UR [1]: pa 0 1".', line)
        elif (values := tuple(row[2].split())) in blocks[-1][2]:
            raise source.error("an earlier form has the same feature values; change one.", line)
        else:
            blocks[-1][2][values] = row[1]
    if len(blocks) != count or not blocks:
        cause = f"announces {count:,} morphs, but has {len(blocks):,}; correct the number."
        raise source.error(cause, lines[0][0])
    return tuple(_morpheme(source, *block) for block in blocks)


def _morpheme(source: Source, line: int, name: str, forms: dict[tuple[str, ...], str]) -> Morpheme:
    sizes = set(map(len, forms))
    if len(sizes) != 1:
        raise source.error(f"morph {name} needs forms with equally many feature values.", line)
    (size,) = sizes
    if size > MAX_FEATURES:
        raise source.error(
            f"morph {name} has {size} features, which allow {2**size:,} forms; the limit is "
            f"{MAX_FEATURES} features. Keep those that can alternate.",
            line,
        )
    combinations = list(product("01", repeat=size))
    if missing := [values for values in combinations if values not in forms]:
        cause = f'morph {name} has no form for the values "{" ".join(missing[0])}"; add one.'
        raise source.error(cause, line)
    return Morpheme(name, tuple(forms[values] for values in combinations), ((0.5, 0.5),) * size)
