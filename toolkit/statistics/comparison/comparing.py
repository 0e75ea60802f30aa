"""Fitting every model of a comparison, to all the data and to each fold's complement."""

import logging
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.special import chdtrc

from otk.errors import OtkError
from otk.model.framework import Framework
from otk.model.grammar import Floats, Grammar
from otk.model.values import A_PRIORI_GAP
from otk.results import Progress
from otk.statistics.comparison import folds
from otk.statistics.comparison.models import Model, ModelComparison
from otk.statistics.comparison.nesting import Analysis, freedom_lost
from otk.statistics.comparison.noisy import Noisy
from otk.statistics.comparison.options import By, Comparing
from otk.statistics.maxent import criteria
from otk.statistics.maxent.fitting import MaxEnt
from otk.statistics.maxent.likelihood import Objective, Prior
from otk.statistics.maxent.observations import Observations
from otk.statistics.maxent.options import Fitting
from otk.statistics.maxent.region import Region
from otk.statistics.maxent.search import Peak

FOLDS = 10  # if priors are compared, and no number is given
MAX_FITS = 100_000


class Source(NamedTuple):
    """An analysis, and how MaxEnt is to be fitted to it."""

    analysis: Analysis
    settings: Fitting
    priors: Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Entry:
    """A model to fit: a source in some framework, perhaps without the constraint at `dropped`."""

    name: str
    source: Source
    framework: Framework
    dropped: int | None
    seed: int

    @cached_property
    def kept(self) -> list[int]:
        return [k for k in range(len(self.source.analysis.grammar.names)) if k != self.dropped]

    @cached_property
    def grammar(self) -> Grammar:
        whole = self.source.analysis.grammar
        return whole if self.dropped is None else whole.keeping(self.kept)

    @cached_property
    def seen(self) -> Observations:
        return Observations.of(self.grammar, self.source.analysis.language)

    @cached_property
    def model(self) -> MaxEnt | Noisy:
        analysis, settings, priors = self.source
        if self.framework == Framework.MAXENT:
            whole = MaxEnt.of(analysis.grammar, settings, priors)
            own, first = tuple(whole.priors[k] for k in self.kept), whole.first[self.kept]
            return replace(whole, priors=own, first=first, region=Region.of(self.grammar, settings))
        region = Region.of(self.grammar, settings, A_PRIORI_GAP)
        if self.framework in (Framework.HG, Framework.LINEAR_OT):
            self.grammar.require_every_candidate("a weight that may be 0 or less")
        if self.framework != Framework.HG:
            region = replace(region, floor=-math.inf)
        return Noisy(self.framework, region, self.seen, self.seed)

    @cached_property
    def peak(self) -> Peak:
        return self.model.fit(self.seen)

    @cached_property
    def likeliest(self) -> Peak:
        """The fit without a prior, which is what a likelihood-ratio test is about."""
        model = self.model
        if isinstance(model, MaxEnt) and model.has_prior:
            return replace(model, priors=(Prior(),) * len(model.priors)).fit(self.seen)
        return self.peak

    @cached_property
    def held_at_zero(self) -> tuple[str, ...]:
        """The weights of that fit that would do better below the floor."""
        weights = self.likeliest.weights
        slopes = Objective(self.seen)(weights)[1] / self.seen.spans
        held = (weights == self.model.region.floor) & (slopes > 1e-6)
        return tuple(self.grammar.names[k] for k in np.flatnonzero(held).tolist())

    def logs(self, values: Floats) -> Floats:
        """Return the logarithm of each word's probability."""
        if isinstance(self.model, Noisy):
            return self.model.logs(self.model.chances(values).mean(axis=0))
        return Objective(self.seen).expectations(values).logs

    def held_out(self, fold: Floats) -> tuple[float, bool]:
        """Fit afresh, since weights fitted to all the data know something of the fold."""
        counts = np.zeros(len(fold))
        counts[self.source.analysis.order] = fold
        test = np.bincount(self.seen.places, counts)
        rest = self.seen.counts - test
        training = replace(self.seen, counts=np.where(rest > 1e-8 * test, rest, 0))
        peak = self.model.fit(training)
        return float(test[test > 0] @ self.logs(peak.weights)[test > 0]), peak.converged


def compare(
    sources: Sequence[Source], options: Comparing, progress: Progress | None = None
) -> ModelComparison:
    """As `otk.compare`, for data that are already matched."""
    first = sources[0].analysis
    for source in sources[1:]:
        first.check_same_data(source.analysis)
    entries = list(_entries(sources, options))
    if len(entries) < 2 and not options.folds:
        raise OtkError(
            "there is only one model, so nothing to compare; name more files, or add --drop-each, "
            "--sigma 1,10, --framework maxent,hg or --folds 10."
        )
    priors_differ = len({_prior(entry) for entry in entries} - {None}) > 1
    dealt = _folds(sources, options, priors_differ)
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
    if not criteria.are_proportions(first.language):
        models = [_tested(m, entry, entries) for m, entry in zip(models, entries, strict=True)]
    return ModelComparison(
        models=ModelComparison.weighed(models),
        by=(options.by or By.TYPE) if len(dealt) else None,
        seed=options.seed,
        priors_differ=priors_differ,
        counts=criteria.are_counts(first.language),
    )


