"""A user's own learner: a plain class, which hears one datum at a time and is not compiled."""

import inspect
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import Any, ClassVar, Self

import numpy as np

from otk.errors import OtkError
from otk.kernel.build import sources
from otk.kernel.routines import Routine
from otk.learning import learners, presentation
from otk.learning.class_digest import class_digest
from otk.learning.history import History
from otk.learning.learners.gla import Gla
from otk.learning.learners.protocol import Learned, Task
from otk.learning.shared import Order, Shared, Stepping
from otk.model import optima
from otk.model.framework import Framework
from otk.model.grammar import Floats, Grammar, Ints
from otk.model.language import Language, Word

OFFERED = ("plasticity", "noise", "framework", "fixed")  # to an __init__ that names them
_STEPPING = "parser update stages decrement cooling plasticity_noise chews leak"
_USAGE = "a class with __init__(self, values, rng) and hear(self, marks, parses)"
_STRIDE = 256  # data between two reports of progress, which is also when a run can be stopped


class UserClass(Routine):
    """The value of the setting `learner`, for a user's own. Its `function` is the class."""

    noun = decorator = "learner"
    built_in: ClassVar[dict[str, Any]] = {}

    @classmethod
    def _own(cls, name: str, function: Any) -> Self:
        cls._check(function)
        name = f"user:{name}" if name.lower() in learners.LEARNERS else name
        return cls(name, function, cls._facts(name, function), class_digest(function))

    @classmethod
    def _check(cls, function: Any) -> None:
        if not isinstance(function, type) or not callable(getattr(function, "hear", None)):
            raise OtkError(f"your own learner must be {_USAGE}.")
        try:
            inspect.signature(function).bind(None, None, **dict.fromkeys(_asks(function)))
        except TypeError as error:
            cause = f"the learner {function.__name__} must be {_USAGE} ({error})."
            more = f" __init__ may also take {', '.join(OFFERED)}."
            raise _fault(function, cause + more) from None


class Adapter(Gla):
    """Lets a user's class stand where one of otk's learners does. It has the GLA's defaults."""

    statistics: ClassVar[Mapping[str, type]] = {}
    traced = False

    def __init__(self, user: UserClass) -> None:
        self.user, self.name = user, str(user)
        unused = {*_STEPPING.split(), *({"plasticity"} - {*_asks(user.function)})}
        self.shared = tuple(name for name in Gla.shared if name not in unused)

    def resolve(self, asked: Shared, grammar: Grammar, language: Language) -> Stepping:
        own, facts = super().resolve(asked, grammar, language), self.user.facts
        self.user.require(own.framework)
        if own.fixed and "fixed" not in _asks(self.user.function):
            raise OtkError(
                f"the learner {self.name} cannot know of the grammar's fixed rankings; give its "
                "__init__ the argument `fixed`, or use --no-fixed-rankings."
            )
        if asked.noise is None and facts.noise is not None:
            return replace(own, noise=facts.noise)
        return own

    def learn(self, task: Task[Stepping]) -> Learned:
        own, grammar, kind = task.settings, task.grammar, self.user.function
        readings = _readings(grammar, task.language)
        plain = [each[0] if len(each) == 1 else None for each in readings]
        offers = {name: getattr(own, name) for name in _asks(kind)}
        moments, done, past = {*task.moments}, 0, []
        rng, words = np.random.default_rng([own.seed, 4]), task.language.words
        with _blamed(kind, lambda: done):
            learner = kind(np.array(own.values, float), rng, **offers)
            hear = learner.hear
        if 0 in moments:
            past.append(_values(learner, grammar, done))
        for stretch in _stretches(task):
            with _blamed(kind, lambda: done):  # noqa: B023
                for w in stretch:
                    if (reading := plain[w]) is None:
                        values = _values(learner, grammar, done)
                        reading = readings[w][_input(grammar, words[w], values, own.framework)]
                    done += 1
                    hear(*reading)
            if done in moments:
                past.append(_values(learner, grammar, done))
            if task.progress:
                task.progress(done, own.iterations)
        learned = grammar.with_values(_values(learner, grammar, done), own.framework)
        data = np.array(task.moments)
        history = History(grammar.names, data, None, np.array(past)) if past else None
        note = f"Its values were judged in the framework {own.framework}."
        return Learned(learned, {}, own.noise, own.seed, history, notes=lambda: [note])


