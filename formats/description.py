"""What a file holds, as `otk info` shows it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

from otk.formats.source import Role
from otk.model.data import Data
from otk.model.grammar import Grammar
from otk.model.titles import OF_TRIALS
from otk.results import Column, Part, Presentable, Table, counted


@dataclass(frozen=True)
class Info(Presentable):
    """A file's `format`, its `grammar` and its `data`, either of which may be None.

    If it is a table, `columns` has the number, the title and the role of each column. If it is
    a theory, `chart` has each symbol's value for each feature.
    """

    file: str
    format: str
    grammar: Grammar | None
    data: Data | None
    columns: tuple[Role, ...]
    chart: dict[str, dict[str, str]] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        """Return what `--json` prints: the `file`, its `format` and its `columns`.

        A grammar adds its counts, `framework`, `leak`, `values`, `fixed_rankings` and `pruned`.
        Data add `data`, with the counts of each set of frequencies.
        """
        facts: dict[str, Any] = {"file": self.file, "format": self.format}
        if grammar := self.grammar:
            facts |= {
                "constraints": len(grammar.constraints),
                "tableaux": len(grammar.tableaux),
                "candidates": len(grammar.candidates),
                "overt_forms": _overt_forms(grammar),
                "framework": grammar.framework,
                "leak": grammar.leak,
                "values": {c.name: c.ranking for c in grammar.constraints},
                "fixed_rankings": [[grammar.names[k] for k in p] for p in grammar.fixed_rankings],
                "pruned": grammar.pruned,
            }
            facts |= {"serial": grammar.is_serial, "levels": list(grammar.levels)}
        if self.chart:
            facts["features"] = self.chart
        if self.data is not None:
            facts["data"] = [_facts(column) for column in self.data.columns]
        return facts | {"columns": [column._asdict() for column in self.columns]}

    def parts(self) -> Iterator[Part]:
        sets = () if self.data is None else self.data.columns
        titles = ["Data"] if len(sets) == 1 else [f"Column {n + 1}" for n in range(len(sets))]
        lines = [f"{self.file}: {self.format}", *(_summary(self.grammar) if self.grammar else ())]
        yield "\n".join([*lines, *map(_data_summary, titles, sets)])
        if self.columns:
            yield Table("columns", "", [Column("Column", "d"), "Title", "Role"], self.columns)
        if charted := list(self.chart.values()):
            values = [(name, *(own[name] for own in charted)) for name in charted[0]]
            yield Table("features", "", ["Feature", *self.chart], values)
        if self.grammar:
            rows = [(c.name, c.ranking, c.plasticity) for c in self.grammar.constraints]
            heads = [Column("Constraint"), Column("Value", "g"), Column("Plasticity", "g")]
            unset = bool(self.columns) and {row[1:] for row in rows} == {(100, 1)}
            yield Table("constraints", "", heads, rows, detail=unset)
        if len(sets) == 1 and sets[0].rows:
            first = 1 if all(row.input is None for row in sets[0].rows) else 0
            rows_of = sets[0].rows
            more = [k for k in OF_TRIALS if any(getattr(r, k) not in ("", None) for r in rows_of)]
            data = list(map(attrgetter(*["input", "output", "weight", *more][first:]), rows_of))
            heads = [Column("Input"), Column("Output"), Column("Frequency", ".10g")]
            heads += [Column(k.title(), "g") if k == "rating" else Column(k.title()) for k in more]
            yield Table("data", "", heads[first:], data)


def _overt_forms(grammar: Grammar) -> int:
    return sum(len(set(tableau.overt_forms)) for tableau in grammar.tableaux)


def _summary(grammar: Grammar) -> Iterator[str]:
    overt, candidates = _overt_forms(grammar), len(grammar.candidates)
    yield (
        f"{counted(len(grammar.names), 'constraint')}, "
        f"{counted(len(grammar.tableaux), 'tableau', 'tableaux')}, "
        + counted(candidates, "candidate")
        + (f" ({counted(overt, 'overt form')})" if overt < candidates else "")
    )
    if grammar.is_serial:
        kind = f"Levels: {', '.join(grammar.levels)}" if grammar.levels else "Harmonic Serialism"
        yield f"{kind}. These tableaux are only the first step of each derivation."
    if grammar.pruned:
        yield "GEN is infinite, and these are the candidates that no other bounds."
    yield f"Framework: {grammar.framework}" + (f", leak {grammar.leak:g}" if grammar.leak else "")
    if grammar.fixed_rankings:
        pairs = (" >> ".join(grammar.names[k] for k in pair) for pair in grammar.fixed_rankings)
        yield f"Fixed rankings: {', '.join(pairs)}"


def _facts(data: Data) -> dict[str, Any]:
    total = sum(row.weight for row in data.rows)
    return {
        "label": data.label or data.name,
        "rows": len(data),
        "inputs": len({row.input for row in data.rows} - {None}),
        "outputs": len({row.output for row in data.rows}),
        "total_frequency": total if math.isfinite(total) else None,
        "speakers": len({row.speaker for row in data.rows} - {""}),
        "groups": len({row.group for row in data.rows} - {""}),
        "ratings": sum(row.rating is not None for row in data.rows),
    }


def _data_summary(title: str, data: Data) -> str:
    facts = _facts(data)
    nouns = ["row", "input", "output", *(noun for noun in OF_TRIALS if facts[f"{noun}s"])]
    counts = ", ".join(counted(facts[f"{noun}s"], noun) for noun in nouns)
    label = f' ("{facts["label"]}")' if facts["label"] else ""
    return f"{title}{label}: {counts}, total frequency {sum(r.weight for r in data.rows):,.10g}"
