"""Praat's binary files: big-endian, with the fields in nearly the order of the text files."""

import struct
from collections.abc import Iterator
from typing import Any

import numpy as np

from otk.errors import OtkError
from otk.formats.praat import objects
from otk.formats.source import Contents, Source, Tally, as_name
from otk.model.data import Data, Datum
from otk.model.framework import Framework
from otk.model.grammar import Constraint, Grammar, Tableau

MAGIC = b"ooBinaryFile"
_WIDE = 0xFFFF  # in place of a length: the string is UTF-16


def read(source: Source) -> Contents | None:
    if not source.raw.startswith(MAGIC):
        return None
    stream = _Stream(source)
    name, version = stream.title()
    if name == "Collection":
        content = objects.collection(source, [_item(stream) for _ in stream.each("objects")])
    else:
        content = _object(stream, name, version)
    if stream.position < len(source.raw):
        raise stream.damaged(f"{len(source.raw) - stream.position} bytes follow the {name}")
    return Contents(f"Praat {name} (binary)", content)


class _Stream:
    def __init__(self, source: Source) -> None:
        self.source, self.position = source, len(MAGIC)
        self.tally = Tally(source)

    def damaged(self, cause: str) -> OtkError:
        return self.source.error(
            f"is damaged at byte {self.position}: {cause}; save or copy the file again."
        )

    def take(self, size: int) -> bytes:
        piece = self.source.raw[self.position : self.position + size]
        if len(piece) < size:
            raise self.damaged("it ends too early")
        self.position += size
        return piece

    def unpack(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack(layout, self.take(struct.calcsize(layout)))

    def count(self, what: str, least: int = 0) -> int:
        count = int.from_bytes(self.take(4), signed=True)
        if not least <= count <= len(self.source.raw) - self.position:
            raise self.damaged(f"it cannot hold {count:,} {what}")
        return count

    def each(self, what: str, least: int = 0) -> range:
        """Read the count of a list, within the limit on rows."""
        count = self.count(what, least)
        self.tally.add(count)
        return range(count)

    def title(self) -> tuple[str, int]:
        return objects.parse_class(self.take(self.take(1)[0]).decode("latin-1"))

    def string(self) -> str:
        length = int.from_bytes(self.take(2))
        if length != _WIDE:
            return as_name(self.take(length).decode("latin-1"))
        length = int.from_bytes(self.take(2))  # in code points, which take two bytes or four
        ahead = self.source.raw[self.position : self.position + 4 * length]
        text = ahead.decode("utf-16-be", "replace")[:length]
        if len(text) < length or self.take(len(wide := text.encode("utf-16-be"))) != wide:
            raise self.damaged("a name is cut short or is not text")
        return as_name(text)


def _item(stream: _Stream) -> tuple[str, Grammar | Data]:
    kind, version = stream.title()
    return stream.string(), _object(stream, kind, version)


def _object(stream: _Stream, kind: str, version: int) -> Grammar | Data:
    file = stream.source.name
    if kind == "OTGrammar":
        return _grammar(stream, version)
    if kind == "Strings":
        return Data([stream.string() for _ in stream.each("strings")], file, listed=True)
    if kind == "PairDistribution":
        pairs = stream.each("pairs")
        rows = [Datum(stream.string(), stream.string(), *stream.unpack(">d")) for _ in pairs]
        return Data(rows, file, signed=True)
    if kind == "Distributions":
        height, width = stream.count("rows"), stream.count("columns", 1)
        stream.tally.add(max(height, 1) * width)
        forms = [stream.string() for _ in range(height)]
        labels = [stream.string() for _ in range(width)]
        table = [(form, stream.unpack(f">{width}d"), None) for form in forms]
        return objects.distributions(stream.source, labels, table)
    raise OtkError(objects.NESTED)


def _grammar(stream: _Stream, version: int) -> Grammar:
    strategy = stream.take(1)[0] if version >= 1 else 0
    if strategy >= len(Framework):
        raise stream.damaged(f"there is no decision strategy {strategy}")
    leak = stream.unpack(">d")[0] if version >= 2 else 0
    width = len(stream.each("constraints", 1))
    values = ">3d" if version >= 2 else ">2d"
    constraints = [Constraint(stream.string(), *stream.unpack(values)) for _ in range(width)]
    stream.take(4 * width)  # their order by disharmony
    fixed = [stream.unpack(">2i") for _ in stream.each("fixed rankings")]
    tableaux, total = [], 0
    for _ in stream.each("tableaux", 1):
        input, count = stream.string(), stream.count("candidates", 1)
        total += count
        stream.source.check_size(total, width)
        names, rows = [], bytearray()
        for _ in range(count):
            names.append(stream.string())
            if int.from_bytes(stream.take(4)) != width:
                raise stream.damaged(f'"{names[-1]}" does not have {width} violation counts')
            rows += stream.take(2 * width)
        tableaux.append(Tableau(input, names, np.frombuffer(rows, ">i2").reshape(count, width)))
    pairs = [(higher - 1, lower - 1) for higher, lower in fixed]
    framework = list(Framework)[strategy]
    return Grammar(constraints, tableaux, framework, leak, pairs, source=stream.source.name)


def write(content: Grammar | Data) -> bytes:
    items = objects.items(content)
    if len(items) == 1:
        title, _, item = items[0]
        return b"".join([MAGIC, _title(title), *_body(title, item)])
    pieces = [MAGIC, _title("Collection"), _int(len(items))]
    for title, name, item in items:
        pieces += [_title(title), _string(name), *_body(title, item)]
    return b"".join(pieces)


def _title(title: str) -> bytes:
    return bytes([len(title)]) + title.encode()


def _int(number: int) -> bytes:
    return number.to_bytes(4)


def _string(text: str) -> bytes:
    if len(text) >= _WIDE:
        raise OtkError(f"a binary file cannot hold a name of {len(text):,} characters.")
    length = len(text).to_bytes(2)
    if text.isascii():
        return length + text.encode()
    return _WIDE.to_bytes(2) + length + text.encode("utf-16-be")


def _body(title: str, item: Grammar | Data) -> Iterator[bytes]:
    if isinstance(item, Grammar):
        yield from _grammar_body(item)
        return
    rows = item.columns[0].rows
    yield _int(len(rows))
    if title == "PairDistribution":
        for row in rows:
            yield _string(row.input or "") + _string(row.output) + struct.pack(">d", row.weight)
    elif title == "Strings":
        yield from (_string(row.output) for row in rows)
    else:
        yield _int(len(item.columns))
        yield from (_string(row.output) for row in rows)
        yield from (_string(column.label) for column in item.columns)
        yield np.array([[row.weight for row in c.rows] for c in item.columns], ">f8").T.tobytes()


def _grammar_body(grammar: Grammar) -> Iterator[bytes]:
    constraints, width = grammar.constraints, _int(len(grammar.constraints))
    marks = iter(objects.whole_marks(grammar).astype(">i2"))
    yield struct.pack(">Bd", list(Framework).index(grammar.framework), grammar.leak) + width
    for c in constraints:
        yield _string(c.name) + struct.pack(">3d", c.ranking, c.disharmony, c.plasticity)
    order = sorted((-c.disharmony, c.name, number) for number, c in enumerate(constraints, 1))
    yield from (_int(number) for _, _, number in order)
    yield _int(len(grammar.fixed_rankings))
    yield from (_int(higher + 1) + _int(lower + 1) for higher, lower in grammar.fixed_rankings)
    yield _int(len(grammar.tableaux))
    for tableau in grammar.tableaux:
        yield _string(tableau.input) + _int(len(tableau.candidates))
        yield from (_string(name) + width + next(marks).tobytes() for name in tableau.candidates)
