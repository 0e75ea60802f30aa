"""Dividing the data for cross-validation."""

from collections.abc import Sequence

import numpy as np

from otk.errors import OtkError
from otk.model.grammar import Floats, Ints

MAX_TOKENS = 10**9 - 1


def by_kind(
    counts: Floats, kinds: Ints, by: str, folds: int, seed: int, groups: Sequence[str] = ()
) -> Floats:
    """Return each count in each fold, as (folds, counts). A type or speaker stays in one fold.

    If the kinds belong to `groups`, each group is spread evenly over the folds.
    """
    if (total := kinds.max() + 1) < folds:
        what, other = ("inputs", "token") if by == "type" else ("speakers", "type")
        raise OtkError(
            f"{folds:,} folds by {by} need as many {what}, and the data have {total:,}; "
            f"use fewer --folds, or --by {other}."
        )
    turns = np.random.default_rng(seed).permutation(total)
    places = np.argsort(np.lexsort((turns, np.array(groups or [""] * total)))) % folds
    return np.asarray(counts * (places[kinds] == np.arange(folds)[:, None]))


def by_token(counts: Floats, folds: int, seed: int) -> Floats:
    """The same, with the tokens dealt out at random into folds of equal size."""
    left = counts.round().astype(np.int64)
    if abs(left - counts).max() > 1e-6:
        raise OtkError("folds by token need frequencies that are whole numbers; use --by type.")
    if not folds <= counts.sum() <= MAX_TOKENS:
        raise OtkError(
            f"{folds:,} folds by token need from {folds:,} to {MAX_TOKENS:,} tokens, "
            f"and the data have {counts.sum():,.0f}."
        )
    rng, dealt = np.random.default_rng(seed), []
    for remaining in range(folds, 0, -1):
        dealt.append(rng.multivariate_hypergeometric(left, left.sum() // remaining))
        left = left - dealt[-1]
    return np.array(dealt, dtype=float)
