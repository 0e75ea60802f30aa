"""A learner at work, in writing: its errors explained, and its history as a table."""

import csv
from collections.abc import Iterator, Sequence

import numpy as np

from otk.files import AnyPath, replacing
from otk.formats.render.contest import lw_distance
from otk.formats.render.layout import count, figures, letter
from otk.formats.render.text import wrap
from otk.learning.result import History, Step
from otk.learning.settings import Learner, Parser, Settings
from otk.model.evaluation import penalties, strata, weights
from otk.model.framework import Framework
from otk.model.grammar import Floats, Grammar
from otk.notation import symbols
from otk.spreadsheets import as_text

MOST_PARSES = 6
_WIDTH, _MARGIN = 80, 12
_REASONS: dict[str, str] = {
    Parser.RIP: "{best} under the same noisy values",
    Parser.RRIP: "{best} under fresh noise",
    Parser.EIP: "the first parse that it produced when it tried again with fresh noise",
    Parser.EIP_RRIP: "the first parse that it produced when it tried again with fresh noise "
    "or, if there was none, {best} under fresh noise",
    Parser.ERC: "the parse at the least LW distance from the loser in the noise-free ranking",
    Parser.ERC_NOISY: "the parse at the least LW distance from the loser in the noisy ranking",
}


def explain(grammar: Grammar, steps: Sequence[Step], settings: Settings) -> str:
    """Tell what the learner heard, produced, chose and changed at each of these errors."""
    if not steps:
        return "The learner made no errors."
    framework = Framework.named(settings.framework or grammar.framework)
    lines = ["W marks a constraint that prefers the parse, and L one that prefers the loser."]
    for number, step in enumerate(steps, 1):
        lines += ["", f"Error {number}, at datum {step.datum:,}"]
        for title, text in _Account(grammar, step, settings, framework).facts():
            for line in wrap(text, _WIDTH - _MARGIN):
                lines.append(f"  {title}".ljust(_MARGIN) + line)
                title = ""
    return "\n".join(lines)


class _Account:
    def __init__(
        self, grammar: Grammar, step: Step, settings: Settings, framework: Framework
    ) -> None:
        self.grammar, self.step, self.settings, self.framework = grammar, step, settings, framework
        self.names = [symbols(name) for name in grammar.names]
        self.order = np.concatenate(strata(step.disharmonies))
        chosen_first = sorted(step.word.parses, key=lambda parse: parse != step.parse)
        self.parses = sorted(chosen_first[:MOST_PARSES])

    def facts(self) -> Iterator[tuple[str, str]]:
        step = self.step
        input = self.grammar.tableaux[self.grammar.tableau_of(step.produced)].input
        guessed = " (its own guess)" * (len(step.word.tableaux) > 1)
        yield "Heard", f"{symbols(step.word.output)}, for the input {symbols(input)}{guessed}"
        yield from self._values()
        yield "Loser", f"{self._form(step.produced)}, which it produced instead"
        if self.settings.learner == Learner.RANDOM:
            yield "Moved", "everything: this learner draws new values at random"
            return
        yield from self._parses()
        if step.parse is None:
            yield "Chose", "no parse, since it produced none when it tried again with fresh noise"
        elif len(step.word.parses) > 1:
            best = "a parse drawn by probability" if self.framework.is_maxent else "the best parse"
            reason = _REASONS[self.settings.parser].format(best=best)
            yield "Chose", f"{letter(self.parses.index(step.parse))}: {reason}"
        yield from self._moves()

    def _values(self) -> Iterator[tuple[str, str]]:
        title = "Ranking" if self.framework == Framework.OT else "Weights"
        noisy = bool(self.settings.noise)
        yield title, "with noise: " * noisy + self._ordered(self.step.disharmonies)
        if noisy and self.settings.parser == Parser.ERC:
            yield "", f"without: {self._ordered(self.step.before)}"

    def _ordered(self, values: Floats) -> str:
        sizes = figures(weights(values, self.framework))
        tiers = (", ".join(f"{self.names[k]} {sizes[k]}" for k in tier) for tier in strata(values))
        return (" ≫ " if self.framework == Framework.OT else ", ").join(tiers)

    def _form(self, candidate: int) -> str:
        form = symbols(self.grammar.candidates[candidate])
        if self.framework == Framework.OT:
            return form
        penalty = penalties(self.grammar.marks[[candidate]], self.step.disharmonies, self.framework)
        return f"{form} (harmony {figures(-penalty)[0]})"

    def _parses(self) -> Iterator[tuple[str, str]]:
        step, marks, parser = self.step, self.grammar.marks, self.settings.parser
        title = "Parses" if len(step.word.parses) > 1 else "Parse"
        for place, parse in enumerate(self.parses):
            yield title * (place == 0), f"{letter(place)}. {self._form(parse)}"
            margins = marks[step.produced] - marks[parse]
            for sign, side in (("W", margins > 0), ("L", margins < 0)):
                names = ", ".join(self.names[k] for k in self.order if side[k])
                yield "", f"   {sign}: {names or 'none'}"
            if parser in (Parser.ERC, Parser.ERC_NOISY):
                values = step.before if parser == Parser.ERC else step.disharmonies
                yield "", f"   LW distance: {count(lw_distance(margins, values))}"
        if more := len(step.word.parses) - len(self.parses):
            yield "", f"and {more:,} more"

    def _moves(self) -> Iterator[tuple[str, str]]:
        before, after = self.step.before, self.step.after
        if (before == after).all():
            yield "Moved", "nothing"
        for title, moved in (("Raised", after > before), ("Lowered", after < before)):
            for place, k in enumerate(self.order[moved[self.order]]):
                old, new = figures([before[k], after[k]])
                yield title * (place == 0), f"{self.names[k]} from {old} to {new}"


def write_history(history: History, path: AnyPath) -> None:
    """Save a CSV row for each moment: the data seen, the errors so far, and every value."""
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["data", "errors", *map(as_text, history.names)])
        for data, errors, values in zip(history.data, history.errors, history.values, strict=True):
            writer.writerow([data, errors, *values.tolist()])
