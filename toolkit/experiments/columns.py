"""Picking named columns out of a CSV file, a row at a time."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from otk.errors import OtkError
from otk.files import AnyPath
from otk.spreadsheets import from_text


def lines_of(path: AnyPath) -> Iterator[str]:
    try:
        with Path(path).open(encoding="utf-8-sig") as file:
            yield from file
    except OSError as error:
        raise OtkError(f"cannot be read: {error.strerror}.", path) from None
    except UnicodeDecodeError:
        raise OtkError("is not UTF-8 text; save it as CSV in UTF-8.", path) from None


def columns(
    lines: Iterable[str], source: AnyPath, needed: Sequence[str], optional: Sequence[str] = ()
) -> Iterator[tuple[int, list[str]]]:
    """Yield each row's line and its cells in these columns, empty for those that are absent.

    Lines above the header are skipped, and so is a last line that was cut short.
    """
    numbered = enumerate(lines, 1)
    for _, text in numbered:
        separator = max(",;\t", key=text.count)
        header = ["_".join(cell.lower().split()) for cell in _split(text, separator)]
        if set(header).issuperset(needed):
            break
    else:
        raise OtkError(f"needs a header with the columns {', '.join(needed)}.", source)
    places = [header.index(name) if name in header else -1 for name in (*needed, *optional)]
    for line, text in numbered:
        cells = _split(text, separator)
        if not "".join(cells).strip():
            continue
        if len(cells) >= len(header) and not "".join(cells[len(header) :]).strip():
            cells.append("")
            yield line, [from_text(cells[place].strip()) for place in places]
        elif text.endswith("\n") or len(cells) > len(header):
            raise OtkError(f"has {len(cells)} cells, but the header {len(header)}.", source, line)


def _split(text: str, separator: str) -> list[str]:
    if len(text) > csv.field_size_limit():  # a run may get thousands of words wrong
        csv.field_size_limit(len(text))
    return next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])
