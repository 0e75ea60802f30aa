"""`otk fit`: batch MaxEnt."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import otk
from otk.errors import OtkError
from otk.files import check_writable
from otk.scripts.console import show, show_json
from otk.scripts.options import (
    SETTING_HELP,
    AsJson,
    DataFile,
    GrammarFile,
    check_savable,
    joined,
    load,
    save,
)
from otk.scripts.tables import show_frequencies, show_values

if TYPE_CHECKING:
    from otk.learning.maxent.fitting import Fit


def fit(
    grammar: GrammarFile,
    data: DataFile = None,
    sigma: Annotated[
        float | None,
        typer.Option(help="Give each weight w the penalty (w-mu)^2 / 2 sigma^2. By default none."),
    ] = None,
    mu: Annotated[float, typer.Option(help="The mean of that prior.")] = 0.0,
    priors: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Priors per constraint: rows of name, mu and sigma."),
    ] = None,
    convention: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Whose priors file it is, if it has no header: maxent-ot or maxent-tool.",
        ),
    ] = None,
    initial: Annotated[
        list[str] | None,
        typer.Option(help="Starting weights: 10 for all, or as in '5; Max*=0'. By default 1."),
    ] = None,
    negative: Annotated[bool, typer.Option("--negative", help="Allow weights below 0.")] = False,
    fixed_rankings: Annotated[bool, typer.Option(help=SETTING_HELP["fixed_rankings"])] = True,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the fitted grammar.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Fit MaxEnt weights to all the data at once."""
    if convention and not priors:
        raise OtkError("--convention describes a priors file; name one with --priors.")
    if output:
        check_writable(output, grammar, data, priors)
    loaded, attested = load(grammar, data)
    check_savable(loaded, output)
    result = otk.fit(
        loaded,
        attested,
        sigma=sigma,
        mu=mu,
        priors=otk.read_priors(priors, loaded, convention) if priors else None,
        initial=joined(initial),
        negative=negative,
        fixed_rankings=fixed_rankings,
    )
    save(result.grammar, output)
    if as_json:
        show_json(result.to_dict())
    else:
        _show(result)


def _show(result: "Fit") -> None:
    show_values(result.values)
    show()
    show_frequencies(result.frequencies)
    show()
    show(f"Log-likelihood {result.log_likelihood:z.6f}, AIC {result.aic:.3f}, BIC {result.bic:.3f}")
    show(f"({len(result.priors)} weights, {result.tokens:.10g} tokens)")
    if result.success is not None:
        words = len(result.language.words)
        right = words - len(result.wrong_words)
        show(f"The attested form is the likeliest for {right} of {words} words.")
    if result.undetermined:
        show(f"Other weights for {', '.join(result.undetermined)} would fit just as well.")
    if any(prior.sigma < float("inf") for prior in result.priors):
        show(f"The priors cost {result.penalty:.6f}.")
    elif result.probabilities.min() < 1e-6:
        show(
            "With no prior, weights that rule a candidate out may have no finite best value; "
            "they are where the search stopped. --sigma bounds them."
        )
    if not result.converged:
        show("The search did not converge; try other --initial weights, or --sigma.")
