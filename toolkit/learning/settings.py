"""Everything that decides a run. With the grammar and the data, it repeats the run exactly."""

import numbers
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self, TypedDict

from otk.choices import Choice
from otk.errors import OtkError
from otk.model.framework import Framework
from otk.model.values import assigned, spelled

if TYPE_CHECKING:
    from otk.model.grammar import Grammar
    from otk.model.language import Language


class Learner(Choice):
    GLA = "gla"
    RESTART = "restart"
    RANDOM = "random"
    FIT = "fit"


class Parser(Choice):
    RIP = "rip"
    RRIP = "rrip"
    EIP = "eip"
    EIP_RRIP = "eip-rrip"
    ERC = "erc"
    ERC_NOISY = "erc-noisy"


class Update(Choice):
    SYMMETRIC_ALL = "symmetric-all", "Symmetric all"
    SYMMETRIC_ALL_SKIPPABLE = "symmetric-all-skippable", "Symmetric all (skippable)"
    SYMMETRIC_ONE = "symmetric-one", "Symmetric one"
    WEIGHTED_UNCANCELLED = "weighted-uncancelled", "Weighted uncancelled"
    WEIGHTED_ALL = "weighted-all", "Weighted all"
    DEMOTION_ONLY = "demotion-only", "Demotion only"
    EDCD = "edcd", "EDCD"
    EDCD_VACATION = "edcd-vacation", "EDCD with vacation"
    HIGHEST_DOWN = "highest-down", "Weighted all up, highest down"
    HIGHEST_DOWN_2012 = "highest-down-2012", "Weighted all up, highest down (2012)"
    HIGH_DOWN = "high-down", "Weighted all up, high down"
    MAGRI = "magri", "Weighted all up, high down (2012)"
    JOU = "jou"


class Order(Choice):
    RANDOM = "random"  # drawn by frequency, with replacement
    SHUFFLED = "shuffled"  # each word exactly as often as its frequency says, in random order
    FILE = "file"  # as listed


class Options(TypedDict, total=False):
    """The fields of `Settings`, as keyword arguments."""

    learner: str
    framework: str | None
    parser: str
    update: str
    plasticity: float
    noise: float | None
    initial: float | str | Mapping[str, float] | None
    iterations: int | None
    order: str
    stages: int
    decrement: float
    plasticity_noise: float
    chews: int
    leak: float | None
    fixed_rankings: bool
    sigma: float | None
    seed: int | None


_CHOICES: dict[str, type[Choice]] = {
    "learner": Learner,
    "framework": Framework,
    "parser": Parser,
    "update": Update,
    "order": Order,
}
_RANGES: dict[str, tuple[type, float, float]] = {
    "plasticity": (float, 1e-12, 1e6),
    "noise": (float, 0, 1e6),
    "iterations": (int, 1, 10**12),
    "stages": (int, 1, 1000),
    "decrement": (float, 1e-6, 1),
    "plasticity_noise": (float, 0, 10),
    "chews": (int, 1, 1000),
    "leak": (float, 0, 1),
    "sigma": (float, 1e-6, 1e12),
    "seed": (int, 0, 2**64 - 1),
}
_STEPPING = ("parser", "update", "plasticity", "stages", "decrement", "plasticity_noise")
_UNUSED: dict[str, tuple[str, ...]] = {
    Learner.RANDOM: _STEPPING,
    Learner.FIT: (*_STEPPING, "noise", "iterations", "order", "chews"),
}


