"""Time solve and typology, and have Praat confirm solved grammars.

    python benchmarks/analysis.py metrical | wide | restrictive | typology | bounding
    python benchmarks/analysis.py praat GRAMMAR DIR [--framework hg]

"Decide" is `otk.solve` and its grammar. "Explain" is all else that the command prints:
arguments and sufficient sets of constraints, or the conflict.
"""

import statistics
import tempfile
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
import typer

import otk
from otk.model.bounding import unbounded
from otk.model.grammar import ARROW, overt_form
from otk.model.optima import optima

app = typer.Typer(add_completion=False)
T = TypeVar("T")
HEADER = """\
| Data | Framework | Solvable | Decide, median (s) | Decide, worst (s) | Explain, median (s) |
|---|---|--:|--:|--:|--:|"""


def timed(job: Callable[[], T]) -> tuple[T, float]:
    start = time.perf_counter()
    return job(), time.perf_counter() - start


def report(
    title: str, framework: str, problems: Iterable[tuple[otk.Grammar, otk.Data]], **options: str
) -> None:
    solvable, decide, explain = 0, [], []
    for grammar, data in problems:
        solution, search = timed(partial(otk.solve, grammar, data, framework=framework, **options))
        decide.append(search + timed(partial(getattr, solution, "grammar"))[1])
        explain.append(timed(solution.to_dict)[1])
        solvable += solution.solvable
    print(
        f"| {title} | {framework} | {solvable} of {len(decide)} | {statistics.median(decide):.3f} "
        f"| {max(decide):.3f} | {statistics.median(explain):.2f} |",
        flush=True,
    )


def spoken(grammar: otk.Grammar, framework: str, seed: int, strays: int = 0) -> otk.Data:
    """Return a random grammar's overt forms, but for some `strays` that come from another."""
    rng = np.random.default_rng(seed)
    usual, other = rng.exponential(size=(2, len(grammar.names)))
    stray = rng.permutation(len(grammar.tableaux)) < strays
    return otk.Data(
        (t.input, t.overt_forms[optima(t.marks, values, otk.Framework.named(framework))[0]])
        for t, values in zip(grammar.tableaux, np.where(stray[:, None], other, usual), strict=True)
    )


def random_system(seed: int, tableaux: int, parses: int, share: float) -> otk.Grammar:
    """Return 80 constraints, a `share` of them active in each tableau of up to 20 candidates."""
    rng, made = np.random.default_rng(seed), []
    for t in range(tableaux):
        marks = rng.choice(3, (20, 80), p=[0.6, 0.2, 0.2]) * (rng.random(80) < share)
        marks = rng.permutation(np.unique(marks, axis=0))
        names = [f"form{c // parses}{ARROW}{c}" for c in range(len(marks))]
        made.append(otk.Tableau(f"input{t}", names, marks))
    return otk.Grammar([f"C{c}" for c in range(80)], made)


@app.command()
def metrical(languages: int = 10) -> None:
    """Solve languages of the metrical system, from random grammars."""
    grammar = otk.grammars.metrical()
    print(HEADER)
    for title, source, strays, framework in [
        ("Random rankings", "ot", 0, "ot"),
        ("The same, 10 words from another", "ot", 10, "ot"),
        ("Random weights", "hg", 0, "hg"),
        ("The same, 10 words from another", "hg", 10, "hg"),
    ]:
        data = [spoken(grammar, source, seed, strays) for seed in range(languages)]
        report(title, framework, ((grammar, each) for each in data))


@app.command()
def wide(framework: str = "ot", tableaux: int = 300, parses: int = 1, seeds: int = 2) -> None:
    """Solve random systems of 80 constraints."""
    print(HEADER)
    for title, share, strays in [("Dense", 1, 0), ("Sparse", 0.15, 0), ("Dense, spoilt", 1, 5)]:
        systems = [random_system(seed, tableaux, parses, share) for seed in range(seeds)]
        report(title, framework, ((g, spoken(g, framework, 0, strays)) for g in systems))


@app.command()
def restrictive(seeds: int = 2) -> None:
    """Rank 80 constraints, half of them faithfulness, for 300 tableaux by BCD and LFCD."""
    print(HEADER)
    faithfulness = ",".join(f"C{c}" for c in range(40))
    for title, share in [("Dense", 1), ("Sparse", 0.15)]:
        systems = [random_system(seed, 300, 1, share) for seed in range(seeds)]
        for method in ("bcd", "lfcd"):
            problems = ((g, spoken(g, "ot", 0)) for g in systems)
            report(f"{title}, {method}", "ot", problems, method=method, faithfulness=faithfulness)


@app.command()
def typology() -> None:
    """List typologies, with a grammar for each language; then their R-volumes and t-orders."""
    print("| System | Languages | Overt | Listing (s) | R-volumes (s) | T-order (s) |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, grammar, framework in [
        ("Metrical, FtNonfinal", otk.grammars.metrical(), "ot"),
        ("Metrical, Trochaic", otk.grammars.metrical(trochaic=True), "ot"),
        ("Gordon", otk.grammars.theory("gordon").grammar(), "ot"),
        ("CV theory, HG", otk.grammars.theory("cv").grammar(), "hg"),
    ]:
        start = time.perf_counter()
        found = otk.typology(grammar, framework=framework)
        counts = f"{len(found.values):,} | {len(found.overt_languages):,}"
        seconds = [time.perf_counter() - start]
        seconds += [timed(partial(getattr, found, more))[1] for more in ("volumes", "t_order")]
        print(f"| {name} | {counts} | {' | '.join(f'{each:.2f}' for each in seconds)} |")


@app.command()
def bounding() -> None:
    """Find the simply bounded candidates of wide tables, as every learner does at its start."""
    rng = np.random.default_rng(0)
    print("| Constraints | Tableaux | Candidates in each | Seconds |\n|--:|--:|--:|--:|")
    for constraints in (500, 5000):
        for tableaux in (1, 10, 250):
            marks = rng.choice([0.0, 0.0, 1.0, 2.0], (tableaux, 1000 // tableaux, constraints))
            seconds = sum(timed(partial(unbounded, tableau))[1] for tableau in marks)
            print(f"| {constraints:,} | {tableaux} | {1000 // tableaux:,} | {seconds:.3f} |")


@app.command()
def praat(grammar: Path, folder: Path, framework: str = "ot") -> None:
    """Solve each language in a folder, save the grammar, and ask Praat for its winners."""
    import parselmouth

    loaded, solved, confirmed = otk.read(grammar, otk.Grammar), 0, 0
    with tempfile.TemporaryDirectory() as scratch:
        for file in sorted(folder.iterdir()):
            data = otk.read(file, otk.Data)
            if found := otk.solve(loaded, data, framework=framework).grammar:
                otk.write(replace(found, data=None), path := Path(scratch, "solved.txt"))
                theirs = parselmouth.read(str(path))
                forms = {
                    tableau.overt_forms[parselmouth.praat.call(theirs, "Get winner", t) - 1]
                    for t, tableau in enumerate(loaded.tableaux, 1)
                }
                solved += 1
                confirmed += {overt_form(datum.output) for datum in data} <= forms
            else:
                print(f"{file.stem} has no grammar")
    print(f"{solved} solved; Praat confirms {confirmed}")


if __name__ == "__main__":
    app()
