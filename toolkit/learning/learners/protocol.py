"""What every learner is given, and what it has to hand back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from otk.learning.history import History
from otk.learning.trace import Trace
from otk.model.grammar import Grammar
from otk.model.language import Language
from otk.options import Options
from otk.prediction.inputs import HiddenInputs
from otk.results import Part, Progress

Own = TypeVar("Own")  # a learner's settings, with every default filled in


@dataclass(frozen=True)
class Task(Generic[Own]):
    """A run to make. Watching it must not change its result.

    The history is to have the learner's state after each of the `moments`, which count
    iterations in rising order, and the trace its first `trace` errors.
    """

    grammar: Grammar
    language: Language
    settings: Own
    moments: tuple[int, ...] = ()
    trace: int = 0
    progress: Progress | None = None
    target: Language | None = None  # what it is judged on, if that is not what it hears


@dataclass(frozen=True)
class Learned:
    """The grammar is measured under this `noise` and `seed`. `notes` gives what else to show."""

    grammar: Grammar
    statistics: Mapping[str, Any]
    noise: float = 0.0
    seed: int = 0
    history: History | None = None
    trace: Trace = Trace()
    notes: Callable[[], Iterable[Part]] = tuple


class Learner(ABC, Generic[Own]):
    """A module in this package adds learners by listing them in its `LEARNERS`.

    Its top must be quick to import, since every command that has settings reads it.
    """

    name: str
    shared: tuple[str, ...]  # the settings in `Shared` that make a difference to it
    options: ClassVar[type[Options]] = Options  # its own settings, which `Settings` gains
    statistics: ClassVar[Mapping[str, type]] = {}  # columns of its rows and keys of its JSON
    hidden_inputs: ClassVar[HiddenInputs] = HiddenInputs.PARSED  # as it learns, so it is judged
    gradual: ClassVar[bool] = True  # whether it has a history
    unit: ClassVar[str] = "data"  # what its iterations count
    lexical: ClassVar[bool] = False  # whether it learns underlying forms
    traced: ClassVar[bool] = False  # whether it has errors to explain
    plot: ClassVar[str] = "history"  # the function in otk.plots that draws its result

    @abstractmethod
    def resolve(self, asked: Any, grammar: Grammar, language: Language) -> Own:
        """Turn the `Settings` that were asked for into its own, or refuse what makes no sense.

        Fields that are named as settings are recorded as those.
        """

    @abstractmethod
    def learn(self, task: Task[Own]) -> Learned: ...