@dataclass(frozen=True)
class Settings:
    """A run's settings, checked. `resolved` fills in those left as None.

    `initial` is one number for all constraints, or rules such as "100; Max*=0; Dep=50", applied
    in order to names or name patterns. The `iterations` are split evenly among the `stages`, and
    each stage multiplies the plasticity by `decrement`. `sigma` is the prior of the learner `fit`.
    """

    learner: str = Learner.GLA
    framework: str | None = None
    parser: str = Parser.EIP_RRIP
    update: str = Update.SYMMETRIC_ALL
    plasticity: float = 0.1
    noise: float | None = None
    initial: float | str | Mapping[str, float] | None = None
    iterations: int | None = None
    order: str = Order.RANDOM
    stages: int = 1
    decrement: float = 0.1
    plasticity_noise: float = 0.0
    chews: int = 1
    leak: float | None = None
    fixed_rankings: bool = True
    sigma: float | None = None
    seed: int | None = None

    def __post_init__(self) -> None:
        fields = vars(self)
        for name, choice in _CHOICES.items():
            if fields[name] is not None:
                fields[name] = choice.named(fields[name])
        for name, (kind, low, high) in _RANGES.items():
            if fields[name] is not None:
                fields[name] = _number(name.replace("_", " "), fields[name], kind, low, high)
        if self.initial is not None:
            fields["initial"] = spelled(self.initial)

    @property
    def unused(self) -> tuple[str, ...]:
        """The settings that make no difference to this learner."""
        return _UNUSED.get(self.learner, ())

    def resolved(self, grammar: "Grammar", language: "Language") -> Self:
        """Fill in every default for these inputs, and refuse what makes no sense for them."""
        framework = Framework.named(self.framework or grammar.framework)
        if self.learner == Learner.FIT:
            if self.framework not in (None, Framework.MAXENT):
                raise OtkError(f"the learner fit is batch MaxEnt, so it cannot learn {framework}.")
            framework = Framework.MAXENT
        elif self.sigma is not None:
            raise OtkError(f"sigma is the prior of the learner fit; {self.learner} has none.")
        # Settings that a learner has no use for go back to their defaults, so that no record
        # claims them and no experiment runs the same learner twice.
        unused = {name: getattr(Settings, name) for name in self.unused}
        if any(getattr(self, name) != default for name, default in unused.items()):
            return replace(self, **unused).resolved(grammar, language)
        if self.plasticity * self.decrement ** (self.stages - 1) < 1e-12:
            raise OtkError("the plasticity would fall below 1e-12; use fewer stages.")
        if self.parser in (Parser.ERC, Parser.ERC_NOISY) and framework != Framework.OT:
            raise OtkError(
                f"the parser {self.parser} measures distances in a ranking, which {framework} "
                "does not have; use --framework ot or another parser."
            )
        noiseless = (
            framework.is_maxent
            or self.learner == Learner.RANDOM
            or self.update in (Update.EDCD, Update.EDCD_VACATION)
        )
        iterations = 1_000_000
        if self.order == Order.FILE:
            if any(weight % 1 for _, weight in language.tokens):
                raise OtkError("data in file order need whole frequencies; use --order random.")
            iterations = int(sum(weight for _, weight in language.tokens)) * self.stages
        if self.order == Order.SHUFFLED and (self.iterations or 0) >= 10**9:
            raise OtkError("fewer than a billion data can be shuffled; use --order random.")
        self.initial_values(grammar)
        return replace(
            self,
            framework=framework,
            noise=(0.0 if noiseless else 2.0) if self.noise is None else self.noise,
            iterations=self.iterations or iterations,
            leak=grammar.leak if self.leak is None else self.leak,
            seed=secrets.randbelow(2**31) if self.seed is None else self.seed,
        )

    def initial_values(self, grammar: "Grammar") -> list[float]:
        """Return the values at which learning starts, in the order of the constraints."""
        return assigned(grammar, self.initial, self.seed or 0)


def _number(name: str, value: object, kind: type, low: float, high: float) -> object:
    if isinstance(value, numbers.Real) and low <= value <= high and kind(value) == value:  # type: ignore[operator]
        return kind(value)
    wanted, style = ("a whole number", ",") if kind is int else ("a number", "g")
    raise OtkError(f"{name} must be {wanted} from {low:{style}} to {high:{style}}, not {value!r}.")
