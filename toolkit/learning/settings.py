"""Everything that decides a run. With the grammar and the data, it repeats the run exactly."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, make_dataclass, replace
from functools import cache
from typing import Any, Self

from otk.choices import Choice
from otk.errors import OtkError
from otk.learning.learners import DEFAULT, LEARNERS, protocol
from otk.learning.learners.own import Adapter, UserClass
from otk.learning.shared import Shared
from otk.model.grammar import Grammar
from otk.model.language import Language
from otk.model.settings import MAIN
from otk.options import Kind, Options, option

_Name: Any = Choice("Learner", {name: name for name in LEARNERS})  # type: ignore[arg-type]


def _learner(_: str, given: Any) -> str:
    """Find a learner by otk's name or as FILE.py:NAME, or take a user's class."""
    if isinstance(given, UserClass) or callable(given) or ".py:" in str(given).lower():
        return UserClass.named(given)
    try:
        return str(_Name.named(given))
    except OtkError as error:
        raise OtkError(f"{error.cause[:-1]}, or name your own as FILE.py:NAME.") from None


@dataclass(frozen=True)
class _Choosing(Options):
    learner: str = option(
        DEFAULT,
        f"One of {', '.join(LEARNERS)}; or your own, as FILE.py:NAME.",
        Kind(_learner, str, "NAME"),
        MAIN,
    )


_OWN: Any = make_dataclass(
    "_Own",
    {
        name: (name, Any, own.field())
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
                owner = next(n for n in LEARNERS if name not in cls(learner=n).unused)
                raise OtkError(
                    f"the learner {settings.learner} has no {flag}; leave it out, "
                    f"or use --learner {owner}."
                )
            logging.getLogger("otk").info(f"The learner {settings.learner} has no use for {flag}.")
        return settings

    @property
    def algorithm(self) -> protocol.Learner[Any]:
        """The learner that these settings name."""
        if isinstance(self.learner, UserClass):
            return Adapter(self.learner)
        return LEARNERS[self.learner]

    @property
    def unused(self) -> tuple[str, ...]:
        """The settings that make no difference to this learner."""
        learner = self.algorithm
        return _unused(*learner.shared, *learner.options.declared())

    def to_dict(self) -> dict[str, Any]:
        """Return the settings as a record gives them, with None for those that are unused."""
        return {name: getattr(self, name) for name in self.declared()} | dict.fromkeys(self.unused)

    def own(self, grammar: Grammar, language: Language) -> Any:
        """Return the learner's own settings for these inputs, or refuse what makes no sense."""
        if not (grammar.marked or self.algorithm.lexical):
            raise OtkError(
                f"the learner {self.learner} compares the marks of whole outputs, which a "
                "derivation does not have; use --learner edl or edl-online."
            )
        asked, target = self._with(self._idle()), self.target(grammar, language)
        return self.algorithm.resolve(asked, grammar, target)

    def resolved(self, grammar: Grammar, language: Language) -> Self:
        """Fill in every default for these inputs."""
        return self.filled(self.own(grammar, language))

    def filled(self, own: object) -> Self:
        """Unused settings go back to their defaults, so that no experiment runs a learner twice."""
        chosen = {
            name: value
            for name, value in vars(own).items()
            if name in self.declared() and name not in self.unused and value != getattr(self, name)
        }
        return self._with(self._idle() | chosen)

    def _idle(self) -> dict[str, Any]:
        """Return the defaults of the unused settings that are not at them."""
        defaults = {name: self.declared()[name].default for name in self.unused}
        return {name: value for name, value in defaults.items() if getattr(self, name) != value}

    def _with(self, changes: Mapping[str, Any]) -> Self:
        return replace(self, **changes) if changes else self


@cache
def _unused(*names: str) -> tuple[str, ...]:
    used = {"learner", *names}
    return tuple(setting for setting in Settings.declared() if setting not in used)
