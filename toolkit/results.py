"""How a result presents itself: as sentences and tables, which every kind of output can show."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeGuard

from otk.errors import OtkError

if TYPE_CHECKING:
    import pandas

Progress = Callable[[int, int], None]  # is told how much is done, and the total

NOTICEABLE = 0.0005  # the least probability that shows in three decimals
ALL = "all"  # in place of a table's name


class Column(NamedTuple):
    """A column of text or, if it has a `style` such as ".3f", of numbers. None is an empty cell."""

    title: str
    style: str = ""

    @property
    def key(self) -> str:
        """Its name in a data frame."""
        return re.sub(r"\W+", "_", self.title.lower()).strip("_")

    def shown(self, cell: object) -> str:
        if cell is None or (isinstance(cell, float) and math.isnan(cell)):
            return ""
        if isinstance(cell, bool):
            return "yes" if cell else "no"
        return format(cell, self.style if isinstance(cell, Real) else "")


P_VALUE = Column("p", ".2g")


class Advised(str):
    """Text with advice on how to use otk. A paper has only its `finding`, which may be empty."""

    __slots__ = ("finding",)
    finding: str


def advised(finding: str, advice: str) -> Advised:
    """Join two clauses, as in "It fell short; try more --starts." The finding has its full stop."""
    text = Advised(f"{finding.removesuffix('.')}; {advice}" if finding else advice)
    text.finding = finding
    return text


def paragraph(lines: Iterable[str]) -> Advised:
    """Put sentences on lines of their own, and remember which parts are advice."""
    every = list(lines)
    text = Advised("\n".join(every))
    text.finding = "\n".join(filter(None, map(_finding, every)))
    return text


def _finding(text: str) -> str:
    return text.finding if isinstance(text, Advised) else text


@dataclass(frozen=True, init=False, eq=False)
class Table:
    """Cells hold text, numbers in full, truth values or None. A bare title is a column of text.

    `name` is what `--show` calls the table, and `title` says what it holds. A `detail` appears
    only when it is asked for; give its rows as a function, and they cost nothing until then.
    Rows that are `minor` are saved with the rest, but printed only if the table is asked for.
    """

    name: str
    title: str
    columns: tuple[Column, ...]
    detail: bool
    minor: Callable[[tuple[Any, ...]], bool]
    _rows: Callable[[], Iterable[Iterable[object]]]

    def __init__(
        self,
        name: str,
        title: str,
        columns: Iterable[Column | str],
        rows: Iterable[Iterable[object]] | Callable[[], Iterable[Iterable[object]]],
        detail: bool = False,
        minor: Callable[[tuple[Any, ...]], bool] = lambda _: False,
    ) -> None:
        typed = tuple(Column(c) if isinstance(c, str) else c for c in columns)
        vars(self).update(name=name, title=title, columns=typed, detail=detail, minor=minor)
        vars(self).update(_rows=rows if callable(rows) else lambda: rows)

    @cached_property
    def rows(self) -> list[tuple[object, ...]]:
        return [tuple(row) for row in self._rows()]

    def shown(self, most: int | None = None) -> list[list[str]]:
        """Return every row as text, or for a screen at `most` the first that are not minor."""
        rows = self.rows if most is None else [r for r in self.rows if not self.minor(r)][:most]
        return [
            [column.shown(cell) for column, cell in zip(self.columns, row, strict=True)]
            for row in rows
        ]

    def for_paper(self) -> "Table":
        """Return the table with its p values as journals print them."""

        def rows() -> Iterator[list[object]]:
            for row in self.rows:
                cells = zip(self.columns, row, strict=True)
                yield [_p_value(cell) if column == P_VALUE else cell for column, cell in cells]

        return Table(self.name, _finding(self.title), self.columns, rows, self.detail)


def _p_value(p: object) -> object:
    if not isinstance(p, float) or math.isnan(p):
        return p
    return "< .001" if p < 0.001 else "> .999" if p > 0.999 else f"{p:.3f}".removeprefix("0")


Part = str | Table  # a paragraph, or a table


class Displayable:
    """Shows itself in a notebook, through a writer that the package hands down."""

    html_writer: ClassVar[Callable[[object], str]]

    def _repr_html_(self) -> str:
        return Displayable.html_writer(self)


class Presentable(Displayable):
    """A result. The terminal, `--table`, notebooks and data frames all draw on its `parts`."""

    def parts(self) -> Iterable[Part]:
        """Yield the answer in a sentence, and then the tables, with the main one first."""
        raise NotImplementedError

    def provisos(self) -> Iterable[str]:
        """Return what notes said of the grammar when it was read, which a document must repeat."""
        return ()

    def for_paper(self) -> list[Part]:
        """Return the parts as a document has them, without advice on how to use otk."""
        parts = (_finding(p) if isinstance(p, str) else p.for_paper() for p in self.parts())
        return [part for part in parts if part]

    def to_dict(self) -> dict[str, Any]:
        """Return what `--json` prints."""
        raise NotImplementedError

    def to_frame(self, table: str | None = None) -> "pandas.DataFrame":
        """Return the main table, or the one that `--show` calls `table`, as a data frame."""
        import pandas

        tables = tables_in(list(self.parts()), [table or ALL])
        if not tables:
            return pandas.DataFrame()
        keys = [column.key for column in tables[0].columns]
        titles = [column.title for column in tables[0].columns]
        return pandas.DataFrame(
            tables[0].rows, columns=keys if len({*keys, ""}) > len(keys) else titles
        )


def is_detail(part: Part) -> TypeGuard[Table]:
    return isinstance(part, Table) and part.detail


def tables_in(parts: Sequence[Part], names: Sequence[str]) -> list[Table]:
    """Return the tables with these names, in that order."""
    tables = {part.name: part for part in parts if isinstance(part, Table)}
    for name in names:
        if name != ALL and name not in tables:
            menu = ", ".join([*tables, ALL])
            raise OtkError(f'this result has no table "{name}"; choose from {menu}.')
    return [tables[name] for name in (tables if ALL in names else names)]


def finite(number: float) -> float | None:
    """Return None for a number that JSON has no place for."""
    return float(number) if math.isfinite(number) else None


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(names: Iterable[str], most: int = 6) -> str:
    """Name the first few, and count the rest."""
    every = list(names)
    return ", ".join(every[:most]) + f" and {len(every) - most:,} more" * (len(every) > most)


def percent(share: float) -> str:
    """Never round up to perfection, or down to nothing."""
    if 0 < share < NOTICEABLE:
        return "under 0.1%"
    return "over 99.9%" if 1 - NOTICEABLE <= share < 1 - 1e-12 else f"{share:.1%}"
