"""The options of a fit."""

from dataclasses import dataclass

from otk.model.settings import FIXED_RANKINGS, GAP, INITIAL
from otk.options import SWITCH, Options, number, option, whole

PANEL = "Fitting"
STARTS = 10
STARTS_IF_CERTAIN = 50  # the search then ends at a perfect fit, which few starts may lead to


@dataclass(frozen=True)
class FitOptions(Options):
    """Those that only a fit has."""

    sigma: float | None = option(
        None,
        "A Gaussian prior: each weight w costs (w-mu)^2 / 2 sigma^2. By default there is none.",
        number(1e-6, 1e12),
        PANEL,
    )
    mu: float = option(0.0, "The mean of that prior.", number(-1e12, 1e12), PANEL)
    negative: bool = option(False, "Allow fitted weights below 0.", SWITCH, PANEL)
    starts: int | None = option(
        None,
        f"With hidden structure, keep the best of this many searches. By default {STARTS}, or "
        f"{STARTS_IF_CERTAIN} without variation; 1 is the published method.",
        whole(1, 10_000),
        PANEL,
    )


@dataclass(frozen=True)
class Fitting(FitOptions):
    """With those that it shares with the learners."""

    initial: float | str | None = INITIAL.field()
    fixed_rankings: bool = FIXED_RANKINGS.field()
    gap: float | None = GAP.field()
