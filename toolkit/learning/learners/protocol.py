"""What every learner is given, and what it has to say of itself."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from otk.learning.result import Result
from otk.model.grammar import Grammar
from otk.model.language import Language
from otk.options import Options
from otk.results import Progress

if TYPE_CHECKING:
    from otk.learning.settings import Settings


@dataclass(frozen=True)
class Task:
    """A run to make, with resolved settings. Watching it must not change its result.

    The history is to have the learner's state after each of the `moments`, which count
    iterations in rising order, and the trace its first `trace` errors.
    """

    grammar: Grammar
    language: Language
    settings: "Settings"
    moments: tuple[int, ...] = ()
    trace: int = 0
    progress: Progress | None = None


class Learner(ABC):
    """A module in this package adds learners by listing them in its `LEARNERS`.

    Its top must be quick to import, since every command that has settings reads it.
    """

    name: ClassVar[str]
    shared: ClassVar[tuple[str, ...]]  # the settings in `Shared` that make a difference to it
    options: ClassVar[type[Options]] = Options  # its own settings, which `Settings` gains
    statistics: ClassVar[Mapping[str, type]] = {}  # columns of its rows and keys of its JSON
    gradual: ClassVar[bool] = True  # whether it has a history
    unit: ClassVar[str] = "data"  # what its iterations count
    lexical: ClassVar[bool] = False  # whether it learns underlying forms
    traced: ClassVar[bool] = False  # whether it has errors to explain
    plot: ClassVar[str | None] = "history"  # the function in otk.plots that draws its result

    @abstractmethod
    def defaults(
        self, settings: "Settings", grammar: Grammar, language: Language
    ) -> Mapping[str, Any]:
        """Return values for the settings that are left as None, or refuse what makes no sense."""

    @abstractmethod
    def learn(self, task: Task) -> Result:
        """Return the result, which is of a subclass if this learner has more to show."""
