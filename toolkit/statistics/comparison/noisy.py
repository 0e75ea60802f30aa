"""Stochastic OT and Noisy HG, fitted by maximum likelihood as MaxEnt is.

Between two candidates the chances have a closed form. Otherwise they are simulated: noisy values
are drawn around the present ones, and reweighting those draws tells what nearby values would do
(Monte Carlo maximum likelihood).
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, minimize
from scipy.sparse.csgraph import connected_components
from scipy.special import ndtri, softmax

from otk.errors import OtkError
from otk.model.ercs import fixed_rows
from otk.model.framework import Framework
from otk.model.grammar import Floats, Grammar, Ints
from otk.model.language import Language, Word
from otk.prediction.chances import UNSEEN, Chances, can_win, contenders
from otk.prediction.inputs import HiddenInputs
from otk.statistics.comparison.noise import NOISE, ranked_pairs, weighted_pairs, winners
from otk.statistics.maxent import freedom
from otk.statistics.maxent.observations import Observations, Stretches
from otk.statistics.maxent.region import Region
from otk.statistics.maxent.search import Peak, least, one_thread

MAX_CANDIDATES = 20_000
BATCHES = 8  # of draws behind a likelihood, whose differences give its error
_ROUNDS = 100
_CLOSED_FORMS = {Framework.HG: weighted_pairs, Framework.OT: ranked_pairs}

Cost = Callable[[Floats], tuple[float, Floats]]  # minus the log-likelihood, and its gradient


@dataclass(frozen=True, eq=False)
class NoisyModel:
    """A framework with evaluation noise, for a `language` whose tableaux and words are `seen`."""

    framework: Framework
    region: Region
    grammar: Grammar
    language: Language
    seen: Observations
    seed: int

    def __post_init__(self) -> None:
        if self.seen.log_copies is not None:
            raise OtkError("a theory of strings is fitted only in MaxEnt; leave out --framework.")
        if self.trials and len(self.seen.marks) > MAX_CANDIDATES:
            raise OtkError(
                f"{self.framework} must be simulated here, which is limited to "
                f"{MAX_CANDIDATES:,} candidates; try otk learn and otk evaluate instead."
            )

    @cached_property
    def parameters(self) -> int:
        """Count the independent ways in which the values change the chances of what is heard."""
        (rows, tableaux), values = self._contest, freedom.anywhere(self.seen)
        marks, others = self.seen.marks[rows], self._words.sum(axis=0) == 0
        margins = (marks - tableaux.spread(marks[tableaux.starts])) / self.seen.spans
        cares = tableaux.sums(abs(margins)) > 0
        most = freedom.rank(margins) if self.framework == Framework.HG else cares.any(axis=0).sum()
        if self.framework == Framework.OT or self.framework.is_exponential:
            # Only differences matter, within each set of constraints that ever meet.
            most = len(values) - connected_components(cares.T @ cares)[0]
        if self.trials is None:
            slopes = self._exact(values)[1]
        else:
            draws = self._draws(4096, 0)
            wins = np.hstack(list(winners(marks, tableaux, values + NOISE * draws, self.framework)))
            slopes = wins @ (draws - draws.mean(axis=0)) / len(draws)
        return int(min(most, freedom.rank(np.vstack([self._words @ slopes, slopes[others]]))))

    @cached_property
    def trials(self) -> int | None:
        """The draws behind a likelihood, or None if it is exact."""
        if self.framework in _CLOSED_FORMS and self._contest[1].sizes.max() <= 2:
            return None
        affordable = int(math.log2(4e7 / max(len(self._contest[0]), len(self.seen.counts))))
        return int(2 ** min(max(affordable, 12), 18))

    def fit(self, seen: Observations) -> Peak:
        """Fit these counts of the same words, starting from equal values."""
        start = 100.0 if self.framework == Framework.OT else NOISE
        values = self.region.entered(np.full(seen.marks.shape[1], start))
        with one_thread():
            if self.trials is None:
                peak = self._climb(self._exact_cost(seen.counts), values, math.inf)
            else:
                rough = self._follow(seen.counts, values, max(self.trials // 32, 1024), 1.0)
                peak = self._follow(seen.counts, rough.weights, self.trials // 4, 0.5)
            return peak._replace(weights=least(seen, self.region, peak.weights, self._linear))

    def fitted(self, values: Floats) -> "Integrated":
        moves = freedom.left_open(self.seen, self._linear)
        grammar = self.grammar.with_values(values, self.framework, moves)
        return Integrated(grammar, self, trials=self.trials)

    def chances(self, values: Floats) -> Floats:
        """Return each word's chance, in a row for each batch of fresh draws."""
        if self.trials is None:
            return np.asarray([self._words @ self._exact(values)[0]])
        samples = (self._sample(values, self.trials // BATCHES, b + 1) for b in range(BATCHES))
        return np.array([hits @ softmax(logs) for hits, _, logs in samples])

    def logs(self, chances: Floats) -> Floats:
        floor = self.possible * (UNSEEN / self.trials if self.trials else 1e-300)
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(np.where(chances > 0, chances, floor)))

    @cached_property
    def possible(self) -> Any:
        """Tell which words some values can produce. A word that turns up needs no proof."""
        if self.trials is None:
            return self._words.sum(axis=1) > 0
        found = self._sample(np.full(len(self.seen.spans), NOISE), 1024, 0)[0].any(axis=1)
        grammar = self.grammar.with_values(self.grammar.rankings, self.framework)
        words = dict(zip(self.seen.places.tolist(), self.language.words, strict=True))
        return np.array(
            [sure or can_win(grammar, words[w]) for w, sure in enumerate(np.ravel(found))]
        )

    @property
    def _linear(self) -> Any:
        """Tell which values matter only through their sums, as MaxEnt's weights do."""
        return np.full(len(self.seen.spans), self.framework == Framework.HG)

    def _draws(self, count: int, batch: int) -> Floats:
        """Return standard noise for the constraints that matter, whatever their columns."""
        draws, felt = np.zeros((count, len(self.seen.spans))), self.seen.felt
        draws[:, felt] = _normals(len(felt), count, self.seed, batch)
        return draws

    @cached_property
    def _contest(self) -> tuple[Ints, Stretches]:
        """Return the rows that may win, and their tableaux."""
        marks, tableaux = self.seen.marks, self.seen.tableaux
        rows = [
            start + contenders(marks[start : start + size], self.framework)
            for start, size in zip(tableaux.starts, tableaux.sizes, strict=True)
        ]
        return np.concatenate(rows), Stretches(np.array(list(map(len, rows))))

    @cached_property
    def _words(self) -> Any:
        """Return the matrix that turns the chances of those rows into the words'."""
        seen = self.seen
        places = seen.words.spread(np.arange(len(seen.counts))), seen.parses
        shape = len(seen.counts), len(seen.marks)
        every = sparse.coo_array((seen.words.spread(1 / seen.inputs), places), shape)
        return every.tocsr()[:, self._contest[0]]

    def _exact(self, values: Floats) -> tuple[Floats, Floats]:
        rows, tableaux = self._contest
        marks, alone = self.seen.marks[rows], tableaux.spread(tableaux.sizes == 1)
        rivals = tableaux.spread(2 * tableaux.starts + tableaux.sizes - 1) - np.arange(len(rows))
        chances, gradients = _CLOSED_FORMS[self.framework](marks[rivals] - marks, values)
        return np.where(alone, 1.0, chances), gradients

    def _exact_cost(self, counts: Floats) -> Cost:
        shares = self._shares(counts)

        def cost(values: Floats) -> tuple[float, Floats]:
            chances, gradients = (self._words @ each for each in self._exact(values))
            chances = np.maximum(chances, 1e-300)
            return -shares @ np.log(chances), -(shares / chances) @ gradients

        return cost

    def _sample(self, values: Floats, count: int, batch: int) -> tuple[Floats, Floats, Floats]:
        """Return each word's wins by draw, the draws in units of noise, and their log weights.

        The draws are spread wider than the noise, so that rare words turn up.
        """
        width = 1 + 0.7 / math.sqrt(len(self.seen.felt) + 1)
        draws = width * self._draws(count, batch)
        rows, tableaux = self._contest
        wins = winners(self.seen.marks[rows], tableaux, values + NOISE * draws, self.framework)
        hits = np.hstack([self._words @ some for some in wins])
        return hits, draws, (draws**2).sum(axis=1) * (width**-2 - 1) / 2

    def _simulated_cost(self, counts: Floats, centre: Floats, count: int) -> Cost:
        shares, (hits, draws, logs) = self._shares(counts), self._sample(centre, count, 0)

        def cost(values: Floats) -> tuple[float, Floats]:
            hefts = softmax(logs + draws @ (values - centre) / NOISE)
            chances = hits @ hefts + 1e-3 / count
            pulls = (shares / chances) @ hits * hefts
            return float(-shares @ np.log(chances)), (pulls.sum() * hefts - pulls) @ draws / NOISE

        return cost

    def _follow(self, counts: Floats, values: Floats, count: int, reach: float) -> Peak:
        """Move no further than the draws can see, and keep the move if new draws confirm it."""
        cost, enough = self._simulated_cost(counts, values, count), 0.01 / max(counts.sum(), 100)
        radius = reach * NOISE * min(1.5 / math.sqrt(len(self.seen.felt) or 1), 1)
        value, smallest = cost(values)[0], radius / 10
        for _ in range(_ROUNDS):
            trial, hoped, _ = self._climb(cost, values, radius)
            if value - hoped < enough or radius < smallest:
                return Peak(values, value, True)
            there = self._simulated_cost(counts, trial, count)
            found = there(trial)[0]
            if value - found < (value - hoped) / 10:
                radius /= 2
            if found < value:
                values, cost, value = trial, there, found
        return Peak(values, value, False)

    def _climb(self, cost: Cost, values: Floats, radius: float) -> Peak:
        region = self.region
        search: dict[str, Any] = {"method": "L-BFGS-B", "options": {"ftol": 1e-13, "gtol": 1e-8}}
        if region.ordered:
            order = LinearConstraint(fixed_rows(region.ordered, len(values)), region.gaps)
            search = {"method": "SLSQP", "constraints": order, "options": {"ftol": 1e-12}}
        search["options"]["maxiter"] = 5_000 if radius == math.inf else 20
        bounds = Bounds(np.maximum(values - radius, region.floor), values + radius)
        found = minimize(cost, values, jac=True, bounds=bounds, **search)
        return Peak(
            region.entered(found.x), found.fun, found.success or abs(found.jac).max() < 1e-6
        )

    def _shares(self, counts: Floats) -> Floats:
        return np.asarray(counts * self.possible / counts.sum())


@dataclass(frozen=True, eq=False)
class Integrated(Chances):
    """The chances under noise by which a `model` was fitted: in closed form, or quasi-random."""

    model: NoisyModel

    @cached_property
    def batches(self) -> Floats:
        return self.model.chances(self.grammar.rankings)

    @cached_property
    def candidates(self) -> Floats:
        grammar = self.grammar
        forms = enumerate(grammar.candidates)
        every = Language(
            tuple(Word(None, f, 1, (c,), (grammar.tableau_of(c),)) for c, f in forms), ()
        )
        model = replace(self.model, language=every, seen=Observations.of(grammar, every))
        return np.asarray(model.chances(grammar.rankings).mean(axis=0)[model.seen.places])

    def method(self) -> str:
        return f"simulated from {self.trials:,} trials" if self.trials else "exact"

    def words(self, language: Language, rule: HiddenInputs) -> Floats:
        model = self.model
        if language is not model.language or rule != HiddenInputs.UNIFORM:
            return super().words(language, rule)
        floor = 0 if self.trials else 1e-300 * model.possible  # too small is not impossible
        return np.asarray(np.maximum(self.batches.mean(axis=0), floor)[model.seen.places])

    @property
    def error(self) -> float | None:
        """The standard error of a simulated log-likelihood, by the jackknife."""
        model, others = self.model, len(self.batches) - 1
        if not (others and model.possible.all()):
            return None
        rests = model.logs((self.batches.sum(axis=0) - self.batches) / others) @ model.seen.counts
        return float(rests.std() * math.sqrt(others))


@lru_cache(maxsize=BATCHES + 2)
def _normals(columns: int, count: int, seed: int, batch: int) -> Floats:
    """Return normal draws that cover the space more evenly than independent ones."""
    from scipy.stats.qmc import Sobol  # slow to load

    cube = Sobol(columns, seed=np.random.default_rng([seed, batch])).random(count)
    return np.asarray(ndtri(cube + 2.0**-31))
