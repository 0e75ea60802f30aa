"""The tables that several commands print."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from otk.scripts.console import show_table

if TYPE_CHECKING:
    from otk.model.frequencies import Frequency


def show_values(values: Mapping[str, float]) -> None:
    show_table(["Constraint", "Value"], [(name, f"{v:.3f}") for name, v in values.items()], "lr")


def show_frequencies(rows: "Iterable[Frequency]") -> None:
    show_table(
        ["Input", "Output", "Count", "Observed", "Predicted"],
        [
            (
                row.input,
                row.output,
                f"{row.count:.10g}",
                f"{row.observed:.3f}",
                f"{row.predicted:.3f}",
            )
            for row in rows
        ],
        "llrrr",
    )
