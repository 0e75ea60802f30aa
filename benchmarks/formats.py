"""Time reading and writing in every format, with Praat's own reading beside ours.

    python benchmarks/formats.py [--scales 1,10] [--formats csv,xlsx] [--repeats 3]

The grammar is the metrical one (15,344 candidates), repeated under new inputs, with one attested
candidate in each tableau. Each time is the best of the repeats.
"""

import tempfile
import timeit
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import parselmouth
import typer

import otk
from otk.formats.registry import WRITABLE
from otk.model.optima import winners

WITH_TABLEAUX = [name for name in WRITABLE if name not in ("list", "long", "otsoft-apriori")]
BY_OVERT_FORM = ("hgr", "prickett", "softstress")


def content(scale: int, to: str) -> otk.Grammar:
    """Return the grammar at this scale, with such data as the format keeps in the same file."""
    metrical = otk.grammars.metrical()
    tableaux, rows = [], []
    for t, tableau in enumerate(metrical.tableaux):
        forms = tableau.overt_forms if to in BY_OVERT_FORM else tableau.candidates
        winner = forms[winners(metrical, t)[0] - metrical.starts[t]]
        for copy in range(scale):
            input = f"{tableau.input}{copy or ''}"
            tableaux.append(otk.Tableau(input, tableau.candidates, tableau.marks))
            rows.append((input, winner))
    return replace(
        metrical, tableaux=tableaux, data=None if WRITABLE[to].data_apart else otk.Data(rows)
    )


def main(scales: str = "1,10", formats: str = ",".join(WITH_TABLEAUX), repeats: int = 3) -> None:
    def best(job: Callable[[], object]) -> float:
        return min(timeit.repeat(job, setup="import gc; gc.enable()", number=1, repeat=repeats))

    print("| Format | Candidates | MB | Write (s) | Read (s) | Praat reads (s) |")
    print("|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "grammar")
        for scale in map(int, scales.split(",")):
            for to in formats.split(","):
                # A fresh grammar each time, so that nothing computed for it is reused.
                fresh = [content(scale, to) for _ in range(repeats)]
                write = best(lambda: otk.write(fresh.pop(), path, to))  # noqa: B023
                read = best(partial(otk.read, path))
                marks = otk.read(path).marks
                assert (marks == content(scale, to).marks).all(), to
                praat = ""
                if to.startswith("praat"):
                    praat = f"{best(partial(parselmouth.read, str(path))):.3f}"
                print(
                    f"| {to} | {len(marks):,} | {path.stat().st_size / 1e6:.1f} | {write:.3f} "
                    f"| {read:.3f} | {praat} |",
                    flush=True,
                )


if __name__ == "__main__":
    typer.run(main)
