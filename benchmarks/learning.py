"""Time otk's learner beside Praat's, on one core. docs/benchmarks.md describes the cases."""

import os
import subprocess
import sys
import tempfile
import time
import timeit
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np
import praat_learner
import typer

import otk
from otk.learning.updates import Update
from otk.model.language import match
from otk.model.optima import probabilities, winners

MILLION = 1_000_000
app = typer.Typer(help=__doc__, add_completion=False)
Languages = Annotated[
    Path | None, typer.Argument(help="A folder of metrical languages. By default, random ones.")
]


def ours(grammar, languages, **options):
    """Return nanoseconds per datum over whole runs of a million, through the public function."""
    otk.learn(grammar, languages[0], **{**options, "iterations": 1})  # load the compiled loop
    began = time.thread_time()
    for seed, data in enumerate(languages):
        otk.learn(grammar, data, seed=seed, iterations=MILLION, **options)
    return (time.thread_time() - began) / len(languages) / MILLION * 1e9


def praats(grammar, languages, iterations, **options):
    """As `ours`, from shorter runs, less the time that Praat takes to set one up."""
    idle, busy = (
        np.mean([praat_learner.learn(grammar, d, iterations=n, **options)[0] for d in languages])
        for n in (1, iterations + 1)
    )
    return (busy - idle) / iterations * 1e9


def row(*cells):
    print(
        "|", " | ".join(f"{c:,.0f}" if isinstance(c, float) else c for c in cells), "|", flush=True
    )


def header(*titles):
    row(*titles)
    row(*["---"] * len(titles))


def metrical_languages(folder):
    if folder:
        return [otk.read(path) for path in sorted(folder.glob("*.txt"))]
    return [own_language(otk.grammars.metrical(), seed) for seed in range(124)]


def own_language(grammar, seed):
    target = grammar.with_values(np.random.default_rng(seed).permutation(len(grammar.names)))
    forms = [form for tableau in grammar.tableaux for form in tableau.overt_forms]
    return otk.Data((t.input, forms[winners(target, i)[0]]) for i, t in enumerate(grammar.tableaux))


def with_slips(grammar, data, share=0.01):
    """Spread a `share` of each word's data over all the other overt forms of its input."""
    rows = []
    for word in match(grammar, data).words:
        tableau = grammar.tableaux[word.tableaux[0]]
        slips = sorted(set(tableau.overt_forms) - {word.output})
        rows.append((tableau.input, word.output, word.weight * (1 - share)))
        rows += [(tableau.input, slip, word.weight * share / len(slips)) for slip in slips]
    return otk.Data(rows)


def random_grammar(constraints, tableaux, candidates, density):
    rng = np.random.default_rng(0)
    return otk.Grammar(
        [f"C{k}" for k in range(constraints)],
        [
            otk.Tableau(
                f"in{t}",
                [f"<{t}.{c}>" for c in range(candidates)],
                rng.poisson(density, (candidates, constraints)),
            )
            for t in range(tableaux)
        ],
    )


def varying_language(grammar):
    weights = np.random.default_rng(0).uniform(0, 2, len(grammar.names))
    return otk.Data(
        (tableau.input, candidate, round(100 * chance))
        for tableau in grammar.tableaux
        for candidate, chance in zip(
            tableau.candidates,
            probabilities(tableau.marks, weights, otk.Framework.MAXENT),
            strict=True,
        )
    )


def tenfold(grammar):
    tableaux = [
        otk.Tableau(f"{copy}{t.input}", [f"{copy}{c}" for c in t.candidates], t.marks)
        for copy in range(10)
        for t in grammar.tableaux
    ]
    return replace(grammar, tableaux=tableaux)


def otk_command(*words, **environment):
    """Return the seconds that a whole command takes."""
    began, program = time.perf_counter(), Path(sys.executable).with_name("otk")
    line = [program, *map(str, words)]
    subprocess.run(line, check=True, capture_output=True, env=os.environ | environment)
    return time.perf_counter() - began


