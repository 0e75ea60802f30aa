"""A run in progress: the kernel's state, and the means to move it on."""

import math
from collections.abc import Sequence

import numpy as np

from otk.kernel import layout, loop
from otk.kernel.build import assembly, user_code
from otk.kernel.build.compiling import entry
from otk.kernel.state import NONE, Positions
from otk.learning import presentation
from otk.learning.history import History
from otk.learning.shared import Order, Stepping
from otk.learning.trace import Step, Trace
from otk.learning.updates import Update
from otk.model.grammar import Floats, Grammar
from otk.model.language import Language
from otk.results import Progress

NO_LIMIT = layout.NEVER


class Run:
    """Stopping and going on never changes the result for a seed, and nor does watching.

    It records its values when the data reach each of the sorted `moments`, and its first `trace`
    errors. Without `shortcuts`, every datum and every EIP sample is evaluated in full.
    """

    def __init__(
        self,
        grammar: Grammar,
        language: Language,
        settings: Stepping,
        moments: Sequence[int] = (),
        trace: int = 0,
        progress: Progress | None = None,
        *,
        shortcuts: bool = True,
    ) -> None:
        self.grammar, self.language, self.settings = grammar, language, settings
        self._moments, self._trace, self._progress = moments, trace, progress
        self._steps: list[Step] = []
        self.iterations, seed, fixed = settings.iterations, settings.seed, settings.fixed
        self._framework, self._parser, update = settings.framework, settings.parser, settings.update
        self.state = state = layout.state(
            grammar,
            language,
            self._framework,
            noise=settings.noise,
            seed=seed,
            length=self.iterations,
            screened=shortcuts and update.facts.gradual,
            fixed=fixed,
            moments=moments,
            lending=bool(self._parser.digest or update.digest),
        )
        self.rules, self.tally, self.screen = state.rules, state.tally, state.screen
        self.values = state.constraints.values
        self.values[:] = _spaced(list(settings.values), fixed)
        state.constraints.base[:] = state.constraints.before[:] = self.values
        for name in ("plasticity", "plasticity_noise", "leak", "chews"):
            self.rules[name] = getattr(settings, name)
        self.rules["resamples"] = self._parser.facts.resamples
        self.rules["may_decline"] = self._parser.facts.may_decline
        if settings.chews > 1:
            state.words.table["screened"] = False
        self.tally["watching"] = not language.varies
        self.use(update)
        self._advance = entry(loop.advance)
        self._blocks = presentation.blocks(language, settings.order, self.iterations, seed)
        self._block = np.empty(0, np.uint32)
        self._block_end = NO_LIMIT if settings.order == Order.RANDOM else 0

    @property
    def data(self) -> int:
        return int(self.tally["data"])

    @property
    def errors(self) -> int:
        return int(self.tally["errors"])

    def use(self, update: str) -> None:
        """Go on with another update rule."""
        self._update = Update.named(update)
        self.rules["backtracks"] = self._update.facts.backtracks
        parts = assembly.addresses(self._framework, self._parser, self._update)
        self.state = self.state._replace(parts=parts)

    def reset(self, values: Sequence[float] | Floats) -> None:
        self.values[:] = values
        self.tally["version"] += 1

    def reached(self, data: int) -> bool:
        """Whether this many data have been heard, and chewed to the end."""
        return self.data >= data and not self.tally["chews_left"]

    def advance(self, data: int, errors: int = NO_LIMIT) -> None:
        """Learn until there have been this many `data` or `errors`."""
        while not self.reached(data) and (before := self.errors) < errors:
            if self.reached(self._block_end):
                self._block = next(self._blocks)
                self._block_end += presentation.BLOCK
            tracing = len(self._steps) < self._trace
            self._enter(self._block, min(data, self._block_end), before + 1 if tracing else errors)
            if tracing and self.errors > before:
                self._steps.append(self.latest_step())
            if self._progress:
                self._progress(self.data, self.iterations)

    def history(self) -> History | None:
        past, data = self.state.moments, np.array(self._moments)
        return History(self.grammar.names, data, past.errors, past.values) if len(data) else None

    def trace(self) -> Trace:
        return Trace.of(self._steps, self.grammar, self.settings)

    def step(self, word: int, disharmonies: Sequence[float] | Floats) -> Step:
        """Hear one word, and produce it under these noisy values."""
        self.state.noisy.values[:] = disharmonies
        self.state.constraints.before[:] = self.values
        self.rules["given"], self.tally["parse"] = True, NONE
        words = self.state.words.table  # covers are for drawn noise, so do without them
        self.rules["screened"] = words["screened"] = words["epoch"] = 0
        self.screen.anchors["version"], self.screen.anchors["patience"] = 0, NO_LIMIT
        data = self.data + 1
        while not self.reached(data):
            self._enter(np.array([word], np.uint32), data, NO_LIMIT)
        self.rules["given"] = False
        return self.latest_step()

    def latest_step(self) -> Step:
        parse = int(self.tally["parse"])
        return Step(
            datum=self.data,
            word=self.language.words[self.tally["word"]],
            disharmonies=self.state.noisy.values.copy(),
            produced=int(self.tally["produced"]),
            parse=None if parse == NONE else parse,
            before=self.state.constraints.before.copy(),
            after=self.values.copy(),
        )

    def _enter(self, sequence: Positions, data: int, errors: int) -> None:
        self._advance(self.state, sequence, data, errors)
        if self.tally["failure"]:
            raise user_code.failure(self.state, self._parser, self._update)


def _spaced(values: list[float], fixed: list[tuple[int, int, float]]) -> list[float]:
    """Open the gaps by raising the higher constraint: lowering could make a weight negative."""
    while short := [
        (h, low, gap) for h, low, gap in fixed if gap and values[h] - values[low] < gap
    ]:
        for high, low, gap in short:
            values[high] = max(values[low] + gap, math.nextafter(values[high], math.inf))
    return values
