"""What is known of a parser or an update rule, and how one is found by name.

Those of otk and those of a user are alike: a plain function, and the facts in its decorator.
"""

import inspect
import pickle
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from types import FunctionType
from typing import Any, ClassVar, Self, TypeVar

from otk.choices import Choice
from otk.errors import OtkError
from otk.kernel.build import sources
from otk.model.framework import Framework
from otk.model.settings import NOISE
from otk.options import Kind

Function = TypeVar("Function", bound=Callable[..., Any])
_MARK = "__otk__"  # the attribute that holds the facts about a user's own


@dataclass(frozen=True)
class Facts:
    frameworks: Collection[str] = tuple(Framework)  # those that it allows
    noise: float | None = None  # the default, if not the framework's
    words: str | None = None  # for a trace; {best} stands for "the best parse"
    praat: str | None = None  # Praat's name for the rule, or its command for the parser
    # Of parsers:
    resamples: bool = False  # it finds a hidden input under noise of its own
    may_decline: bool = False  # so it is asked even if there is only one parse
    distances: str | None = None  # a trace shows LW distances in these values of the Step
    # Of rules:
    backtracks: bool = False  # an overt form that all its chews do not put right is undone
    gradual: bool = True  # the new values lie near the old


class Routine(str):
    """A parser or a rule. As text it is its name, so that records and rows can hold it.

    A user's own has a `digest` of its source, and otk's have None.
    """

    noun: ClassVar[str]
    decorator: ClassVar[str]
    parameters: ClassVar[tuple[str, ...]]  # of a user's own
    built_in: ClassVar[dict[str, Any]]

    function: Any
    facts: Facts
    digest: str | None

    def __new__(cls, name: str, function: Any, facts: Facts, digest: str | None = None) -> Self:
        self = super().__new__(cls, name)
        self.function, self.facts, self.digest = function, facts, digest
        return self

    @classmethod
    def register(cls, **facts: Any) -> Callable[[Function], Function]:
        """Make a function one of otk's own, under its name with hyphens."""

        def add(function: Function) -> Function:
            name = function.__name__.replace("_", "-")
            cls.built_in[name] = cls(name, function, Facts(**facts))
            return function

        return add

    @classmethod
    def mark(cls, function: Function, facts: Facts) -> Function:
        """Note the facts on a user's function, which stays an ordinary function."""
        cls._check(function)
        named = [facts.frameworks] if isinstance(facts.frameworks, str) else facts.frameworks
        noise = None if facts.noise is None else NOISE.kind.check("noise", facts.noise)
        facts = replace(facts, frameworks=tuple(map(Framework.named, named)), noise=noise)
        setattr(function, _MARK, (cls, facts))
        return function

    @classmethod
    def named(cls, given: object) -> Self:
        """Find one by otk's name, Praat's name or FILE.py:NAME, or take a user's function."""
        if isinstance(given, cls):
            return given
        if callable(given):
            name = getattr(given, "__name__", "")
            return cls._own(f"user:{name}" if name in cls.built_in else name, given)
        path, _, name = str(given).rpartition(":")
        if path.lower().endswith(".py"):
            return cls._own(str(given), sources.load(path, name))
        names = {name: (name, each.facts.praat) for name, each in cls.built_in.items()}
        try:
            found: Self = cls.built_in[Choice(cls.__name__, names).named(given)]  # type: ignore[arg-type]
        except OtkError as error:
            raise OtkError(f"{error.cause[:-1]}, or name your own as FILE.py:NAME.") from None
        return found

    @classmethod
    def kind(cls) -> Kind:
        return Kind(lambda _, given: cls.named(given), str, "NAME")

    def require(self, framework: Framework) -> None:
        if framework not in self.facts.frameworks:
            raise OtkError(
                f"the {self.noun} {self} is not defined for {framework}; use --framework "
                f"{' or '.join(self.facts.frameworks)}, or another {self.noun}."
            )

    @classmethod
    def _own(cls, name: str, function: Any) -> Self:
        function = getattr(function, "py_func", function)  # already given to numba
        cls._check(function)
        facts = replace(cls._facts(name, function), may_decline=True)
        frozen = sources.frozen(function)
        return cls(name, frozen, facts, sources.digest(frozen))

    @classmethod
    def _facts(cls, name: str, function: Any) -> Facts:
        kind, facts = getattr(function, _MARK, (cls, Facts()))
        if kind is not cls:
            raise OtkError(f"{name} is marked @otk.{kind.decorator}, so it is no {cls.noun}.")
        return facts

    @classmethod
    def _check(cls, function: Any) -> None:
        usage = f"def NAME({', '.join(cls.parameters)})"
        if not isinstance(function, FunctionType):
            raise OtkError(f"your own {cls.noun} must be a plain function: {usage}.")
        given = inspect.signature(function, follow_wrapped=False).parameters
        if not len(cls.parameters) == function.__code__.co_argcount == len(given):
            cause = f"the {cls.noun} {function.__name__} has the wrong arguments; write {usage}."
            raise OtkError(cause, *sources.place(function))

    def __reduce__(self) -> tuple[Any, ...]:
        if self.digest is None:
            return self.named, (str(self),)
        import cloudpickle  # by value, since a cluster's workers lack the file

        return _unpickled, (type(self), str(self), cloudpickle.dumps(vars(self)))

    def __deepcopy__(self, memo: Mapping[int, Any]) -> Self:
        return self


def _unpickled(kind: type[Routine], name: str, fields: bytes) -> Routine:
    return kind(name, **pickle.loads(fields))


class Parser(Routine):
    noun = decorator = "parser"
    parameters = ("parses", "loser", "values", "noisy")
    built_in: ClassVar[dict[str, "Parser"]] = {}


class Update(Routine):
    noun, decorator = "update rule", "update_rule"
    parameters = ("values", "loser", "parse", "noisy", "step")
    built_in: ClassVar[dict[str, "Update"]] = {}
