"""A run in progress: the kernel's state, and the means to move it on."""

from collections.abc import Callable, Sequence

import numpy as np

from otk.errors import OtkError
from otk.learning import layout, presentation
from otk.learning.kernel import chance, state as arrays
from otk.learning.kernel.loop import advance
from otk.learning.result import Step
from otk.learning.settings import Order, Settings
from otk.model.framework import Framework
from otk.model.grammar import Floats, Grammar
from otk.model.language import Language, Word

NO_LIMIT = 2**62


class Run:
    """Takes resolved settings. Stopping and going on never changes the result for a seed.

    Without `shortcuts`, every datum and every EIP sample is evaluated in full. A `frozen` run
    makes errors but learns nothing from them.
    """

    def __init__(
        self,
        grammar: Grammar,
        language: Language,
        settings: Settings,
        *,
        shortcuts: bool = True,
        frozen: bool = False,
        update: str | None = None,
    ) -> None:
        self.grammar, self.language, self.settings = grammar, language, settings
        self.iterations = settings.iterations or 0
        seed, width = settings.seed or 0, len(grammar.constraints)
        ranked = settings.framework == Framework.OT
        tableaux = layout.tableaux(grammar.tableaux, ranked)
        words = layout.words(language, tableaux)
        fixed = grammar.fixed_rankings if settings.fixed_rankings else ()
        self.values = np.array(settings.initial_values(grammar))
        rules = _rules(settings, shortcuts and (not ranked or words.table["alone"].any()), frozen)
        self.screen = layout.screen(tableaux, words, rules)
        self.state = arrays.State(
            rules=rules,
            tally=np.zeros(1, arrays.TALLY)[0],
            rng=chance.seeded(seed),
            gaussians=np.zeros(32 * width),
            tableaux=tableaux,
            words=words,
            constraints=arrays.Constraints(
                values=self.values,
                before=self.values.copy(),
                base=self.values.copy(),
                saved=self.values.copy(),
                plasticities=np.array([c.plasticity for c in grammar.constraints]),
                fixed_rankings=np.array(fixed, np.uint32).reshape(-1, 2),
            ),
            still=layout.sample(width),
            noisy=layout.sample(width),
            fresh=layout.sample(width),
            outcomes=layout.outcomes(tableaux, words),
            screen=self.screen,
            mistakes=np.zeros(len(tableaux.marks), np.int64),
        )
        self.rules, self.tally = self.state.rules, self.state.tally
        if self.rules["screened"] and settings.chews == 1:
            words.table["screened"] = words.table["alone"]
        self.tally["version"] = self.tally["epoch"] = 1
        self.tally["first_correct"] = arrays.NONE
        self.tally["watching"] = not (language.varies or frozen)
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
        self.rules["update"] = arrays.Update[update.upper().replace("-", "_")]

    def reset(self, values: Sequence[float] | Floats) -> None:
        self.values[:] = values
        self.tally["version"] += 1

    def reached(self, data: int) -> bool:
        """Whether this many data have been heard, and chewed to the end."""
        return self.data >= data and not self.tally["chews_left"]

    def advance(
        self, data: int, errors: int = NO_LIMIT, pause: Callable[[], None] = lambda: None
    ) -> None:
        """Learn until there have been this many `data` or `errors`, calling `pause` often."""
        while not self.reached(data) and self.errors < errors:
            if self.reached(self._block_end):
                self._block = next(self._blocks)
                self._block_end += presentation.BLOCK
            self._enter(self._block, min(data, self._block_end), errors)
            pause()

    def step(self, word: int, disharmonies: Sequence[float] | Floats) -> Step:
        """Hear one word, and produce it under these noisy values."""
        self.state.noisy.values[:] = disharmonies
        self.state.constraints.before[:] = self.values
        self.rules["given"], self.tally["parse"] = True, arrays.NONE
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
            parse=None if parse == arrays.NONE else parse,
            before=self.state.constraints.before.copy(),
            after=self.values.copy(),
        )

    def wrong_words(self) -> tuple[Word, ...]:
        """Return the words that the current values get wrong without noise."""
        self.tally["auditing"] = True
        self._enter(self._block, self.data, self.errors)
        return tuple(
            self.language.words[w] for w in np.flatnonzero(self.state.words.table["wrong"])
        )

    def _enter(self, sequence: arrays.Positions, data: int, errors: int) -> None:
        advance(self.state, sequence, data, errors)
        if self.tally["diverged"]:
            raise OtkError(
                f"the values grew beyond all bounds after {self.data:,} data; "
                "lower the plasticity or the leak."
            )


def _rules(settings: Settings, shortcuts: bool, frozen: bool) -> arrays.Records:
    framework = Framework.named(settings.framework or Framework.OT)
    parser, update = (n.upper().replace("-", "_") for n in (settings.parser, settings.update))
    if settings.learner == "random":
        parser, update = "NONE", "RANDOM"
    screened = (
        shortcuts
        and framework in (Framework.OT, Framework.HG)
        and bool(settings.noise)
        and update != "RANDOM"
    )
    fields = {
        "noise": settings.noise,
        "plasticity": settings.plasticity,
        "plasticity_noise": settings.plasticity_noise,
        "leak": settings.leak,
        "floor": framework.floor,
        "parser": arrays.Parser[parser],
        "update": arrays.Update["NONE" if frozen else update],
        "chews": settings.chews,
        "ranked": framework == Framework.OT,
        "exponential": framework.is_exponential,
        "maxent": framework.is_maxent,
        "screened": screened,
        "given": False,
    }
    return np.array([tuple(fields[name] for name in arrays.RULES.names or ())], arrays.RULES)[0]