def _entries(sources: Sequence[Source], options: Comparing) -> Iterator[Entry]:
    frameworks, sigmas = options.framework or (Framework.MAXENT,), options.sigma or ()
    for whole in sources:
        count = len(whole.analysis.grammar.names)
        if options.drop_each and count < 2:
            raise OtkError(
                f"{whole.analysis.name} has only one constraint, so none can be dropped."
            )
        for framework in frameworks:
            for sigma in (framework == Framework.MAXENT and sigmas) or [whole.settings.sigma]:
                mu = whole.settings.mu if sigma or len(sigmas) < 2 else 0.0
                prior: Any = {"sigma": sigma, "mu": mu}
                source = whole._replace(settings=replace(whole.settings, **prior))
                parts = [whole.analysis.name] * (len(sources) > 1)
                parts += [str(framework)] * (len(frameworks) > 1)
                if framework == Framework.MAXENT and len(sigmas) > 1:
                    parts.append(f"sigma {sigma:g}" if sigma else "no prior")
                name = ", ".join(parts) or whole.analysis.name
                yield Entry(name, source, framework, None, options.seed)
                for k in range(count * options.drop_each):
                    name = ", ".join([*parts, f"without {whole.analysis.grammar.names[k]}"])
                    yield Entry(name, source, framework, k, options.seed)


def _prior(entry: Entry) -> object:
    """Return what stands for a MaxEnt model's prior, whichever constraints it has."""
    _, settings, priors = entry.source
    own = frozenset((name, tuple(prior)) for name, prior in priors.items())
    return (settings.mu, settings.sigma, own) if isinstance(entry.model, MaxEnt) else None


def _folds(sources: Sequence[Source], options: Comparing, needed: bool) -> Floats:
    """Deal the words once, so that every model is tested on the same folds."""
    first = sources[0].analysis
    counts = np.array([first.language.words[w].weight for w in first.order])
    if not (options.folds or options.by or needed):
        return np.zeros((0, len(counts)))
    if options.by == By.TOKEN:
        return folds.by_token(counts, options.folds or FOLDS, options.seed)
    inputs = zip(*(source.analysis.inputs() for source in sources), strict=True)
    kinds = folds.types([set().union(*each) for each in inputs])
    number = options.folds or max(min(FOLDS, kinds.max() + 1), 2)
    if number > kinds.max() + 1 and not (options.folds or options.by):
        logging.getLogger("otk").info("With one input, cross-validation needs --by token.")
        return np.zeros((0, len(counts)))
    return folds.by_type(counts, kinds, number, options.seed)


def _fitted(entry: Entry) -> Model:
    seen, model, (values, _, converged) = entry.seen, entry.model, entry.peak
    analysis, settings, _ = entry.source
    own: dict[str, Any]
    if isinstance(model, MaxEnt):
        logs = entry.logs(values)
        own = {"parameters": len(values), "sigma": settings.sigma, "has_prior": model.has_prior}
        own["held_at_zero"] = () if model.has_prior else entry.held_at_zero
    else:
        batches = model.chances(values)
        chances, others = batches.mean(axis=0), len(batches) - 1
        logs, words = model.logs(chances), analysis.language.words

        def named(flags: Any) -> tuple[str, ...]:
            return tuple(words[w].output for w in np.flatnonzero(flags[seen.places]))

        own = {"parameters": model.parameters, "impossible": named(~model.possible)}
        if model.trials:
            own |= {"trials": model.trials, "unseen": named((chances == 0) & model.possible)}
        if model.trials and model.possible.all():  # the jackknife
            rests = model.logs((batches.sum(axis=0) - batches) / others) @ seen.counts
            own["simulation_error"] = float(rests.std() * math.sqrt(others))
    return Model(
        name=entry.name,
        source=analysis.name,
        dropped=None if entry.dropped is None else analysis.grammar.names[entry.dropped],
        grammar=entry.grammar.with_values(values, entry.framework),
        log_likelihood=float(seen.counts @ logs),
        tokens=float(seen.counts.sum()),
        converged=bool(converged),
        **own,
    )


def _tested(model: Model, entry: Entry, entries: Sequence[Entry]) -> Model:
    """Test a MaxEnt model against the smallest that contains it and has the same prior."""
    if not isinstance(entry.model, MaxEnt):
        return model
    own = entry.source.analysis
    rivals = [
        other
        for other in entries
        if other.dropped is None
        and (other.source.analysis is own) == (entry.dropped is not None)
        and _prior(other) == _prior(entry)
    ]
    for other in sorted(rivals, key=lambda other: len(other.kept)):
        (forms, part), (their_forms, whole) = own.contest, other.source.analysis.contest
        if forms is not their_forms and forms != their_forms:
            continue
        lost = freedom_lost(whole, other.model.region, part[:, entry.kept], entry.model.region)
        if lost is None:
            continue
        small, large = entry.likeliest, other.likeliest
        lead = small.value - large.value
        if lead < -1e-6 or not (small.converged and large.converged):
            return replace(model, converged=False)  # the larger model can do at least as well
        ratio = 2 * model.tokens * lead if lead > 1e-8 else 0.0
        p = float(chdtrc(lost, ratio))
        model = replace(model, held_at_zero=entry.held_at_zero)
        return replace(model, against=other.name, chi_squared=ratio, df=lost, p=p)
    return model
