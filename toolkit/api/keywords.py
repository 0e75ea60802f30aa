"""Typed keywords for public functions, whose defaults, help and checks stay in their `Options`.

A `TypedDict` gives the keywords' names and types, for mypy and editors, and `keywords` names the
classes that declare them. Each class then takes its own from among those given:

    class BoundedKeywords(ReadingKeywords, total=False):
        framework: str | None
        seconds: float

    @keywords(Question, Reading)
    def bounded(grammar: GrammarLike, **options: Unpack[BoundedKeywords]) -> Bounding:
        loaded, data = Reading.among(options).load(grammar)
        return contenders.bounded(replace(loaded, data=data), Question.among(options))

A function that takes a grammar and its values has `LoadingKeywords`, declared by `Values` and
`Reading`, and passes all its options to `load` or `load_to_learn`.
"""

import inspect
import textwrap
from collections.abc import Callable, Collection
from enum import Enum
from functools import wraps
from typing import Any, ParamSpec, TypeVar, get_args

from otk.errors import OtkError, nearest
from otk.options import Options

P = ParamSpec("P")
R = TypeVar("R")


def keywords(
    *classes: type[Options], without: Collection[str] = ()
) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Spell out `**options` in a function's signature and help, and refuse any other keyword.

    The keywords must be just the options of `classes`, less those in `without` and those that the
    function names itself. Of two classes that declare one name, the first counts.
    """

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        signature = inspect.signature(function)
        *parameters, rest = signature.parameters.values()
        types = get_args(rest.annotation)[0].__annotations__
        declared: dict[str, Any] = {}
        for each in classes:
            for name, option in each.declared().items():
                if name not in without and name not in signature.parameters:
                    declared.setdefault(name, option)
        if odd := sorted(types.keys() ^ declared.keys()):
            raise TypeError(f"the keywords and options of {function.__name__} differ in {odd}")
        lines = [inspect.getdoc(function) or "", "", "Keywords:"]
        for name, option in declared.items():
            default = option.default.value if isinstance(option.default, Enum) else option.default
            typed = getattr(types[name], "__forward_arg__", types[name])
            parameters.append(
                inspect.Parameter(name, rest.KEYWORD_ONLY, default=default, annotation=typed)
            )
            lines += textwrap.wrap(f"    {name}: {option.help}", 96, subsequent_indent=" " * 8)
        known = [each.name for each in parameters if each.kind != each.VAR_POSITIONAL]

        @wraps(function)
        def checked(*arguments: P.args, **given: P.kwargs) -> R:
            for name in (name for name in given if name not in known):
                cause = f'otk.{function.__name__} has no setting "{name}"'
                raise OtkError(f"{cause}; the nearest are {nearest(name, known)}.")
            return function(*arguments, **given)

        vars(checked)["__signature__"] = signature.replace(parameters=parameters)
        checked.__doc__ = "\n".join(lines)
        return checked

    return decorate
