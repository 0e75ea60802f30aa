"""Rewrite the manual's page of options. Run this from the repository's folder."""

import inspect
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from typer.models import OptionInfo

from otk.learning.settings import Settings
from otk.scripts.commands import COMMANDS
from otk.scripts.main import loaded

_HEAD = """# Options

This page is generated from the declarations, by `python -m otk.scripts.manual`. Each option stands
under the commands that take it. `experiment` also takes each of `learn`'s settings, as a list of
values to compare."""


def page() -> str:
    takers: dict[str, list[str]] = {}
    for name in COMMANDS:
        for row in _rows(name):
            takers.setdefault(row, []).append(name)
    sections: dict[tuple[str, ...], list[str]] = {}
    for row, names in takers.items():
        sections.setdefault(tuple(names), []).append(row)
    lines = [_HEAD]
    for shared in sorted(sections, key=lambda names: (len(names), [*COMMANDS].index(names[0]))):
        others = [name for name in COMMANDS if name not in shared]
        title = f"All but {', '.join(others)}" if len(others) < len(shared) else ", ".join(shared)
        lines += [f"\n## {title}\n", "| Option | Meaning |", "|---|---|", *sections[shared]]
    return "\n".join(lines) + "\n"


def _rows(command: str) -> Iterator[str]:
    for name, parameter in inspect.signature(loaded(command)).parameters.items():
        for option in (o for o in get_args(parameter.annotation) if isinstance(o, OptionInfo)):
            if command == "experiment" and option.metavar == "LIST" and name in Settings.declared():
                continue
            named = isinstance(option.default, str)  # Annotated has the flag in this place
            flag = option.default if named else f"--{name.replace('_', '-')}"
            usage = f"{flag} {option.metavar or ''}".strip().replace("|", " or ")
            meaning = (option.help or "").translate({ord(c): f"\\{c}" for c in "*|[]"})
            yield f"| `{usage}` | {meaning} |"


if __name__ == "__main__":
    Path("docs/options.md").write_text(page(), "utf-8")
