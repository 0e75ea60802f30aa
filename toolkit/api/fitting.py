"""Fitting MaxEnt weights, and comparing models."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from otk.api.loading import DataLike, GrammarLike, Reading, Values
from otk.errors import OtkError, nearest
from otk.files import AnyPath
from otk.formats.source import Source
from otk.formats.tables import priors as prior_files
from otk.model.data import Data
from otk.model.framework import Framework
from otk.model.grammar import Grammar, Tableau
from otk.model.language import match
from otk.results import Progress
from otk.statistics.comparison.models import Model, ModelComparison
from otk.statistics.comparison.options import Comparing
from otk.statistics.maxent.fit import Fit
from otk.statistics.maxent.fitting import SETTINGS, MaxEnt
from otk.statistics.maxent.likelihood import Prior
from otk.statistics.maxent.options import Fitting

if TYPE_CHECKING:
    import pandas

__all__ = ["Fit", "Model", "ModelComparison", "Prior", "compare", "fit", "read_priors"]

PriorsLike: TypeAlias = "Mapping[str, tuple[float, float]] | AnyPath | pandas.DataFrame | None"


def fit(
    grammar: GrammarLike,
    data: DataLike = None,
    *,
    priors: PriorsLike = None,
    convention: str | None = None,
    **options: Any,
) -> Fit:
    """Find the MaxEnt weights under which the data are likeliest (Goldwater & Johnson 2003).

    They maximise the log-likelihood, less Σ (w − mu)² / 2 sigma² if there is a prior. The
    `options` are those of `otk fit`: `sigma`, `mu`, `negative`, `starts`, `fixed_rankings`, `gap`,
    `initial`, and those for reading. `priors` gives single constraints their own (mu, sigma): by
    name, or in a file or data frame as for `read_priors`.
    """
    reading, options = Reading.split(options)
    whole = reading.grammar(grammar)
    loaded, attested = reading.join(whole, data)
    reading.check_met()
    own = _priors(priors, convention, [whole], reading)
    model = MaxEnt.of(loaded, _settings(options, loaded, reading), own)
    return Fit.of(model, loaded, match(loaded, attested))


def compare(
    *models: Any,
    data: DataLike = None,
    priors: PriorsLike = None,
    convention: str | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> ModelComparison:
    """Fit several models to the same data, and set them side by side.

    A model is a grammar, as a file, a data frame or an object, or else a `Fit`, which brings its
    own data and settings. Give them one by one, in a list, or in a dictionary that names them.
    The `options` are those of `otk compare`: `drop_each`, `sigma` and `framework` (one value or a
    list), `folds`, `by` and `seed`, and the others of `fit`.
    """
    from otk.statistics.comparison import comparing
    from otk.statistics.comparison.nesting import Analysis

    chosen, options = Comparing.split(options)
    if Framework.MAXENT not in (chosen.framework or [Framework.MAXENT]):
        given = options | {"sigma": chosen.sigma, "priors": priors}
        for name in ("sigma", "mu", "priors", "starts", *Values.declared()):
            if given.get(name) is not None:
                raise OtkError(f"--{name} applies only to MaxEnt; add maxent to --framework.")
    unchanged = not options and data is None and priors is None
    reading, options = Reading.split(options)
    named, data = _named(models, data, reading)
    reading.check_met()
    fresh = [model for model in named.values() if isinstance(model, Grammar)]
    if len(fresh) < len(named) and not unchanged:
        raise OtkError("a Fit brings its own data and settings; to change them, give its grammar.")
    own, sources = _priors(priors, convention, fresh, reading), []
    for name, model in named.items():
        if isinstance(model, Fit):
            analysis = Analysis(name, model.grammar, model.language)
            sources.append(comparing.Source(analysis, model.model.settings, model.model.own))
            continue
        grammar, attested = reading.join(reading.grammar(model), data)
        analysis = Analysis(name, grammar, match(grammar, attested))
        sources.append(comparing.Source(analysis, _settings(options, grammar, reading), own))
    return comparing.compare(sources, chosen, progress)


def read_priors(
    path: "AnyPath | pandas.DataFrame",
    grammar: GrammarLike,
    convention: str | None = None,
    **options: Any,
) -> dict[str, Prior]:
    """Read rows of a constraint of `grammar`, its mu and its sigma.

    Under the header Constraint, Mu, Sigma the third column is σ. Otherwise two programs' files
    look alike, so `convention` must say whose it is: "maxent-ot" or "maxent-tool".
    """
    reading = Reading.of(options)
    return prior_files.read(Source.open(path, reading), reading.grammar(grammar), convention)


def _named(
    models: Sequence[Any], data: DataLike, reading: Reading
) -> tuple[dict[str, Grammar | Fit], DataLike]:
    """Open the models and name them. One of them may turn out to be the data of the others."""
    given = (
        models[0] if len(models) == 1 and isinstance(models[0], Mapping | list | tuple) else models
    )
    opened = [
        (name, model if isinstance(model, Fit) else reading.open(model))
        for name, model in (
            given.items() if isinstance(given, Mapping) else [(None, m) for m in given]
        )
    ]
    lists = [content for _, content in opened if isinstance(content, Data)]
    if len(lists) + (data is not None) > 1:
        raise OtkError("likelihoods of different data cannot be compared; give one data file.")
    kept = [(name, model) for name, model in opened if not isinstance(model, Data)]
    if not kept:
        raise OtkError("there is no grammar to fit; name at least one.")
    paths = [Path((model.grammar if isinstance(model, Fit) else model).source) for _, model in kept]
    numbers = [f"model {n}" for n in range(1, len(kept) + 1)]
    choices = [path.name for path in paths], list(map(str, paths)), numbers
    if isinstance(given, Mapping):
        names = [str(name) for name, _ in kept]
    else:
        names = next(c for c in choices if len({*c} - {"", ".", "data frame"}) == len(kept))
    data = lists[0] if lists else data if data is None else reading.open(data)
    return {name: model for name, (_, model) in zip(names, kept, strict=True)}, data


def _priors(
    given: PriorsLike, convention: str | None, grammars: Sequence[Grammar], reading: Reading
) -> Mapping[str, Any]:
    """Return priors by name, each for a constraint that is in some of the grammars."""
    constraints = {c.name: c for grammar in grammars for c in grammar.constraints}
    if given is not None and not isinstance(given, Mapping):
        every = Grammar(constraints.values(), [Tableau("", [""], [[0] * len(constraints)])])
        return read_priors(given, every, convention, encoding=reading.encoding)
    if convention:
        raise OtkError("--convention describes a priors file; name one with --priors.")
    for name in (given or {}).keys() - constraints.keys():
        similar = nearest(str(name), constraints)
        raise OtkError(f'the prior for "{name}" matches no constraint; the nearest are {similar}.')
    return given or {}


def _settings(given: Mapping[str, Any], grammar: Grammar, reading: Reading) -> Fitting:
    known = [*SETTINGS, *Values.declared(), *Reading.declared()]
    for name in given.keys() - known:
        raise OtkError(f'a fit has no setting "{name}"; the nearest are {nearest(name, known)}.')
    if given.get("gap") and not grammar.fixed_rankings:
        raise OtkError("--gap keeps fixed rankings apart, and there are none; add --fixed.")
    values, rest = Values.split(given)
    return Fitting.of(rest | {"initial": values.rules(grammar, reading)})
