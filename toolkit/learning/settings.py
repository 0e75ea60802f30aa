"""Everything that decides a run. With the grammar and the data, it repeats the run exactly."""

import logging
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, make_dataclass, replace
from functools import cache
from typing import Any, Self

from otk.choices import Choice
from otk.errors import OtkError
from otk.learning.learners import DEFAULT, LEARNERS, protocol
from otk.learning.learners.shared import MAIN, Order, Shared
from otk.model.grammar import Grammar
from otk.model.language import Language
from otk.model.values import assigned
from otk.options import Options, choice, option

__all__ = ["Learner", "Order", "Parser", "Settings", "Update"]

Learner: Any = Choice("Learner", {name.upper(): name for name in LEARNERS}, module=__name__)  # type: ignore[arg-type, call-arg]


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


@dataclass(frozen=True)
class _Choosing(Options):
    learner: str = option(Learner(DEFAULT), f"One of {', '.join(LEARNERS)}.", choice(Learner), MAIN)


_OWN: Any = make_dataclass(
    "_Own",
    {
        name: (name, Any, option(own.default, own.help, own.kind, own.panel))
        for learner in LEARNERS.values()
        for name, own in learner.options.declared().items()
    }.values(),
    frozen=True,
)


@dataclass(frozen=True)
class Settings(_OWN, Shared, _Choosing):  # type: ignore[misc]
    """The settings of every learner, checked. Each is an option of `otk learn`.

    None stands for a default that depends on the grammar, the data or the learner.
    """

    @classmethod
    def for_one_run(cls, given: Mapping[str, Any]) -> Self:
        """As the constructor, but no setting that was given is passed over in silence."""
        unused = cls(learner=given.get("learner", DEFAULT)).unused
        settings = cls.of({k: v for k, v in given.items() if v is not None or k not in unused})
        for name in settings._idle():
            flag = f"--{name.replace('_', '-')}"
            if name not in Shared.declared():
                owner = next(n for n in LEARNERS if name not in _unused(n))
                raise OtkError(
                    f"the learner {settings.learner} has no {flag}; leave it out, "
                    f"or use --learner {owner}."
                )
            logging.getLogger("otk").info(f"The learner {settings.learner} has no use for {flag}.")
        return settings

    @property
    def algorithm(self) -> protocol.Learner:
        """The learner that these settings name."""
        return LEARNERS[self.learner]

    @property
    def unused(self) -> tuple[str, ...]:
        """The settings that make no difference to this learner."""
        return _unused(self.learner)

    def to_dict(self) -> dict[str, Any]:
        """Return the settings as a record gives them, with None for those that are unused."""
        return {name: getattr(self, name) for name in self.declared()} | dict.fromkeys(self.unused)

    def resolved(self, grammar: Grammar, language: Language) -> Self:
        """Fill in every default for these inputs, and refuse what makes no sense for them.

        Unused settings go back to their defaults, so that no experiment runs a learner twice.
        """
        settings = self._with(self._idle())
        settings.initial_values(grammar)
        defaults = self.algorithm.defaults(settings, grammar, language)
        defaults = {"seed": secrets.randbelow(2**31), **defaults}
        return settings._with({k: v for k, v in defaults.items() if getattr(settings, k) is None})

    def initial_values(self, grammar: Grammar) -> list[float]:
        """Return the values at which learning starts, in the order of the constraints."""
        return assigned(grammar, self.initial, self.seed or 0)

    def _idle(self) -> dict[str, Any]:
        """Return the defaults of the unused settings that are not at them."""
        defaults = {name: self.declared()[name].default for name in self.unused}
        return {name: value for name, value in defaults.items() if getattr(self, name) != value}

    def _with(self, changes: Mapping[str, Any]) -> Self:
        return replace(self, **changes) if changes else self


@cache
def _unused(name: str) -> tuple[str, ...]:
    used = {"learner", *LEARNERS[name].shared, *LEARNERS[name].options.declared()}
    return tuple(setting for setting in Settings.declared() if setting not in used)