@lru_cache(maxsize=16)
def _asks(kind: type) -> list[str]:
    return [name for name in inspect.signature(kind).parameters if name in OFFERED]


def _stretches(task: Task[Stepping]) -> Iterator[list[int]]:
    """Yield the words to be heard, a few at a time, and with a break at each of the moments."""
    own, counts, size = task.settings, task.language.counts, presentation.BLOCK
    blocks = presentation.blocks(task.language, own.order, own.iterations, own.seed)
    rng, moments = np.random.default_rng([own.seed, 5]), np.array(task.moments, int)
    for start in range(0, own.iterations, size):
        length = min(size, own.iterations - start)
        if own.order == Order.RANDOM:
            words = rng.choice(len(counts), length, p=counts / counts.sum()).tolist()
        else:
            words = next(blocks).tolist()
        inside = moments[(start < moments) & (moments < start + length)] - start
        for first, end in pairwise(sorted({*range(0, length, _STRIDE), *inside.tolist(), length})):
            yield words[first:end]


def _readings(grammar: Grammar, language: Language) -> list[list[tuple[Floats, Ints]]]:
    """For each word, and each input that it may have, the arguments of `hear`."""

    def reading(word: Word, tableau: int) -> tuple[Floats, Ints]:
        start, end = grammar.starts[tableau : tableau + 2].tolist()
        rows = np.array([parse - start for parse in word.parses if start <= parse < end])
        rows.flags.writeable = False
        return grammar.marks[start:end], rows

    return [[reading(word, t) for t in word.tableaux] for word in language.words]


def _input(grammar: Grammar, word: Word, values: Floats, framework: Framework) -> int:
    """Take a hidden input to be that of the best parse, and return its place in `word.tableaux`."""
    best = optima.optima(grammar.marks[list(word.parses)], values, framework)[0]
    return word.tableaux.index(grammar.tableau_of(word.parses[best]))


def _values(learner: Any, grammar: Grammar, done: int) -> Floats:
    kind, count = type(learner), len(grammar.names)
    with _blamed(kind, lambda: done):
        values = np.array(learner.values, float)
    if values.shape != (count,) or not np.isfinite(values).all():
        raise _fault(
            kind,
            f"the learner {kind.__name__} must keep {count} finite numbers in self.values, one "
            f"for each constraint, but after {done:,} data it had {values.tolist()}.",
        )
    return values


@contextmanager
def _blamed(kind: type, done: Callable[[], int]) -> Iterator[None]:
    """Turn an exception in the user's code into one message, with its file and line."""
    try:
        yield
    except (Exception, SystemExit) as error:
        if isinstance(error, OtkError) and error.file:
            raise
        when = f"at datum {done():,}" if done() else "at its start"
        cause = f"the learner {kind.__name__} stopped {when} with {type(error).__name__}: {error}"
        raise _fault(kind, cause.rstrip(": "), error) from None


def _fault(kind: Any, cause: str, error: BaseException | None = None) -> OtkError:
    """Point at the innermost line in a file that defines the class, or else at its `hear`."""
    methods = (each for base in kind.__mro__ for each in vars(base).values())
    files = {sources.place(each)[0] for each in methods if inspect.isfunction(each)}
    frames = traceback.extract_tb(error.__traceback__) if error else []
    places = [(frame.filename, frame.lineno) for frame in frames if frame.filename in files]
    if not places and inspect.isfunction(hear := inspect.unwrap(kind.hear)):
        places = [sources.place(hear)]
    return OtkError(cause, *(places[-1] if places else ()))
