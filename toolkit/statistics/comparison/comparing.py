"""Fitting every model of a comparison, to all the data and to each fold's complement."""

import logging
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import chdtrc, fdtrc

from otk.errors import OtkError
from otk.model.framework import Framework
from otk.model.grammar import Floats, Grammar
from otk.model.language import types
from otk.model.values import A_PRIORI_GAP
from otk.prediction.chances import Chances, Exact
from otk.prediction.inputs import HiddenInputs
from otk.prediction.prediction import Prediction
from otk.results import Progress
from otk.statistics.comparison import folds, groups
from otk.statistics.comparison.accounts import Account
from otk.statistics.comparison.models import Model, ModelComparison
from otk.statistics.comparison.nesting import nested
from otk.statistics.comparison.noisy import NoisyModel
from otk.statistics.comparison.options import By, Comparing
from otk.statistics.maxent import freedom, speakers
from otk.statistics.maxent.likelihood import Objective
from otk.statistics.maxent.model import MaxEnt
from otk.statistics.maxent.observations import Observations
from otk.statistics.maxent.region import Region
from otk.statistics.maxent.search import NEWTON_LIMIT, Peak
from otk.statistics.maxent.uncertainty import free_moves, unpinned

FOLDS = 10  # if priors are compared or there are speakers, and no number is given
MAX_FITS = 100_000


@dataclass(frozen=True, eq=False)
class Entrant:
    """A model to fit: an account in some framework, perhaps without the constraint at `dropped`.

    It gives each group its own values if it is set against a model in which they are `shared`.
    """

    name: str
    whole: Account
    framework: Framework
    dropped: int | None
    seed: int
    shared: "Entrant | None" = None

    @cached_property
    def kept(self) -> list[int]:
        copies = len(groups.names(self.whole.language)) if self.shared else 1
        return [k for k in range(len(self.whole.grammar.names)) if k != self.dropped] * copies

    @cached_property
    def own(self) -> Account:
        whole = self.whole
        if self.shared:
            grammar, language = groups.apart(whole.grammar, whole.language)
            return replace(whole, grammar=grammar, language=language)
        if self.dropped is None:
            return whole
        if whole.grammar.pruned and whole.without:
            return whole.without(whole.grammar.names[self.dropped])
        return replace(whole, grammar=whole.grammar.keeping(self.kept))

    @property
    def grammar(self) -> Grammar:
        return self.own.grammar

    @cached_property
    def seen(self) -> Observations:
        return Observations.of(self.grammar, self.own.language)

    @cached_property
    def model(self) -> MaxEnt | NoisyModel:
        settings = self.whole.settings
        if self.framework == Framework.MAXENT:
            whole = MaxEnt.of(self.whole.grammar, settings, self.whole.priors)
            own, first = tuple(whole.priors[k] for k in self.kept), whole.first[self.kept]
            return replace(whole, priors=own, first=first, region=Region.of(self.grammar, settings))
        region = Region.of(self.grammar, settings, A_PRIORI_GAP)
        if self.framework in (Framework.HG, Framework.LINEAR_OT):
            self.grammar.require_every_candidate("a weight that may be 0 or less")
        if self.framework != Framework.HG:
            region = replace(region, floor=-math.inf)
        return NoisyModel(
            self.framework, region, self.grammar, self.own.language, self.seen, self.seed
        )

    @property
    def testable(self) -> bool:
        return isinstance(self.model, MaxEnt) and not self.model.has_prior

    @cached_property
    def peak(self) -> Peak:
        return self.model.fit(self.seen)

    @cached_property
    def held_at_zero(self) -> tuple[str, ...]:
        """The weights that would do better below the floor."""
        weights = self.peak.weights
        slopes = Objective(self.seen)(weights)[1] / self.seen.spans
        held = (weights == self.model.region.floor) & (slopes > 1e-6)
        return tuple(self.grammar.names[k] for k in np.flatnonzero(held).tolist())

    @cached_property
    def places(self) -> list[int]:
        """The place among what is `seen` of each cell of the data."""
        tokens, places = self.own.language.tokens, self.seen.places.tolist()
        return [places[tokens[token][0]] for token, _ in self.whole.cells.values()]

    def held_out(self, fold: Floats) -> tuple[float, bool]:
        """Fit afresh, since weights fitted to all the data know something of the fold."""
        test = np.bincount(self.places, fold)
        rest = self.seen.counts - test
        training = replace(self.seen, counts=np.where(rest > 1e-8 * test, rest, 0))
        model, (weights, _, converged) = self.model, self.model.fit(training)
        if isinstance(model, NoisyModel):
            logs = model.logs(model.chances(weights).mean(axis=0))
        else:
            logs = _limits(Objective(training, model.priors), model.region, weights, test > 0)
        return float(test[test > 0] @ logs[test > 0]), converged


