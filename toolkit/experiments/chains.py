"""Iterated learning: what one generation hands to the next, and what its language is called."""

from functools import lru_cache
from typing import Any, NamedTuple

from otk.experiments.design import Design, Trial
from otk.experiments.seeds import digest
from otk.learning.result import Result
from otk.learning.settings import Settings
from otk.model.language import Language

Forms = frozenset[tuple[int, ...]]  # the parses of each word, however it is spelled or weighted


class Lesson(NamedTuple):
    """A learner is judged on the `language` of its teacher, whose `speech` it hears."""

    language: Language
    speech: Language | None = None  # a founding language is heard as it is


class Chain:
    """Follows one run from its founding language through its generations."""

    def __init__(self, design: Design, trial: Trial) -> None:
        target = trial.target
        founder = trial.settings.target(target.grammar, target.language)
        self.lesson, self._name = Lesson(target.language), target.name
        self._founder, self._varies = _forms(founder), founder.varies
        self._names = _names(design, target.grammar_name, trial.settings)

    def hand_on(self, result: Result, last: bool) -> dict[str, Any]:
        """Make this generation the teacher of the next, and return its columns."""
        # A language that is learned is handed on itself, with all that is cached about it.
        winners = result.language if result.success else result.spoken(noise=False)
        if not last:
            speech = result.spoken()
            self.lesson = Lesson(speech if self._varies else winners, speech)
        forms = _forms(winners)
        faithful = forms == self._founder
        name = self._name if faithful else self._names.get(forms)
        return {
            "faithful": None if self._varies else faithful,
            "end_language": name or f"other-{digest(sorted(forms))[:8]}",
        }


@lru_cache(maxsize=8)
def _names(design: Design, grammar: str, settings: Settings) -> dict[Forms, str]:
    """Of several languages that sound alike, the first gives its name."""
    return {
        _forms(settings.target(each.grammar, each.language)): each.name
        for each in reversed(design.targets)
        if each.grammar_name == grammar
    }


def _forms(language: Language) -> Forms:
    return frozenset(word.parses for word in language.words)
