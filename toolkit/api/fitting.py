"""Fitting MaxEnt weights, and comparing models."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from otk.api.loading import DataLike, GrammarLike, Reading, Values, load_to_learn
from otk.errors import OtkError, nearest
from otk.files import AnyPath
from otk.formats.source import Source
from otk.formats.tables import priors as prior_files
from otk.learning.maxent.fitting import SETTINGS, MaxEnt
from otk.learning.maxent.likelihood import Prior
from otk.learning.maxent.result import Fit
from otk.learning.settings import Settings
from otk.model.grammar import Grammar, Tableau
from otk.model.language import match

if TYPE_CHECKING:
    import pandas

__all__ = ["Fit", "Prior", "fit", "read_priors"]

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
    reading = Reading.split(options)[0]
    whole = reading.grammar(grammar)
    loaded, attested, rest = load_to_learn(whole, data, **options)
    own = _priors(priors, convention, [whole], reading)
    model = MaxEnt.of(loaded, _settings(rest), own)
    return Fit.of(model, loaded, match(loaded, attested))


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


def _settings(given: Mapping[str, Any]) -> Settings:
    known = [*SETTINGS, *Values.declared(), *Reading.declared()]
    for name in given.keys() - known:
        raise OtkError(f'a fit has no setting "{name}"; the nearest are {nearest(name, known)}.')
    return Settings.of({"learner": "fit", **given})