def _limits(objective: Objective, region: Region, weights: Floats, tested: Any) -> Floats:
    """Return the words' log chances, with minus infinity where unbounded weights are heading."""
    seen, logs = objective.seen, objective.expectations(weights).logs
    faint = tested & (logs < math.log(1e-6))
    if faint.any() and not objective.precisions.all() and len(weights) <= NEWTON_LIMIT:
        rising, _, pinned = unpinned(objective, region, weights)
        scaled = weights * seen.spans
        drift = (scaled - pinned @ (pinned.T @ scaled)) / seen.spans
        further = objective.expectations(weights + drift * rising.any()).logs
        logs[faint & (further < logs - 1)] = -math.inf
    return logs


def compare(
    sources: Sequence[Account], options: Comparing, progress: Progress | None = None
) -> ModelComparison:
    """As `otk.compare`, for data that are already matched."""
    first = sources[0]
    for source in sources[1:]:
        first.check_same_data(source)
    if any(math.isnan(source.tokens) for source in sources):
        sources = [replace(source, tokens=math.nan) for source in sources]
        if options.by == By.TOKEN:
            raise OtkError("folds by token need counts, and these are shares; use --by type.")
    first, entries = sources[0], list(_entries(sources, options))
    if len(entries) < 2 and not options.folds:
        raise OtkError(
            "there is only one model, so nothing to compare; name more files, or add --drop-each, "
            "--sigma 1,10, --framework maxent,hg or --folds 10."
        )
    priors_differ = len({_prior(entry) for entry in entries} - {None}) > 1
    clustered = speakers.count(first.language) is not None
    by = options.by or (By.SPEAKER if clustered else By.TYPE)
    dealt = _folds(sources, options, by, priors_differ or clustered)
    total, done, models = len(entries) * (len(dealt) + 1), 0, []
    if total > MAX_FITS:
        raise OtkError(f"that would be {total:,} fits, and the limit is {MAX_FITS:,}.")
    for entry in entries:
        model, scores = _fitted(entry), []
        for fold in dealt:
            scores.append(entry.held_out(fold))
            done += 1
            if progress:
                progress(done, total)
        converged = model.converged and all(settled for _, settled in scores)
        models.append(replace(model, converged=converged, folds=tuple(s for s, _ in scores)))
        done += 1
        if progress:
            progress(done, total)
    if first.tokens > 0:
        models = [_tested(m, entry, entries) for m, entry in zip(models, entries, strict=True)]
    return ModelComparison(
        models=ModelComparison.weighed(models),
        by=by if len(dealt) else None,
        seed=options.seed,
        priors_differ=priors_differ,
    )


def _entries(sources: Sequence[Account], options: Comparing) -> Iterator[Entrant]:
    frameworks, sigmas = options.framework or (Framework.MAXENT,), options.sigma or ()
    for whole in sources:
        count = len(whole.grammar.names)
        if options.drop_each and count < 2:
            raise OtkError(f"{whole.name} has only one constraint, so none can be dropped.")
        if options.drop_each and whole.grammar.pruned and not whole.without:
            raise OtkError(
                f"{whole.name} holds only the candidates that can win with all its constraints, so "
                "none can be dropped; give the theory's .toml file instead."
            )
        for framework in frameworks:
            for sigma in (framework == Framework.MAXENT and sigmas) or [whole.settings.sigma]:
                mu = whole.settings.mu if sigma or len(sigmas) < 2 else 0.0
                prior: Any = {"sigma": sigma, "mu": mu}
                source = replace(whole, settings=replace(whole.settings, **prior))
                parts = [whole.name] * (len(sources) > 1)
                parts += [str(framework)] * (len(frameworks) > 1)
                if framework == Framework.MAXENT and len(sigmas) > 1:
                    parts.append(f"sigma {sigma:g}" if sigma else "no prior")
                name = ", ".join(parts) or whole.name
                yield (full := Entrant(name, source, framework, None, options.seed))
                if len(groups.names(whole.language)) > 1:
                    yield replace(full, name=", ".join([*parts, "by group"]), shared=full)
                for k in range(count * options.drop_each):
                    name = ", ".join([*parts, f"without {whole.grammar.names[k]}"])
                    entry = Entrant(name, source, framework, k, options.seed)
                    try:
                        entry.own  # noqa: B018 - without Dep, say, insertion may never end
                    except OtkError as error:
                        logging.getLogger("otk").info(f'There is no model "{name}": {error}')
                    else:
                        yield entry


def _prior(entry: Entrant) -> object:
    """Return what stands for a MaxEnt model's prior, whichever constraints it has."""
    settings, priors = entry.whole.settings, entry.whole.priors
    own = frozenset((name, tuple(prior)) for name, prior in priors.items())
    return (settings.mu, settings.sigma, own) if isinstance(entry.model, MaxEnt) else None


