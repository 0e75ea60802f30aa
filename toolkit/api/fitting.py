"""Fitting MaxEnt weights, and comparing models."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, Unpack

from otk.api.keywords import keywords
from otk.api.loading import DataLike, GrammarLike, LoadingKeywords, Reading, ReadingKeywords, Values
from otk.errors import OtkError, nearest
from otk.files import AnyPath
from otk.formats.source import Source
from otk.formats.tables import priors as prior_files
from otk.model.data import Data
from otk.model.framework import Framework
from otk.model.grammar import Grammar, Tableau
from otk.model.language import match
from otk.results import Progress
from otk.statistics.comparison.accounts import Account
from otk.statistics.comparison.models import ModelComparison
from otk.statistics.comparison.options import Comparing
from otk.statistics.maxent import criteria
from otk.statistics.maxent.fit import Fit
from otk.statistics.maxent.likelihood import Prior
from otk.statistics.maxent.model import MaxEnt
from otk.statistics.maxent.options import Fitting

if TYPE_CHECKING:
    import pandas

PriorsLike: TypeAlias = "Mapping[str, tuple[float, float]] | AnyPath | pandas.DataFrame | None"


class _ModelKeywords(LoadingKeywords, total=False):
    mu: float
    negative: bool
    starts: int | None
    fixed_rankings: bool
    gap: float | None


class FitKeywords(_ModelKeywords, total=False):
    sigma: float | None


class CompareKeywords(_ModelKeywords, total=False):
    drop_each: bool
    sigma: float | str | Sequence[float | str | None] | None
    framework: str | Sequence[str] | None
    folds: int | None
    by: str | None
    seed: int


@keywords(Values, Fitting, Reading)
def fit(
    grammar: GrammarLike,
    data: DataLike = None,
    *,
    priors: PriorsLike = None,
    convention: str | None = None,
    **options: Unpack[FitKeywords],
) -> Fit:
    """Find the MaxEnt weights under which the data are likeliest (Goldwater & Johnson 2003).

    They maximise the log-likelihood, less Σ (w − mu)² / 2 sigma² if there is a prior.
    `priors` gives single constraints their own (mu, sigma): by name, or in a file or data frame as
    for `read_priors`.
    """
    reading = Reading.among(options)
    whole = reading.grammar(grammar)
    loaded, attested = reading.join(whole, data)
    reading.check_met()
    own = _priors(priors, convention, [whole], reading)
    model = MaxEnt.of(loaded, _settings(options, loaded, reading), own)
    return Fit.of(model, loaded, match(loaded, attested), attested)


@keywords(Comparing, Values, Fitting, Reading)
def compare(
    *models: Any,
    data: DataLike = None,
    priors: PriorsLike = None,
    convention: str | None = None,
    progress: Progress | None = None,
    **options: Unpack[CompareKeywords],
) -> ModelComparison:
    """Fit several models to the same data, and set them side by side.

    A model is a grammar, as a file, a data frame or an object, or else a `Fit`, which brings its
    own data and settings. Give them one by one, in a list, or in a dictionary that names them.
    """
    from otk.statistics.comparison import comparing

    chosen, reading = Comparing.among(options), Reading.among(options)
    rest = {name: value for name, value in options.items() if name not in Comparing.declared()}
    if Framework.MAXENT not in (chosen.framework or [Framework.MAXENT]):
        given = rest | {"sigma": chosen.sigma, "priors": priors}
        for name in ("sigma", "mu", "priors", "starts", *Values.declared()):
            if given.get(name) is not None:
                raise OtkError(f"--{name} applies only to MaxEnt; add maxent to --framework.")
    unchanged = not rest and data is None and priors is None
    named, theories, data = _named(models, data, reading)
    reading.check_met()
    fresh = [model for model in named.values() if isinstance(model, Grammar)]
    if len(fresh) < len(named) and not unchanged:
        raise OtkError("a Fit brings its own data and settings; to change them, give its grammar.")
    own = _priors(priors, convention, fresh, reading)

    def analysis(name: str, model: Any, reading: Reading = reading) -> Account:
        if isinstance(fit := model, Fit):
            settings = fit.model.settings, fit.model.own
            return Account(name, fit.grammar, fit.language, fit.tokens, *settings)
        grammar, attested = reading.join(reading.grammar(model), data)
        language, again = match(grammar, attested), partial(without, name)
        facts = criteria.tokens(language, attested), _settings(rest, grammar, reading), own
        return Account(name, grammar, language, *facts, again if name in theories else None)

    def without(name: str, gone: str) -> Account:
        return analysis(name, theories[name], replace(reading, without=(*reading.without, gone)))

    return comparing.compare([analysis(*each) for each in named.items()], chosen, progress)


@keywords(Reading)
def read_priors(
    path: "AnyPath | pandas.DataFrame",
    grammar: GrammarLike,
    convention: str | None = None,
    **options: Unpack[ReadingKeywords],
) -> dict[str, Prior]:
    """Read rows of a constraint of `grammar`, its mu and its sigma.

    Under the header Constraint, Mu, Sigma the third column is σ. Otherwise two programs' files
    look alike, so `convention` must say whose it is: "maxent-ot" or "maxent-tool".
    """
    reading = Reading.among(options)
    return prior_files.read(Source.open(path, reading), reading.grammar(grammar), convention)


def _named(
    models: Sequence[Any], data: DataLike, reading: Reading
) -> tuple[dict[str, Grammar | Fit], dict[str, Any], DataLike]:
    """Open and name the models, and keep any theories. One may be the others' data."""
    from otk.theory.theory import Theory  # late, as it is slow to import

    given = (
        models[0] if len(models) == 1 and isinstance(models[0], Mapping | list | tuple) else models
    )
    opened = [
        (name, model if isinstance(model, Fit) else reading.open(model), model)
        for name, model in (
            given.items() if isinstance(given, Mapping) else [(None, m) for m in given]
        )
    ]
    lists = [content for _, content, _ in opened if isinstance(content, Data)]
    if len(lists) + (data is not None) > 1:
        raise OtkError("likelihoods of different data cannot be compared; give one data file.")
    kept = [(name, model, origin) for name, model, origin in opened if not isinstance(model, Data)]
    if not kept:
        raise OtkError("there is no grammar to fit; name at least one.")
    paths = [
        Path((model.grammar if isinstance(model, Fit) else model).source) for _, model, _ in kept
    ]
    numbers = [f"model {n}" for n in range(1, len(kept) + 1)]
    choices = [path.name for path in paths], list(map(str, paths)), numbers
    if isinstance(given, Mapping):
        names = [str(name) for name, _, _ in kept]
    else:
        names = next(c for c in choices if len({*c} - {"", ".", "data frame"}) == len(kept))
    beside = next((model for _, model, _ in kept if isinstance(model, Grammar)), None)
    data = lists[0] if lists else data if data is None else reading.open(data, beside)
    theories = {
        name: origin
        for name, (_, _, origin), path in zip(names, kept, paths, strict=True)
        if isinstance(origin, Theory) or (isinstance(origin, str | Path) and path.suffix == ".toml")
    }
    return {name: model for name, (_, model, _) in zip(names, kept, strict=True)}, theories, data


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
    if given.get("gap") and not grammar.fixed_rankings:
        raise OtkError("--gap keeps fixed rankings apart, and there are none; add --fixed.")
    return Fitting.among({**given, "initial": Values.among(given).rules(grammar, reading)})
