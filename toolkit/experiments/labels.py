"""Naming the learners of a report by what tells them apart."""

from otk.learning.learners import LEARNERS
from otk.learning.learners.shared import Shared
from otk.learning.settings import Settings

_NAMED = ("grammar", "learner", "framework", "parser", "update", "order")  # need no "name="
_COMMON = {*_NAMED, *Shared.declared()}


def labels(learners: list[dict[str, str]]) -> list[str]:
    """Name each learner by the settings that tell it from the rest, and its file if need be."""
    gradual = learners[0]["learner"] in ("gla", "")
    shown = varying([{**each, "file": ""} for each in learners])
    # A learner's own options are left out if its name already tells their values apart.
    shown = [name for name in shown if name in _COMMON or not _follows(learners, name)]
    shown = shown or (["framework", "parser"] if gradual else ["learner", "framework"])
    if len({tuple(each[name] for name in shown) for each in learners}) < len(learners):
        shown.append("file")
    return [
        " ".join(each[n] if n in _NAMED else f"{n}={each[n]}" for n in shown if each[n])
        or "default"
        for each in learners
    ]


def _follows(learners: list[dict[str, str]], name: str) -> bool:
    """Whether each kind of learner has only one value of this setting."""
    kinds = {each["learner"] for each in learners}
    return len({(each["learner"], each[name]) for each in learners}) == len(kinds)


def varying(learners: list[dict[str, str]]) -> list[str]:
    """Return the settings in which they differ. One that a learner lacks is no difference."""
    values: dict[str, set[str]] = {name: set() for each in learners for name in each}
    for each in learners:
        kind = each.get("learner")
        unused = Settings(learner=kind).unused if kind in LEARNERS else ()
        for name, found in values.items():
            if each.get(name) or name not in unused:
                found.add(each.get(name, ""))
    return [name for name, found in values.items() if len(found) > 1]
