"""Uncertainty when speakers, and not their responses, are what is independent.

This is the sandwich estimate, with Bell and McCaffrey's (2002) correction for small samples and
their degrees of freedom.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from otk.model.grammar import Floats, Ints
from otk.model.language import Language
from otk.results import listed
from otk.statistics.maxent.likelihood import Objective
from otk.statistics.maxent.observations import Observations

ENOUGH = 20  # speakers, for 95% intervals and tests to be trusted


def count(language: Language) -> int | None:
    """Return the number of speakers, or None unless there are several to cluster by."""
    number = len(set(language.speakers))
    return number if number > 1 else None


def cautions(language: Language, what: str, df: dict[str, float]) -> Iterator[str]:
    """Warn of too few speakers, in all or behind some of the figures whose `df` are given."""
    number = len(set(language.speakers))
    if number == 1:
        yield "There is only one speaker, which is too few to say anything of other speakers."
    elif 1 < number < ENOUGH:
        yield f"{number} speakers are too few for {what} to be trusted; that takes about {ENOUGH}."
    elif thin := [name for name, own in df.items() if own < ENOUGH / 2]:
        yield f"Too few speakers bear on {listed(thin)} for the {what} to be trusted."


@dataclass(frozen=True, eq=False)
class Sandwich:
    """How the speakers pull on the weights, in units that make the total information 1.

    `units` turns a direction among the weights into those units. Each speaker has a corrected
    score in `pulls`, and a share of the information, as its `leverages` along its `axes`.
    """

    units: Floats
    pulls: Floats
    leverages: Floats
    axes: Floats

    @classmethod
    def of(cls, seen: Observations, language: Language, weights: Floats, moves: Floats) -> Self:
        """The columns of `moves` span the directions in which the weights are free."""
        scores, informations = map(
            np.array, zip(*_each(seen, language, weights, moves), strict=True)
        )
        total = informations.sum(axis=0)
        scale = np.sqrt(np.maximum(abs(total.diagonal()), 1e-300))
        sizes, turns = np.linalg.eigh(total / np.outer(scale, scale))
        kept = abs(sizes) > 1e-11
        whitening = turns[:, kept] / np.sqrt(abs(sizes[kept])) / scale[:, None]
        scores, shares = scores @ whitening, whitening.T @ informations @ whitening
        scores -= shares @ (scores.sum(axis=0) * np.sign(sizes[kept]))  # as if at the peak
        leverages, axes = np.linalg.eigh(shares)
        along = np.einsum("sk,ska->sa", scores, axes) * _inflation(leverages)
        units = whitening.T @ total @ np.linalg.pinv(moves)
        return cls(units, np.einsum("ska,sa->sk", axes, along), leverages, axes)

    def spread(self, directions: Floats) -> tuple[Floats, float]:
        """Return the scores' covariance along columns in `units`, and its degrees of freedom.

        Those are NaN if a single speaker decides some direction, as nothing then shows how
        speakers differ in it.
        """
        pulls, parts = self.pulls @ directions, self.axes.mT @ directions
        inflation = _inflation(self.leverages)[..., None]
        if (parts**2 * (inflation == 0)).sum() > 1e-3 * (directions**2).sum(axis=0).min():
            return pulls.T @ pulls, math.nan
        own = parts.mT @ (self.leverages[..., None] * parts)
        shared = self.axes @ (self.leverages[..., None] * inflation * parts)
        rows = shared.mT.reshape(-1, len(directions))
        overlap = rows @ rows.T if len(rows) < len(directions) else rows.T @ rows
        squares = (own**2).sum() + (overlap**2).sum() - ((shared.mT @ shared) ** 2).sum()
        return pulls.T @ pulls, float((directions**2).sum() ** 2 / max(squares, 1e-300))

    def error(self, direction: Floats, variance: float) -> tuple[float, float]:
        """Return a standard error and its degrees of freedom, given the ordinary `variance`.

        The `direction` is the ordinary covariance with each weight. A prior keeps its part.
        """
        own = self.units @ direction
        if own @ own <= 1e-12 * variance:
            return math.sqrt(variance), math.inf
        spread, df = self.spread(own[:, None])
        return math.sqrt(max(variance - float(own @ own), 0.0) + spread.item()), df

    def test(self, ratio: float, lost: int, kept: Floats) -> tuple[float, float, float]:
        """Return F and its two degrees of freedom, for a likelihood `ratio` (Rao & Scott 1984).

        The smaller model can still move along the columns of `kept`, and has `lost` the rest.
        """
        from scipy.linalg import null_space

        tested = null_space((self.units @ (kept / np.linalg.norm(kept, axis=0))).T, 1e-9)
        if not tested.size:
            return 0.0, lost, len(self.pulls) - 1
        spread, df = self.spread(tested)
        effects = np.maximum(np.linalg.eigvalsh(spread), 1e-12)
        evenness = float(effects.mean() ** 2 / (effects**2).mean())
        return ratio / lost / float(effects.mean()), max(evenness * lost, 1.0), evenness * df


def _inflation(leverages: Floats) -> Floats:
    """The fit leans towards each speaker, which hides some of that speaker's pull, or all."""
    rest = abs(1 - leverages)
    return np.where(rest > 1e-6, np.maximum(rest, 1e-6) ** -0.5, 0)


def _each(
    seen: Observations, language: Language, weights: Floats, moves: Floats
) -> Iterator[tuple[Floats, Floats]]:
    """Yield each speaker's score and information, from only the tableaux that the speaker met."""
    from scipy.sparse import csr_array

    def gathered(values: Any, rows: Ints, columns: Ints, width: int) -> Any:
        return csr_array((values, (rows, columns)), shape=(rows.max() + 1, width))

    expected, parses = Objective(seen).expectations(weights), np.arange(len(seen.parses))
    slopes = seen.tableaux.centred(seen.marks @ moves, expected.chances)
    scores = seen.words.sums(expected.posteriors[:, None] * slopes[seen.parses])
    hidden = slopes[seen.parses] - seen.words.spread(scores)
    words, counts = map(np.array, zip(*language.tokens, strict=True))
    who = np.unique(language.speakers, return_inverse=True)[1]
    said = gathered(counts * 1.0, who, seen.places[words], len(seen.counts))
    owners = seen.words.spread(np.arange(len(seen.counts)))
    heard = said @ gathered(expected.posteriors, owners, parses, len(parses))
    homes = seen.tableaux.spread(np.arange(len(seen.tableaux.sizes)))
    met = heard @ gathered(np.ones(len(parses)), parses, seen.parse_tableaux, homes[-1] + 1)
    predicted = met @ gathered(expected.chances, homes, np.arange(len(homes)), len(homes))

    def squares(shares: Any, rows: Floats, speaker: int) -> Floats:
        own = slice(*shares.indptr[speaker : speaker + 2])
        rows = rows[shares.indices[own]]
        return np.asarray((rows.T * shares.data[own]) @ rows)

    for speaker, score in enumerate(said @ scores):
        yield score, squares(predicted, slopes, speaker) - squares(heard, hidden, speaker)
