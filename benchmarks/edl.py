"""Set otk's EDL beside the Hidden Structure Suite's, on one core. See docs/benchmarks.md."""

import resource
import sys
import time
from pathlib import Path
from typing import Annotated

import numpy as np
import suite_edl
import typer
from learning import header, row

import otk
from otk.api.loading import load
from otk.model.optima import winners

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import paka

app = typer.Typer(help=__doc__, add_completion=False)
Jar = Annotated[Path, typer.Argument(help="The Suite, compiled.")]
Folder = Annotated[Path, typer.Argument(help="A folder of metrical languages.")]


def ours(grammar, data, **options):
    began = time.thread_time()
    otk.learn(grammar, data, seed=1, **options)
    return time.thread_time() - began


def per_iteration(jar, grammar, data, iterations, samples=50, online=False):
    """Return the Suite's seconds and ours, each less those of a run's first iteration.

    Both grow in step with the samples, so the Suite's are scaled up to 50 from fewer.
    """
    options = {"learner": "edl-online" if online else "edl", "test_every": suite_edl.NEVER}
    ours(grammar, data, iterations=1, **options)  # loads the compiled code
    found = [
        [
            suite_edl.learn(
                jar, grammar, data, iterations=n, samples=samples, online=online
            ).seconds,
            ours(grammar, data, iterations=n, **options),
        ]
        for n in (1, iterations + 1)
    ]
    return np.diff(found, axis=0)[0] / iterations * [50 / samples, 1]


def report(case, theirs, own):
    row(case, f"{1000 * theirs:,.0f}", f"{1000 * own:,.2f}", f"{theirs / own:,.0f}×")


def random_problem(constraints):
    """Return 60 tableaux of 20 sparsely marked candidates, and the outputs of a random ranking."""
    rng = np.random.default_rng(constraints)
    forms = [f"form{k}" for k in range(20)]
    tableaux = []
    for t in range(60):
        marks = np.unique(rng.poisson(4 / constraints, (200, constraints)), axis=0)
        tableaux.append(otk.Tableau(f"input{t}", forms, rng.permutation(marks)[:20]))
    grammar = otk.Grammar([f"C{k:04}" for k in range(constraints)], tableaux)
    target = grammar.with_values(rng.permutation(constraints))
    words = (
        (each.input, grammar.candidates[winners(target, t)[0]]) for t, each in enumerate(tableaux)
    )
    return grammar, otk.Data(words)


@app.command()
def speed(jar: Jar, folder: Folder):
    """Time an iteration on a metrical language, and all 24 paka languages to success."""
    header("Case", "Suite, ms", "otk, ms", "Ratio")
    problem = otk.grammars.metrical(), otk.read(sorted(folder.glob("*.txt"))[29])
    report("Batch iteration, metrical", *per_iteration(jar, *problem, 30))
    report("Online iteration, metrical", *per_iteration(jar, *problem, 150, online=True))

    grammar = otk.grammars.theory("paka").grammar()
    problems = [load(grammar, data, lexicon=paka.LEXICON) for data in paka.languages(grammar)]
    start = suite_edl.learn(jar, *problems[0], iterations=1, samples=1).seconds
    runs = [suite_edl.learn(jar, *each, iterations=1000, every=10) for each in problems]
    own = sum(ours(*each, phonotactic=0) for each in problems)
    report("All 24 paka languages", sum(run.seconds - start for run in runs), own)
    needed = [otk.learn(*each, phonotactic=0, seed=1).learned_after for each in problems]
    medians = np.median([run.iterations for run in runs]), np.median(needed)
    print("\nMedian iterations on paka: Suite {:.0f}, otk {:.0f}".format(*medians))


@app.command()
def sizes(jar: Jar):
    """Time a batch iteration with more and more constraints."""
    header("Case", "Suite, ms", "otk, ms", "Ratio")
    for n, iterations, samples in [(6, 100, 50), (12, 15, 50), (30, 3, 10), (80, 1, 1)]:
        report(f"{n} constraints", *per_iteration(jar, *random_problem(n), iterations, samples))
    print(f"\notk's peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")


@app.command()
def agreement(jar: Jar, folder: Folder, runs: int = 10):
    """Give the Suite's probabilities after three iterations as standard scores among otk's."""
    paths, grammar = sorted(folder.glob("*.txt")), otk.grammars.theory("paka").grammar()
    problems = {
        p.stem: (otk.grammars.metrical(), otk.read(p)) for p in (paths[0], paths[51], paths[-1])
    }
    problems["paka"] = load(grammar, paka.languages(grammar)[9], lexicon=paka.LEXICON)
    header("Language", "Scores", "Their root mean square", "That of their means, times √runs")
    for name, problem in problems.items():
        scores = suite_edl.agreement(jar, *problem, iterations=3, runs=runs)
        spreads = (np.sqrt((each**2).mean()) for each in (scores, scores.mean(axis=0) * runs**0.5))
        row(name, f"{scores.size}", *(f"{spread:.2f}" for spread in spreads))


if __name__ == "__main__":
    app()
