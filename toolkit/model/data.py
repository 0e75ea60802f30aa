"""What a learner hears."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Real
from typing import Any, NoReturn

from otk.errors import OtkError
from otk.model import titles
from otk.results import Displayable, listed

MISSING = ("", "NA")


@dataclass(frozen=True)
class Datum:
    """An output (an overt form or a full structure), its input if known, and its frequency.

    `tableau` is a position, for files that tie a frequency to one of several tableaux with the
    same input. `line` is where the file has it. `morphemes` name the word's parts, in order, for
    a learner of underlying forms. A trial has its `speaker`, and perhaps a `group` or a `rating`.
    """

    input: str | None
    output: str
    weight: float = 1.0
    tableau: int | None = field(default=None, compare=False)
    line: int | None = field(default=None, compare=False)
    morphemes: tuple[str, ...] = field(default=(), compare=False)
    speaker: str = ""
    group: str = ""
    rating: float | None = None


def morphemes_in(gloss: str) -> tuple[str, ...]:
    """Return the morphemes named in text such as `dog-PL`, `dog + PL` or `1,3`."""
    return tuple(re.findall(r"[^-+=,\s]+", gloss))


def in_two_groups(speakers: Iterable[str], groups: Iterable[str]) -> tuple[int, str] | None:
    """Find the first row of a speaker who may be two, if the numbers start again in each group."""
    first: dict[str, str] = {}
    for row, (speaker, group) in enumerate(zip(speakers, groups, strict=True)):
        if group not in MISSING and first.setdefault(speaker, group) != group:
            return row, (
                f'the speaker "{speaker}" is in the groups "{first[speaker]}" and "{group}". If '
                "those are two people, give each a name of their own; if one,"
            )
    return None


@dataclass(frozen=True, init=False)
class Data(Displayable):
    """Data in the order given.

    A row is a `Datum`, an overt form, or a tuple of an input, an output and a frequency, of which
    the first or last may be left out. A mapping, such as a `Counter`, gives each form or pair its
    frequency. A data frame has the columns of a table of data, and no others. With
    `substring`, a datum that is no whole form matches the candidates that contain it, as in Praat.
    The frequencies are `shares` if they are percentages or proportions, and so no counts.

    The rest is what a file said, kept so that it can be saved as it was: the `name` of the object
    and the `label` of its column, and whether the forms were just `listed`, with no frequencies.
    `signed` data may hold negative frequencies, as Praat's may, but then cannot be iterated over.
    """

    rows: tuple[Datum, ...]
    source: str = field(compare=False)
    name: str = field(compare=False)
    label: str = field(compare=False)
    listed: bool = field(compare=False)
    signed: bool = field(compare=False)
    substring: bool = field(compare=False)
    shares: bool = field(compare=False)

    def __init__(
        self,
        rows: Iterable[Any],
        source: str = "",
        *,
        name: str = "",
        label: str = "",
        listed: bool = False,
        signed: bool = False,
        substring: bool = False,
        shares: bool = False,
    ) -> None:
        said = [label, *(t for t in getattr(rows, "columns", ()) if isinstance(t, str))]
        vars(self).update(shares=shares or any(map(titles.names_shares, said)))
        vars(self).update(rows=tuple(map(_datum, _rows(rows))), source=source, name=name)
        vars(self).update(label=label, listed=listed, signed=signed, substring=substring)
        self._check(-math.inf if signed else 0)

    def _check(self, least: float) -> None:
        for row in self.rows:
            if not (math.isfinite(row.weight) and row.weight >= least):
                cause = f'"{row.output}" has frequency {row.weight:g}; it must be 0 or more.'
                raise OtkError(cause, self.source, row.line)

    def __iter__(self) -> Iterator[Datum]:
        if self.signed:
            self._check(0)
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"<Data: {len(self)} rows>"

    @property
    def are_ratings(self) -> bool:
        """Whether the forms were rated and not counted, so that nobody need have said them."""
        rated = any(row.rating is not None for row in self.rows)
        return rated and all(row.weight == 1 for row in self.rows)

    @property
    def columns(self) -> "tuple[Data, ...]":
        """The sets of frequencies to choose from: just this one, unless a file held several."""
        return (self,)

    def column(self, which: str | int) -> "Data":
        """Return the column with this label or name; failing that, this number, from 1."""
        found = [data for data in self.columns if which in (data.label, data.name)]
        if len(found) != 1:
            found = [data for n, data in enumerate(self.columns, 1) if str(n) == str(which)]
        if not found:
            raise OtkError(f'no single column is "{which}"; choose {self._menu()}.', self.source)
        return found[0]

    def _menu(self) -> str:
        names = (data.label or data.name for data in self.columns)
        menu = (f'{n} ("{title}")' if title else str(n) for n, title in enumerate(names, 1))
        return listed(menu, 20)


class DataSets(Data):
    """Several `parts` in one file: the columns of one table if `aligned`, else separate objects.

    They can be described and saved together, but have no rows until one is chosen.
    """

    parts: tuple[Data, ...]
    aligned: bool

    def __init__(self, parts: Iterable[Data], aligned: bool) -> None:
        parts = tuple(parts)
        super().__init__((), parts[0].source, name=parts[0].name)
        vars(self).update(parts=parts, aligned=aligned)

    def _check(self, least: float) -> None:
        """The parts have checked themselves."""

    @property
    def rows(self) -> NoReturn:
        raise OtkError(
            f"holds {len(self.columns)} columns of data, and it is unclear which is meant: "
            f"{self._menu()}. Choose one, as in --object 1.",
            self.source,
        )

    @cached_property
    def columns(self) -> tuple[Data, ...]:
        return tuple(column for part in self.parts for column in part.columns)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, DataSets) and self.parts == other.parts

    def __hash__(self) -> int:
        return hash(self.parts)

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        return f"<Data: {len(self.columns)} columns>"


def _rows(rows: Any) -> Iterable[Any]:
    if isinstance(rows, str) or not isinstance(rows, Iterable):
        raise OtkError(f"data need a list of forms, not {rows!r}; to read a file, use otk.read.")
    if hasattr(rows, "itertuples"):
        return _frame_rows(rows)
    is_tally = hasattr(rows, "value_counts") and getattr(rows, "dtype").kind in "iuf"  # noqa: B009
    if not (isinstance(rows, Mapping) or is_tally):
        return rows
    return [
        (*(key if isinstance(key, tuple) else [key]), *rest)
        for key, value in dict(rows).items()
        for rest in (value.items() if isinstance(value, Mapping) else [[value]])
    ]


def _frame_rows(frame: Any) -> list[Datum]:
    found = {titles.role(str(title)): title for title in frame.columns}
    order = ("input", "output", "frequency")
    known = {*order, "morphemes", *titles.OF_TRIALS}
    if found.keys() - known or "output" not in found or len(found) < frame.shape[1]:
        raise OtkError(
            "a data frame of data has the column output, and perhaps input, frequency, morphemes, "
            f"speaker, group and rating, but this one has {', '.join(map(str, frame.columns))}; "
            "to name their roles and leave the others alone, "
            "use otk.read(frame, columns={'input': ..., 'output': ...})."
        )
    glosses = (
        frame[found.pop("morphemes")].fillna("") if "morphemes" in found else [""] * len(frame)
    )
    ordered = frame[[found[role] for role in order if role in found]]
    facts: dict[str, list[Any]] = {"morphemes": [morphemes_in(str(gloss)) for gloss in glosses]}
    for role in found.keys() & {"speaker", "group"}:
        facts[role] = frame[found[role]].astype(str).tolist()
        if frame[found[role]].isna().any() or not {*facts[role]}.isdisjoint(MISSING):
            raise OtkError(f"some rows of the data frame name no {role}; fill them in.")
    grouped = {"speaker", "group"} <= facts.keys()
    if grouped and (two := in_two_groups(facts["speaker"], facts["group"])):
        raise OtkError(f"{two[1]} use otk.read(frame, columns={{'group': {found['group']!r}}}).")
    if "rating" in found:
        ratings = frame[found["rating"]].astype(float)
        facts["rating"] = ratings.astype(object).where(ratings.notna(), None).tolist()
    return [
        replace(_datum(row), **dict(zip(facts, own, strict=True)))
        for row, *own in zip(ordered.itertuples(False, None), *facts.values(), strict=True)
    ]


def _datum(row: Any) -> Datum:
    match row:
        case Datum():
            return row
        case str(output) | [str(output)]:
            return Datum(None, output)
        case [str(output), Real() as weight]:
            return Datum(None, output, float(weight))
        case [str() | None as input, str(output)]:
            return Datum(input, output)
        case [str() | None as input, str(output), Real() as weight]:
            return Datum(input, output, float(weight))
    raise OtkError(f"{row!r} is no datum; give a form, or an input, an output and a frequency.")
