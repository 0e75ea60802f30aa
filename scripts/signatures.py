"""From a command's function to its options: declared ones are added, and its files are checked."""

import copy
import glob
import inspect
import os
import shlex
import subprocess
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import typer

from otk.errors import OtkError
from otk.files import check_outputs, check_suffix
from otk.options import Option, Options


@dataclass(frozen=True)
class Group:
    """Marks a parameter that stands for declared options. It gets a dict of those that were given.

    With `lists`, each option takes texts that the command splits, as a grid's do.
    """

    options: type[Options]
    without: Collection[str] = ()
    only: Collection[str] | None = None
    lists: bool = False
    panel: str | None = None

    def parameters(self) -> Iterator[inspect.Parameter]:
        for name, declared in self.options.declared().items():
            if name not in self.without and (self.only is None or name in self.only):
                yield _parameter(name, self._annotation(name, declared), None)

    def _annotation(self, name: str, declared: Option) -> Any:
        kind, default, flag = declared.kind, declared.default, name.replace("_", "-")
        typed, metavar = (list[str], "LIST") if self.lists else (kind.typed, kind.metavar)
        flags = f"--{flag}/--no-{flag}" if typed is bool and default else f"--{flag}"
        silent = default in (None, ()) or isinstance(default, bool)
        option = typer.Option(
            flags,
            metavar=metavar,
            help=declared.help + ("" if silent else f" By default {_text(default)}."),
            show_default=False,
            rich_help_panel=self.panel or declared.panel,
        )
        return Annotated[typed | None, option]


@dataclass(frozen=True)
class Writes:
    """Marks a file that the command writes. It is checked before any work is done.

    Without `suffixes` it holds a grammar or data, unless it has one of those `also` allowed.
    """

    suffixes: Collection[str] = ()
    also: Collection[str] = ()


def command(
    function: Callable[..., None], shown: Collection[str] | None = None
) -> Callable[..., None]:
    """Return the function as typer is to see it. Its help has the options `shown`, or all."""
    hints = get_type_hints(function, include_extras=True)
    parameters, groups, outputs = [], {}, {}
    for name, parameter in inspect.signature(function).parameters.items():
        marks = getattr(hints[name], "__metadata__", ())
        if writes := next((mark for mark in marks if isinstance(mark, Writes)), None):
            outputs[name] = writes
        if group := next((mark for mark in marks if isinstance(mark, Group)), None):
            members = list(group.parameters())
            groups[name] = [member.name for member in members]
            parameters += members
        else:
            parameters.append(_parameter(name, hints[name], parameter.default))
    singles = {each.name: several for each in parameters if (several := _repeatable(each))}
    parameters = [singles.get(each.name, each) for each in parameters]
    if shown is not None:
        parameters = [_in_short_help(each, each.name in shown) for each in parameters]

    @wraps(function)
    def run(**given: Any) -> None:
        given |= {name: _only(name, given[name] or [None]) for name in singles}
        given = {name: v if name in outputs else _expanded(v) for name, v in given.items()}
        inputs = (
            each
            for name, value in given.items()
            for each in (value if isinstance(value, list) else [value])
            if name not in outputs and isinstance(each, Path | str) and os.path.isfile(each)  # noqa: PTH113
        )
        check_outputs([given[name] for name in outputs], *inputs)
        for name, output in outputs.items():
            if given[name] and output.suffixes:
                check_suffix(given[name], output.suffixes)
            elif given[name] and given[name].suffix.lower() not in output.also:
                from otk.formats.registry import check_name  # it loads numpy

                check_name(given[name])
        for group, names in groups.items():
            values = {name: given.pop(name) for name in names}
            given[group] = {name: v for name, v in values.items() if v is not None and v != []}
        function(**given)

    vars(run)["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def command_line(
    *words: object, options: Mapping[str, Any], windows: bool = os.name == "nt"
) -> str:
    """Spell an otk command as this machine's shell wants it. None is left out."""
    line = ["otk", *(str(word) for word in words if word is not None)]
    for name, value in options.items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            line.append(f"--{flag}" if value else f"--no-{flag}")
        elif value is not None:
            for each in value if isinstance(value, list | tuple) else [value]:
                line += [f"--{flag}", _text(each)]
    return " ".join(map(_for_windows if windows else _for_posix, line))


def _for_posix(word: str) -> str:
    """Prefer double quotes, with which a colleague on Windows can paste the command too."""
    quoted = shlex.quote(word)
    return quoted if quoted == word or set(word) & set('"$`\\!') else f'"{word}"'


def _for_windows(word: str) -> str:
    quoted = subprocess.list2cmdline([word])
    return f'"{quoted}"' if quoted[0] != '"' and set(word) & set("&|<>^();,{}'`#@") else quoted


def _text(value: object) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _parameter(name: str, annotation: Any, default: Any) -> inspect.Parameter:
    typed, *marks = get_args(annotation) or [annotation]
    for mark in marks if typed in (bool, bool | None) else ():
        mark.metavar = ""  # or the help says <bool>, as if a switch took a value
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation
    )


def _repeatable(parameter: inspect.Parameter) -> inspect.Parameter | None:
    """Have typer hand over every value of an option that takes one, and not just the last."""
    typed, *marks = get_args(parameter.annotation) or [parameter.annotation]
    if isinstance(typed, UnionType):
        (typed,) = {*get_args(typed)} - {NoneType}
    default, named = parameter.default, any(isinstance(m, typer.models.OptionInfo) for m in marks)
    if not named or get_origin(typed) is list or typed is bool:
        return None
    return parameter.replace(
        annotation=Annotated[list[typed] | None, *marks],  # type: ignore[valid-type]
        default=default if default in (None, parameter.empty) else [default],
    )


def _in_short_help(parameter: inspect.Parameter, shown: bool) -> inspect.Parameter:
    typed, *marks = map(_copied, get_args(parameter.annotation))
    for mark in marks:
        if isinstance(mark, typer.models.OptionInfo):
            mark.hidden, mark.rich_help_panel = not shown, None
    return parameter.replace(annotation=Annotated[typed, *marks])


def _copied(mark: Any) -> Any:
    """Commands share their options, so none may be changed in place."""
    return copy.copy(mark) if isinstance(mark, typer.models.OptionInfo) else mark


def _only(name: str, values: list[Any]) -> Any:
    if len(different := dict.fromkeys(values)) > 1:
        flag, given = name.replace("_", "-"), " and ".join(f'"{_text(v)}"' for v in different)
        raise OtkError(f"--{flag} takes one value, but has {given}; keep one.")
    return values[0]


def _expanded(value: Any) -> Any:
    """Expand `*.csv` in a list of files, which Windows leaves to each program."""
    if not (isinstance(value, list) and all(isinstance(each, Path) for each in value)):
        return value
    return [
        Path(found)
        for path in value
        for found in ([] if path.exists() else sorted(glob.glob(str(path)))) or [path]  # noqa: PTH207
    ]
