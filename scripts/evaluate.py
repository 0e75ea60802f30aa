"""`otk evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import otk
from otk.files import check_writable
from otk.scripts.console import progress, show, show_json, show_table
from otk.scripts.options import (
    AsJson,
    DataFile,
    FrameworkName,
    GrammarFile,
    Noise,
    Seed,
    Values,
    joined,
    load,
)
from otk.scripts.tables import show_frequencies

if TYPE_CHECKING:
    from otk.learning.prediction import Evaluation

_SHOWN = 0.0005  # rarer outputs are left to --json and --output


def evaluate(
    grammar: GrammarFile,
    data: DataFile = None,
    framework: FrameworkName = None,
    initial: Values = None,
    noise: Noise = None,
    trials: Annotated[int, typer.Option(help="Noisy evaluations per input.")] = 100_000,
    seed: Seed = None,
    output: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Save the outputs' counts as a Praat PairDistribution."),
    ] = None,
    distributions: Annotated[
        bool, typer.Option("--distributions", help="Save a Praat Distributions instead.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Show a grammar's winners, parses and output frequencies."""
    if output:
        check_writable(output, grammar, data)
    with progress("Evaluating") as report:
        result = otk.evaluate(
            *load(grammar, data),
            framework=framework,
            initial=joined(initial),
            noise=noise,
            trials=trials,
            seed=seed,
            progress=report,
        )
    if output:
        otk.write(result.distribution(pairs=not distributions), output)
    if as_json:
        show_json(result.to_dict())
    else:
        _show(result)


def _show(result: "Evaluation") -> None:
    show_table(
        ["Input", "Output", "Winner", "Probability"],
        [
            (o.input, o.candidate, "yes" * o.optimal, f"{o.probability:.3f}")
            for o in result.outputs
            if o.optimal or o.probability >= _SHOWN
        ],
        "lllr",
    )
    if result.language and any(word.partial for word in result.language.words):
        show()
        show_table(
            ["Word", "Interpretive parse", "Produced"],
            [
                (i.word, " or ".join(i.parses), "yes" if i.correct else "no")
                for i in result.interpretations
            ],
        )
    if result.language:
        show()
        show_frequencies(result.frequencies)
        show(f"\nFraction correct: {result.fraction_correct:.4f}")
    method = f"noise {result.noise:g}, {result.trials:,} trials per input, seed {result.seed}"
    show(f"\nProbabilities in {result.grammar.framework}: {method if result.noise else 'exact'}.")
