"""Text whose cells are separated by tabs, semicolons or commas."""

import codecs
import csv
import io
import re
from collections.abc import Iterator

from otk.errors import OtkError
from otk.formats.source import Source, as_name
from otk.formats.tables.grid import Grid, Rows
from otk.formats.tables.numbers import is_number

SEPARATORS = "\t;,"
_SAMPLE = 100  # lines that decide the separator


def read(source: Source) -> Grid:
    text = source.text
    source.check_size(text.count("\n") // 2)  # a nested table has up to two lines a candidate
    sample = text.lstrip()[:200_000].split("\n")[:_SAMPLE]
    separator = max(SEPARATORS, key=lambda mark: _fit(sample, mark))
    try:
        return Grid.of(source, _by_the_book(text, separator), separator)
    except csv.Error:
        return Grid.of(source, _as_typed(text, separator), separator)


def _fit(sample: list[str], separator: str) -> tuple[int, int]:
    """Count what a separator lays bare: numbers and empty cells, and then any cells."""
    cells = [cell for line in sample for cell in line.split(separator)[1:]]
    bare = (cell.strip().strip('"') for cell in cells)
    return sum(not cell or is_number(cell) for cell in bare), len(cells)


def _by_the_book(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    line, quoted = 1, separator == "\t" and '"' in text
    for row in reader:
        if quoted and any("\t" in cell for cell in row):
            raise csv.Error("a quotation mark has swallowed cells")
        yield line, row if reader.line_num == line else list(map(as_name, row))
        line = reader.line_num + 1


def _as_typed(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Split lines in which a quotation mark may be a letter, as in X-SAMPA's stressed "ta."""
    inner = '[^"\t]' if separator == "\t" else '[^"]'
    cell = re.compile(f'(?: *"((?:{inner}|"")*+)" *|([^{separator}]*)){separator}')
    for line, content in enumerate(text.split("\n"), 1):
        found = cell.findall(content + separator)
        yield line, [quoted.replace('""', '"') or bare for quoted, bare in found]


def write(rows: Rows, separator: str) -> bytes:
    file = io.StringIO()
    csv.writer(file, delimiter=separator, lineterminator="\r\n").writerows(rows)
    text = file.getvalue()
    if text.count("\r") != len(rows):
        raise OtkError("a name holds a carriage return, which a table would take for a line end.")
    return text.encode()


def tabbed(rows: Rows) -> str:
    """Join cells for a program that splits lines at tabs, and knows nothing of quoting."""
    text = "".join("\t".join(map(str, row)) + "\r\n" for row in rows)
    breaks = text.count("\r") + text.count("\n") + text.count("\t")
    if breaks != sum(map(len, rows)) + len(rows):
        raise OtkError("a name holds a tab or a line break, which would split it; use --to csv.")
    return text


def for_excel(content: bytes) -> bytes:
    """Add the byte order mark without which Excel garbles IPA in a .csv file."""
    return content if content.isascii() else codecs.BOM_UTF8 + content
