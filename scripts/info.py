"""otk info"""

from pathlib import Path
from typing import Annotated, Any

import typer

import otk
from otk.scripts.console import show, show_json, show_table
from otk.scripts.options import AsJson

_SHOWN = 10  # rows of data


def info(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A grammar or data, in any format.")],
    as_json: AsJson = False,
) -> None:
    """Say what a file holds: its format, constraints, tableaux and data."""
    from otk.formats import recognise

    reading = recognise(file)
    content = reading.content
    grammar, data = (content, content.data) if isinstance(content, otk.Grammar) else (None, content)
    facts: dict[str, Any] = {"file": str(file), "format": reading.format}
    if grammar is not None:
        facts |= _grammar_facts(grammar)
    if data is not None:
        facts["data"] = [_data_facts(column) for column in data.columns]
    if as_json:
        show_json(facts)
        return
    show(f"{file}: {reading.format}")
    if grammar is not None:
        _show_grammar(grammar, facts)
    for number, column in enumerate(data.columns if data is not None else (), 1):
        _show_data(column, facts["data"][number - 1], number if len(facts["data"]) > 1 else None)


def _grammar_facts(grammar: "otk.Grammar") -> dict[str, Any]:
    return {
        "constraints": len(grammar.constraints),
        "tableaux": len(grammar.tableaux),
        "candidates": len(grammar.candidates),
        "overt_forms": sum(len(set(tableau.overt_forms)) for tableau in grammar.tableaux),
        "framework": grammar.framework,
        "leak": grammar.leak,
        "values": {c.name: c.ranking for c in grammar.constraints},
        "fixed_rankings": [[grammar.names[c] for c in pair] for pair in grammar.fixed_rankings],
    }


def _data_facts(data: "otk.Data") -> dict[str, Any]:
    total = sum(row.weight for row in data.rows)
    return {
        "label": data.label or data.name,
        "rows": len(data),
        "inputs": len({row.input for row in data.rows} - {None}),
        "outputs": len({row.output for row in data.rows}),
        "total_frequency": total if abs(total) < float("inf") else None,
    }


def _count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def _show_grammar(grammar: "otk.Grammar", facts: dict[str, Any]) -> None:
    hidden = facts["overt_forms"] < facts["candidates"]
    show(
        f"{_count(facts['constraints'], 'constraint')}, "
        f"{_count(facts['tableaux'], 'tableau', 'tableaux')}, "
        f"{_count(facts['candidates'], 'candidate')}"
        + (f" ({_count(facts['overt_forms'], 'overt form')})" if hidden else "")
    )
    show(f"Framework: {grammar.framework}" + (f", leak {grammar.leak:g}" if grammar.leak else ""))
    if grammar.fixed_rankings:
        show("Fixed rankings: " + ", ".join(" >> ".join(p) for p in facts["fixed_rankings"]))
    show()
    rows = [(c.name, f"{c.ranking:g}", f"{c.plasticity:g}") for c in grammar.constraints]
    show_table(["Constraint", "Value", "Plasticity"], rows, "lrr")


def _show_data(data: "otk.Data", facts: dict[str, Any], number: int | None) -> None:
    title = "Data" if number is None else f"Column {number}"
    show(
        f"\n{title}"
        + (f' ("{facts["label"]}")' if facts["label"] else "")
        + f": {_count(len(data), 'row')}, {_count(facts['inputs'], 'input')}, "
        f"{_count(facts['outputs'], 'output')}, "
        f"total frequency {sum(row.weight for row in data.rows):,.10g}"
    )
    if data.rows and number is None:
        first = 0 if facts["inputs"] else 1
        rows = [(row.input or "", row.output, f"{row.weight:.10g}") for row in data.rows[:_SHOWN]]
        show()
        show_table(
            ["Input", "Output", "Frequency"][first:], [r[first:] for r in rows], "llr"[first:]
        )
        if len(data) > _SHOWN:
            show(f"... and {len(data) - _SHOWN:,} more")
