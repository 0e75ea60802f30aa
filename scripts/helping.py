"""What a command's help shows first, and the manual's page of all the options."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple, get_args

from typer.models import OptionInfo


class Help(NamedTuple):
    """The `options` that most people need, as the command's parameters, and two examples."""

    options: str
    first: str
    second: str


HELP = {
    "tableau": Help(
        "ranking input comparative arguments output",
        'table.xlsx --ranking "Max >> Dep >> NoCoda"',
        "theory.toml --input bad --output tableau.docx",
    ),
    "solve": Help(
        "framework method output plot show",
        "table.xlsx --output handout.docx",
        "grammar.txt data.txt --framework hg",
    ),
    "typology": Help(
        "framework fixed t_order bounded table show",
        "theory.toml",
        "table.xlsx --framework hg --table languages.docx",
    ),
    "marks": Help(
        "input candidate constraints", "theory.toml --input bad", "theory.toml table.xlsx"
    ),
    "learn": Help(
        "learner framework parser iterations seed output plot",
        "grammar.txt data.txt --parser rrip",
        "table.xlsx --framework hg --seed 1 --output learned.json",
    ),
    "fit": Help(
        "sigma columns output plot table",
        "table.xlsx --output weights.json",
        "theory.toml trials.csv --sigma 10",
    ),
    "evaluate": Help(
        "initial ranking framework noise temperature table",
        "weights.json new-words.xlsx",
        'theory.toml --ranking "Max >> Dep" --noise 0',
    ),
    "compare": Help(
        "data drop_each sigma framework folds table",
        "table.xlsx --drop-each",
        "first.toml second.toml --data trials.csv",
    ),
    "validate": Help(
        "framework update runs seed", "grammar.txt data.txt", "table.xlsx --framework hg"
    ),
    "experiment": Help(
        "runs seed framework parser iterations output",
        "grammar.txt languages --parser rip,rrip --output runs.csv",
        "theory.toml --typology --framework ot,hg",
    ),
    "report": Help("why plot curves table show", "runs.csv", "runs.csv --table learners.docx"),
    "replicate": Help(
        "languages runs seed output", "jarosz-2013 --languages languages", "jou-2023 --runs 1"
    ),
    "generate": Help(
        "output count framework seed",
        "grammar.txt --count 20 --output languages",
        "theory.toml --framework hg --output languages",
    ),
    "examples": Help("write", "", "devoicing --write ."),
    "info": Help("columns sheet show", "table.xlsx", "trials.csv --columns speaker=who"),
    "convert": Help(
        "to data data_output", "theory.toml table.xlsx", "table.xlsx otsoft.txt --to otsoft"
    ),
}


def epilog(name: str, everything: bool) -> str:
    lines = ["Examples:", *(f"otk {name} {example}" for example in HELP[name][1:])]
    return "\n\n".join(lines + [f"For every option: otk {name} --help-all"] * (not everything))


def options_page(commands: Mapping[str, Callable[..., None]]) -> str:
    """Return the page, on which options stand once, under the commands that share them."""
    takers: dict[str, list[str]] = {}
    for name, command in commands.items():
        for row in _rows(command):
            takers.setdefault(row, []).append(name)
    sections: dict[tuple[str, ...], list[str]] = {}
    for row, names in takers.items():
        sections.setdefault(tuple(names), []).append(row)
    lines = [
        "# Options\n",
        "Each option stands once, under the commands that take it. This page is generated from the",
        "declarations, by `python -m otk.scripts.manual`.",
    ]
    for shared in sorted(sections, key=lambda names: (len(names), [*commands].index(names[0]))):
        others = [name for name in commands if name not in shared]
        title = f"All but {', '.join(others)}" if len(others) < len(shared) else ", ".join(shared)
        lines += [f"\n## {title}\n", "| Option | Meaning |", "|---|---|", *sections[shared]]
    return "\n".join(lines) + "\n"


def _rows(command: Callable[..., None]) -> Iterator[str]:
    for name, parameter in inspect.signature(command).parameters.items():
        for option in get_args(parameter.annotation):
            if isinstance(option, OptionInfo):
                named = isinstance(option.default, str)  # Annotated has the flag in this place
                flag = option.default if named else f"--{name.replace('_', '-')}"
                usage = f"{flag} {option.metavar or ''}".strip()
                meaning = (option.help or "").translate({ord(c): f"\\{c}" for c in "*|[]"})
                yield f"| `{usage}` | {meaning} |"
