"""What an experiment will run: every language with every learner, several times."""

import hashlib
import itertools
import math
import numbers
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple, Self

from otk.errors import OtkError, nearest
from otk.experiments.languages import natural
from otk.experiments.seeds import SEEDS, first_seed, signature
from otk.learning.settings import Settings
from otk.model.data import Data
from otk.model.grammar import Grammar
from otk.model.language import Language, data_for, match

MAX_LEARNERS = 10_000
MAX_RUNS = 10_000_000
SETTINGS = tuple(field.name for field in fields(Settings) if field.name != "seed")


def grid(values: Mapping[str, Any]) -> list[Settings]:
    """Return every combination of the settings, each of which is one value or a list."""
    lists = {name: listed(name, value) for name, value in values.items()}
    if unknown := [name for name in lists if name not in SETTINGS]:
        similar = nearest(unknown[0], SETTINGS)
        raise OtkError(f'there is no setting "{unknown[0]}"; the nearest are {similar}.')
    if math.prod(map(len, lists.values())) > MAX_LEARNERS:
        raise OtkError(f"the settings have more than the limit of {MAX_LEARNERS:,} combinations.")
    names = [name for name in SETTINGS if name in lists]
    combinations = itertools.product(*(lists[name] for name in names))
    return [Settings(**dict(zip(names, each, strict=True))) for each in combinations]


def listed(name: str, value: Any) -> list[Any]:
    """Return a setting's values as a list."""
    several = isinstance(value, Iterable) and not isinstance(value, str | Mapping)
    values = list(value) if several else [value]
    if not values:
        raise OtkError(f"the list for {name} is empty; give it at least one value.")
    return values


class Trial(NamedTuple):
    """One run, counted from 1. Its `seed` takes the place of the one in `settings`."""

    name: str
    language: Language
    settings: Settings
    run: int
    seed: int


@dataclass(frozen=True, eq=False)
class Design:
    """The trials of an experiment, numbered from 0: by language, then learner, then run.

    `settings[language][learner]` are resolved. One of `seeds` is the experiment's seed, from which
    each run's own is derived; several are the runs' own; none means that one is yet to be chosen.
    """

    grammar: Grammar
    names: tuple[str, ...]
    languages: tuple[Language, ...]
    settings: tuple[tuple[Settings, ...], ...]
    runs: int
    seeds: tuple[int, ...]
    sources: tuple[str, ...]

    @classmethod
    def checked(
        cls,
        grammar: Grammar,
        languages: Iterable[tuple[str, Data]],
        learners: Sequence[Settings],
        runs: int | None = None,
        seed: int | Iterable[int] | None = None,
    ) -> Self:
        """Match every language and resolve every learner, so that no run can be refused later."""
        runs, seeds = _runs_and_seeds(runs, seed)
        learners = [replace(learner, seed=0) for learner in learners]
        matched: dict[str, tuple[Language, tuple[Settings, ...]]] = {}
        sources = [grammar.source]
        kept: dict[Any, Any] = {}  # a typology's languages share most words and all settings

        def shared(items: Iterable[Any]) -> tuple[Any, ...]:
            return tuple(kept.setdefault(item, item) for item in items)

        for name, data in languages:
            if name in matched:
                cause = f'two languages are called "{name}"; give each once, under its own name.'
                raise OtkError(cause, data.source)
            if (len(matched) + 1) * len(learners) * runs > MAX_RUNS:
                raise OtkError(f"the experiment has more than the limit of {MAX_RUNS:,} runs.")
            data = data_for(grammar, data)
            try:
                language = match(grammar, data)
            except OtkError as error:
                raise OtkError(error.cause, error.file or name, error.line) from None
            try:
                resolved = shared(learner.resolved(grammar, language) for learner in learners)
            except OtkError as error:  # if an earlier language passed, this one is to blame
                raise OtkError(error.cause, (data.source or name) if matched else None) from None
            matched[name] = Language(shared(language.words), shared(language.tokens)), resolved
            sources.append(data.source)
        if not matched:
            raise OtkError("there are no languages; name at least one file or folder.")
        names = tuple(sorted(matched, key=natural))
        found, settings = zip(*(matched[name] for name in names), strict=True)
        return cls(grammar, names, found, _distinct(settings), runs, seeds, tuple(sources))

    def __len__(self) -> int:
        return len(self.names) * len(self.settings[0]) * self.runs

    def __getitem__(self, number: int) -> Trial:
        cell, run = divmod(number, self.runs)
        language, learner = divmod(cell, len(self.settings[0]))
        name, settings = self.names[language], self.settings[language][learner]
        if len(self.seeds) > 1:
            seed = self.seeds[run]
        else:
            seed = (
                first_seed(self.seeds[0], name, signature(settings, settings, self.grammar)) + run
            ) % SEEDS
        return Trial(name, self.languages[language], settings, run + 1, seed)

    def identity(self) -> dict[str, Any]:
        """Return, ready for JSON, all that decides the rows. File names and layout do not."""
        grammar = self.grammar
        marks = hashlib.sha256(grammar.marks.tobytes()).hexdigest()
        constraints = [(c.name, c.ranking, c.plasticity) for c in grammar.constraints]
        shape = (grammar.starts.tolist(), grammar.candidates, grammar.fixed_rankings)
        languages = (
            _digest([(word.output, word.parses) for word in language.words], language.tokens)
            for language in self.languages
        )
        learners = dict.fromkeys(itertools.chain.from_iterable(self.settings))
        return {
            "grammar": _digest(constraints, marks, shape),
            "languages": dict(zip(self.names, languages, strict=True)),
            "settings": [{name: getattr(each, name) for name in SETTINGS} for each in learners],
            "runs": self.runs,
            "seed": list(self.seeds),
        }


def whole(name: str, value: object, most: int) -> int:
    """Return `value` if it is a whole number from 1 to `most`."""
    if not isinstance(value, numbers.Integral) or not 1 <= int(value) <= most:
        raise OtkError(f"{name} must be a whole number from 1 to {most:,}, not {value!r}.")
    return int(value)


def _runs_and_seeds(runs: int | None, seed: Any) -> tuple[int, tuple[int, ...]]:
    checked = (Settings(seed=each).seed for each in listed("seed", seed))
    seeds = tuple(dict.fromkeys(each for each in checked if each is not None))
    if len(seeds) > 1:
        if runs not in (None, len(seeds)):
            raise OtkError(f"{len(seeds)} seeds make {len(seeds)} runs; leave out --runs.")
        return len(seeds), seeds
    return whole("runs", 10 if runs is None else runs, MAX_RUNS), seeds


def _distinct(settings: Sequence[tuple[Settings, ...]]) -> tuple[tuple[Settings, ...], ...]:
    """Drop learners that repeat another, as when a list names both a default and its value."""
    return tuple(zip(*dict.fromkeys(zip(*settings, strict=True)), strict=True))


def _digest(*content: object) -> str:
    return hashlib.sha256(ascii(content).encode()).hexdigest()