@app.command()
def papers(grammar: Path, folder: Path, runs: int = 1):
    """Jarosz's six learners through the whole of `otk experiment`, against Praat's RIP."""
    model, languages = otk.read(grammar), metrical_languages(folder)
    header("Learner", "otk, ns per datum", "Praat's RIP", "Ratio")
    for framework in "ot", "hg":
        theirs = praats(model, languages[::4], 4000, framework=framework, initial=10)
        for parser in "rip", "rrip", "eip":
            settings = {"framework": framework, "parser": parser, "iterations": 1}
            otk.learn(
                model, languages[0], **settings
            ).to_dict()  # so that nothing is left to compile
            options = ["--framework", framework, "--parser", parser, "--initial", 10, "--seed", 1]
            with tempfile.TemporaryDirectory() as scratch:
                options += ["--runs", runs, "--jobs", 1, "--output", Path(scratch, "runs.csv")]
                seconds = otk_command("experiment", grammar, folder, *options)
            own = seconds / len(languages) / runs / MILLION * 1e9
            row(f"{parser}/{framework}".upper(), own, theirs, theirs / own)


@app.command()
def frameworks(folder: Languages = None, every: int = 1, only: list[str] | None = None):
    """Each framework with RIP and with the default parser, against Praat's RIP in it."""
    grammar, languages = otk.grammars.metrical(), metrical_languages(folder)[::every]
    header("Framework", "Praat's RIP, ns", "`rip`, ns", "Ratio", "`eip-rrip`, ns", "Ratio")
    for framework in only or otk.Framework:
        options = {"framework": framework, "initial": 10}
        theirs = praats(grammar, languages[:: max(8 // every, 1)], 4000, **options)
        rip, default = (ours(grammar, languages, parser=p, **options) for p in ("rip", "eip-rrip"))
        row(f"`{framework}`", theirs, rip, theirs / rip, default, theirs / default)


@app.command()
def noisy(folder: Languages = None, every: int = 31, runs: int = 10):
    """Runs of 10,000 data through `otk.experiment`, clean and with 1% of slips, against Praat."""
    grammar, clean = otk.grammars.metrical(), metrical_languages(folder)[every // 2 :: every]
    slipping = [with_slips(grammar, data) for data in clean]
    header("Framework", "Clean, ms per run", "With slips", "Praat's RIP, with slips", "Ratio")
    for framework in "ot", "hg":
        options, times = {"framework": framework, "initial": 10, "plasticity": 0.1}, []
        job = partial(otk.experiment, grammar, iterations=10_000, jobs=1, seed=1, **options)
        job(slipping[:1], runs=1)  # load the compiled loop
        for languages in clean, slipping:
            seconds = timeit.timeit(partial(job, languages, runs=runs), number=1)
            times.append(seconds / len(languages) / runs * 1e3)
        theirs = praats(grammar, slipping, 10_000, **options) * 10_000 / 1e6
        row(f"`{framework}`", *(f"{ms:.1f}" for ms in times), theirs, theirs / times[1])
    header("A million data with slips", "otk, ns per datum", "Praat's RIP", "Ratio")
    for framework in "ot", "hg":
        options = {"framework": framework, "initial": 10, "plasticity": 0.1}
        own, theirs = ours(grammar, slipping, **options), praats(grammar, slipping, 4000, **options)
        row(f"`{framework}`", own, theirs, theirs / own)


@otk.parser
def my_rip(parses, loser, values, noisy):
    order, best = np.argsort(-noisy), 0
    for other in range(1, len(parses)):
        for k in order:
            if parses[other, k] != parses[best, k]:
                if parses[other, k] < parses[best, k]:
                    best = other
                break
    return best


@app.command()
def own(folder: Languages = None, every: int = 1):
    """RIP/OT as a user would write it: the time to compile it, and its speed."""
    grammar, languages = otk.grammars.metrical(), metrical_languages(folder)[::every]
    otk.learn(grammar, languages[0], iterations=1)
    job = partial(otk.learn, grammar, languages[0], parser=my_rip, iterations=1)
    print(f"Compiling: {timeit.timeit(job, number=1):.1f} s")
    theirs = praats(grammar, languages[:: max(8 // every, 1)], 4000, initial=10)
    mine = ours(grammar, languages, parser=my_rip, initial=10)
    print(f"otk {mine:.0f} ns per datum, Praat {theirs:,.0f}, ratio {theirs / mine:.0f}")


@app.command()
def first(grammar: Path, data: Path):
    """The first `otk learn` on a machine, with nothing compiled, and the second."""
    for framework in "ot", "hg", "maxent":
        with tempfile.TemporaryDirectory() as cache:
            words = "learn", grammar, data, "--framework", framework, "--initial", 10
            cold, warm = (otk_command(*words, NUMBA_CACHE_DIR=cache) for _ in range(2))
        print(f"{framework}: {cold:.1f} s, then {warm:.1f} s")


@app.command()
def command(grammar: Path, data: Path):
    """The whole process of `otk learn --parser rrip`, against Praat's RIP on as many data."""
    own = np.median([otk_command("learn", grammar, data, "--parser", "rrip") for _ in range(5)])
    theirs = praat_learner.learn(otk.read(grammar), otk.read(data), iterations=MILLION)[0]
    print(f"otk {own:.2f} s, Praat {theirs:.1f} s, ratio {theirs / own:.0f}")


@app.command()
def shapes(table: Annotated[Path | None, typer.Argument(help="A further case.")] = None):
    """Grammars of other shapes, with the default parser, against Praat's GLA or RIP."""
    wide, varied = random_grammar(80, 300, 10, 0.1), random_grammar(11, 25, 4, 0.5)
    toy, large = random_grammar(4, 4, 3, 0.7), tenfold(otk.grammars.metrical())
    cases = {
        "4 constraints × 4 tableaux": (toy, [own_language(toy, s) for s in range(3)], MILLION),
        "80 constraints × 300 tableaux": (wide, [own_language(wide, s) for s in range(3)], 10**5),
        "free variation, 11 × 25": (varied, [varying_language(varied)], MILLION),
        "10 × the metrical grammar": (large, [own_language(large, s) for s in range(2)], 1000),
    }
    if table:
        cases[table.name] = otk.read(table), [otk.read(table, otk.Data)], MILLION
    header("Grammar", "Framework", "otk, ns per datum", "Praat", "Ratio")
    for name, (grammar, languages, iterations) in cases.items():
        for framework in "ot", "hg":
            options = {"framework": framework, "initial": 10}
            own = ours(grammar, languages, **options)
            theirs = praats(grammar, languages, iterations, **options)
            row(name, framework, own, theirs, theirs / own)


@app.command()
def rules(folder: Languages = None, every: int = 31, parser: str = "rip"):
    """Each framework with each rule, as ratios to Praat's RIP with its default rule."""
    grammar, languages = otk.grammars.metrical(), metrical_languages(folder)[every // 2 :: every]
    header("Update", *otk.Framework)
    theirs = {f: praats(grammar, languages, 4000, framework=f, initial=10) for f in otk.Framework}
    for update in Update.built_in:
        options = {"update": update, "parser": parser, "initial": 10}
        row(update, *(theirs[f] / ours(grammar, languages, framework=f, **options) for f in theirs))


@app.command()
def sections(
    grammar: Path,
    folder: Path,
    names: Annotated[list[str] | None, typer.Argument(help="By default, all of them.")] = None,
    quick: Annotated[bool, typer.Option(help="Fewer languages, except in `papers`.")] = False,
):
    """Several of the tables in turn: papers, noisy, frameworks, shapes and own."""
    jobs = {
        "papers": partial(papers, grammar, folder),
        "noisy": partial(noisy, folder, 31 if quick else 8),
        "frameworks": partial(frameworks, folder, 16 if quick else 1),
        "shapes": shapes,
        "own": partial(own, folder, 16 if quick else 2),
    }
    if unknown := set(names or ()) - set(jobs):
        raise typer.BadParameter(f"choose among {', '.join(jobs)}, not {', '.join(unknown)}")
    for name in names or jobs:
        print(f"\n{name}\n")
        jobs[name]()


if __name__ == "__main__":
    app()
