"""The options of a comparison."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from otk.choices import Choice
from otk.errors import OtkError
from otk.model.framework import Framework
from otk.model.settings import FRAMEWORK, SEED
from otk.options import SWITCH, Kind, Options, choice, option, whole
from otk.statistics.maxent.options import FitOptions

MODELS, FOLDS = "Models", "Cross-validation"  # headings in the command's help


class By(Choice):
    TYPE = "type"
    TOKEN = "token"
    SPEAKER = "speaker"


def _several(kind: Kind) -> Kind:
    """One value or several, in a list or between commas, kept as a tuple."""

    def check(name: str, given: Any) -> tuple[Any, ...]:
        many = isinstance(given, Iterable) and not isinstance(given, str)
        found = []
        for each in given if many else [given]:
            if isinstance(each, str):
                found += [kind.parse(name, text.strip()) for text in each.split(",")]
            else:
                found.append(kind.check(name, each))
        return tuple(dict.fromkeys(found))

    return Kind(check, list[str], "LIST")


def _sigma(name: str, value: Any) -> Any:
    none = value in (None, "none", math.inf)
    return None if none else FitOptions.declared()["sigma"].kind.check(name, value)


@dataclass(frozen=True)
class Comparing(Options):
    drop_each: bool = option(False, "Also fit without each constraint in turn.", SWITCH, MODELS)
    sigma: tuple[float | None, ...] | None = option(
        None,
        "MaxEnt's priors, as in 1,10,none. By default none.",
        _several(Kind(_sigma, float)),
        MODELS,
    )
    framework: tuple[Framework, ...] | None = FRAMEWORK.field(
        help="Any of maxent, hg (Noisy HG), ot (Stochastic OT), linear-ot, positive-hg and "
        "exponential-hg. By default maxent.",
        kind=_several(FRAMEWORK.kind),
        panel=MODELS,
    )
    folds: int | None = option(
        None,
        "Test on each of this many parts of the data, after fitting the rest. "
        "By default 10 if priors are compared or there are speakers.",
        whole(2, 10_000),
        FOLDS,
    )
    by: str | None = option(
        None,
        "Hold out whole speakers (speaker, the default if there are any), whole inputs (type, "
        "the default otherwise) or single tokens (token).",
        choice(By),
        FOLDS,
    )
    seed: int = SEED.field(default=1, help="Decides the folds and any simulation.", panel=FOLDS)

    def __post_init__(self) -> None:
        super().__post_init__()
        if Framework.EXPONENTIAL_MAXENT in (self.framework or ()):
            raise OtkError("exponential-maxent predicts just what maxent does; compare that.")