def _folds(sources: Sequence[Account], options: Comparing, by: str, needed: bool) -> Floats:
    """Deal the words once, so that every model is tested on the same folds."""
    first = sources[0]
    counts = np.array([count for _, count in first.cells.values()])
    if not (options.folds or options.by or needed):
        return np.zeros((0, len(counts)))
    if by == By.TOKEN:
        return folds.by_token(counts, options.folds or FOLDS, options.seed)
    strata: list[str] = []
    if by == By.TYPE:
        inputs = zip(*(source.inputs() for source in sources), strict=True)
        kinds = np.array(types(set().union(*each) for each in inputs))
        kinds = kinds[[cell.word for cell in first.cells]]
    elif first.language.speakers:
        kinds = np.unique([cell.speaker for cell in first.cells], return_inverse=True)[1]
        strata = [group for _, group in sorted({c.speaker: c.group for c in first.cells}.items())]
    else:
        raise OtkError("the data have no speakers; name their column with --columns speaker=TITLE.")
    number = options.folds or max(min(FOLDS, kinds.max() + 1), 2)
    if number > kinds.max() + 1 and not (options.folds or options.by):
        logging.getLogger("otk").info("With one input, cross-validation needs --by token.")
        return np.zeros((0, len(counts)))
    return folds.by_kind(counts, kinds, by, number, options.seed, strata)


def _fitted(entry: Entrant) -> Model:
    seen, model, (values, _, converged) = entry.seen, entry.model, entry.peak
    own: dict[str, Any]
    if isinstance(model, MaxEnt):
        own = {"sigma": model.settings.sigma, "has_prior": model.has_prior}
        own["held_at_zero"] = () if model.has_prior else entry.held_at_zero
        own["parameters"] = freedom.parameters(seen)
        chances: Chances = Exact(model.fitted(entry.grammar, seen, values))
    else:
        chances = noisy = model.fitted(values)
        own = {"parameters": model.parameters, "simulation_error": noisy.error}
    return Model(
        name=entry.name,
        source=entry.whole.name,
        dropped=None if entry.dropped is None else entry.whole.grammar.names[entry.dropped],
        prediction=Prediction(chances, entry.own.language, HiddenInputs.UNIFORM),
        tokens=entry.whole.tokens,
        by_group=entry.shared is not None,
        converged=bool(converged),
        **own,
    )


def _tested(model: Model, entry: Entrant, entries: Sequence[Entrant]) -> Model:
    """Test a MaxEnt model against the smallest that contains it. A prior would spoil the test."""
    if not entry.testable:
        return model
    if shared := entry.shared:
        lost = max(model.parameters - freedom.parameters(shared.seen), 1)
        return _test(model, shared.name, shared, entry, np.eye(len(shared.kept))[entry.kept], lost)
    own = entry.whole
    rivals = [
        other
        for other in entries
        if other.testable
        and other.dropped is None
        and not other.shared
        and (other.whole.name == own.name) == (entry.dropped is not None)
    ]
    for other in sorted(rivals, key=lambda other: (len(other.seen.felt), other.name)):
        (forms, part), (their_forms, whole) = own.contest, other.whole.contest
        if forms is not their_forms and forms != their_forms:
            continue
        if found := nested(whole, other.model.region, part[:, entry.kept], entry.model.region):
            return _test(model, other.name, entry, other, *found)
    return model


def _test(
    model: Model, against: str, small: Entrant, large: Entrant, recipes: Floats, lost: int
) -> Model:
    """Add the test to the model. The `recipes` turn the small one's weights into the large's."""
    lead = small.peak.value - large.peak.value
    if lead < -1e-6 or not (small.peak.converged and large.peak.converged):
        return replace(model, converged=False)  # the larger model can do at least as well
    ratio = 2 * model.tokens * lead if lead > 1e-8 else 0.0
    model, language = replace(model, against=against, df=lost), large.own.language
    if not speakers.count(language):
        return replace(model, chi_squared=ratio, p=float(chdtrc(lost, ratio)))
    if not ratio:
        return replace(model, f=0.0, p=1.0)
    kept = recipes @ free_moves(small.model.region, small.peak.weights)
    kept = kept[:, kept.any(axis=0)]
    moves = np.hstack([kept, free_moves(large.model.region, large.peak.weights)])
    # Speakers are compared under the smaller model, since the larger may have unbounded weights.
    sandwich = speakers.Sandwich.of(large.seen, language, recipes @ small.peak.weights, moves)
    f, above, below = sandwich.test(ratio, lost, kept)
    if math.isnan(below):
        return model
    return replace(model, f=f, f_df=(above, below), p=float(fdtrc(above, below, f)))
