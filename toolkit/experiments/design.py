"""What an experiment will run: every language with every learner, several times."""

import hashlib
import itertools
import json
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

from otk.errors import OtkError
from otk.experiments import earlier
from otk.experiments.seeds import digest, first_seed, signature
from otk.learning.measuring import PANEL, Measures, Test, held_out
from otk.learning.settings import Settings
from otk.model.grammar import Grammar
from otk.model.language import Language
from otk.model.settings import SEEDS
from otk.options import SWITCH, number, option, whole

MAX_LEARNERS = 10_000
MAX_RUNS = 10_000_000
MAX_GENERATIONS = 10_000
SETTINGS = tuple(name for name in Settings.declared() if name != "seed")
_MEASURES = Measures.declared()


@dataclass(frozen=True)
class Recording(Measures):
    """What to measure of each run. Only the words held out change what its first learner does."""

    test: Any = _MEASURES["test"].field(
        help="Words to test each grammar on, or a folder with a file for each language."
    )
    criterion: float = _MEASURES["criterion"].field(
        default=0.9, help=f"{_MEASURES['criterion'].help} 0 for none.", kind=number(0, 1)
    )
    history: int | None = option(
        None, "Record each run's accuracy at this many moments.", whole(2, 1000), PANEL
    )
    by_word: bool = option(
        False,
        "Record each word's accuracy over time too, and its age of acquisition.",
        SWITCH,
        PANEL,
    )
    generations: int | None = option(
        None,
        "Make each run a chain of this many learners, each of which hears the one before it. "
        "--iterations is then the bottleneck.",
        whole(1, MAX_GENERATIONS),
        PANEL,
    )


def grid(values: Mapping[str, Any]) -> list[Settings]:
    """Return every combination of the settings, each of which is one value or a list."""
    lists = {name: as_list(name, value) for name, value in values.items()}
    if math.prod(map(len, lists.values())) > MAX_LEARNERS:
        raise OtkError(f"the settings have more than the limit of {MAX_LEARNERS:,} combinations.")
    names = [name for name in SETTINGS if name in lists]
    combinations = itertools.product(*(lists[name] for name in names))
    learners = [Settings(**dict(zip(names, each, strict=True))) for each in combinations]
    for name in names:
        if all(name in each.unused for each in learners):  # treated as in a single run
            Settings.for_one_run({"learner": learners[0].learner, name: lists[name][-1]})
    return learners


def as_list(name: str, value: Any) -> list[Any]:
    """Return a setting's values as a list."""
    several = isinstance(value, Iterable) and not isinstance(value, str | Mapping)
    values = list(value) if several else [value]
    if not values:
        raise OtkError(f"the list for {name} is empty; give it at least one value.")
    return values


class Target(NamedTuple):
    """A language under one grammar, which has a name only if the experiment has several."""

    name: str
    grammar: Grammar
    language: Language
    test: Test | None = None
    grammar_name: str = ""
    rankings: int | None = None  # its R-volume, if a typology has counted it


class Trial(NamedTuple):
    """One generation of one run, both counted from 1. The run's `seed` replaces that in `settings`.

    `by_language` names the settings whose default is not the same for all the languages.
    """

    target: Target
    place: int  # of the target in the design
    settings: Settings
    by_language: str
    run: int
    seed: int
    generation: int = 1


@dataclass(frozen=True, eq=False)
class Design:
    """The trials of an experiment, numbered from 0: by target, learner, run and generation.

    `learners` are the distinct ones among those `asked` for, and `settings[target][learner]` are
    resolved, by the defaults of the format in which the experiment `began`. One of `seeds` is the
    experiment's seed, from which each run's own is derived; several are the runs' own; none means
    that one is yet to be chosen. `sources` are the files that were read.
    """

    targets: tuple[Target, ...]
    runs: int
    seeds: tuple[int, ...]
    measuring: Recording
    sources: tuple[str, ...]
    asked: tuple[Settings, ...]
    began: int = earlier.FORMAT
    learners: tuple[Settings, ...] = ()
    settings: tuple[tuple[Settings, ...], ...] = field(default=(), repr=False)
    recipe: Mapping[str, Any] = field(default_factory=dict, repr=False)  # to open the inputs again

    @classmethod
    def checked(
        cls,
        targets: Sequence[Target],
        learners: Sequence[Settings],
        runs: int | None = None,
        seed: int | Iterable[int] | None = None,
        measuring: Recording = Recording(),
        sources: Iterable[str] = (),
    ) -> Self:
        """Resolve every learner for every language, so that no run can be refused later."""
        runs, seeds = _runs_and_seeds(runs, seed)
        if len(targets) * len(set(learners)) * runs * (measuring.generations or 1) > MAX_RUNS:
            raise OtkError(f"the experiment has more than the limit of {MAX_RUNS:,} runs.")
        if measuring.generations and any(each.to_dict()["order"] == "file" for each in learners):
            raise OtkError("what a generation says has no file order; use --order shuffled.")
        if measuring.generations and measuring.hold_out:
            raise OtkError(
                "words that are held out would be lost to later generations; "
                "leave out --hold-out, and narrow the bottleneck with --iterations."
            )
        if measuring.by_word and not measuring.history:
            measuring = replace(measuring, history=20)
        for target in targets if measuring.hold_out else ():
            try:
                held_out(target.grammar, target.language, measuring.hold_out or 0, 0)
            except OtkError as error:
                raise OtkError(error.cause, target.name) from None
        _digests(learners)
        return cls(
            tuple(targets), runs, seeds, measuring, tuple(sources), tuple(learners)
        ).resolved()

    def resolved(self, began: int = earlier.FORMAT) -> Self:
        """Fill in the learners' settings."""
        learners = [replace(each, seed=0) for each in self.asked]
        kept: dict[Settings, Settings] = {}  # thousands of languages share a few settings
        table: list[list[Settings]] = []
        for target in self.targets:
            inputs = target.grammar, target.language
            try:
                row = [earlier.resolved(each, *inputs, began) for each in learners]
            except OtkError as error:  # if an earlier target passed, this one is to blame
                place = f"{target.grammar_name} {target.name}".strip() if table else None
                raise OtkError(error.cause, error.file or place, error.line) from None
            table.append([kept.setdefault(each, each) for each in row])
        # A learner may repeat another, as when a list names both a default and its value.
        distinct: dict[tuple[Settings, ...], Settings] = {}
        for learner, column in zip(self.asked, zip(*table, strict=True), strict=True):
            distinct.setdefault(column, learner)
        settings = tuple(zip(*distinct, strict=True))
        return replace(self, began=began, learners=tuple(distinct.values()), settings=settings)

    def __len__(self) -> int:
        return len(self.targets) * len(self.learners) * self.runs * self.generations

    def __getitem__(self, number: int) -> Trial:
        chain, generation = divmod(number, self.generations)
        cell, run = divmod(chain, self.runs)
        target, learner = divmod(cell, len(self.learners))
        seed = self.seeds[run] if len(self.seeds) > 1 else (self._first_seeds[cell] + run) % SEEDS
        settings, by_language = self.settings[target][learner], self.by_language[learner]
        return Trial(
            self.targets[target], target, settings, by_language, run + 1, seed, generation + 1
        )

    @property
    def generations(self) -> int:
        """The number of rows that each run has."""
        return self.measuring.generations or 1

    @cached_property
    def constraints(self) -> tuple[str, ...]:
        return tuple(
            dict.fromkeys(name for target in self.targets for name in target.grammar.names)
        )

    @cached_property
    def by_language(self) -> tuple[str, ...]:
        """For each learner, the settings that differ among the languages of one grammar."""
        grammars = [target.grammar_name for target in self.targets]
        return tuple(
            " ".join(
                name
                for name in SETTINGS
                if len({(g, vars(each)[name]) for g, each in kinds}) > len(set(grammars))
            )
            for column in zip(*self.settings, strict=True)
            for kinds in [set(zip(grammars, column, strict=True))]
        )

    def identity(self) -> dict[str, Any]:
        """Return, as JSON has it, all that decides the rows. File names and layout do not.

        What is absent or at its default is left out, so that older records still compare equal.
        """
        tested = [target.test for target in self.targets if target.test]
        every = [target.grammar for target in self.targets] + [each.grammar for each in tested]
        grammars = {id(grammar): grammar for grammar in every}
        digests = {key: _grammar_digest(grammar) for key, grammar in grammars.items()}
        used = [digests[id(target.grammar)] for target in self.targets]
        languages = {
            f"{target.grammar_name} {target.name}".strip(): language_digest(target.language)
            for target in self.targets
        }
        tests = [(digests[id(each.grammar)], language_digest(each.language)) for each in tested]
        usual = vars(Recording())
        identity = {
            "grammar": digest(used) if len(set(used)) > 1 else used[0],
            "languages": languages,
            "tests": tests and digest(tests),
            "settings": list({str(each): each for each in self._signatures}.values()),
            "functions": _digests(self.learners),
            "measures": {name: v for name, v in vars(self.measuring).items() if v != usual[name]},
            "runs": self.runs,
            "seed": self.seeds,
        }
        return dict(json.loads(json.dumps({k: v for k, v in identity.items() if v}, default=str)))

    @property
    def _signatures(self) -> Iterable[dict[str, Any]]:
        for target, row in zip(self.targets, self.settings, strict=True):
            for learner, settings in zip(self.learners, row, strict=True):
                yield signature(learner, settings, target.grammar)

    @cached_property
    def _first_seeds(self) -> list[int]:
        names = (target.name for target in self.targets for _ in self.learners)
        cells = zip(names, self._signatures, strict=True)
        return [first_seed(self.seeds[0], name, learner) % SEEDS for name, learner in cells]


def _runs_and_seeds(runs: int | None, seed: Any) -> tuple[int, tuple[int, ...]]:
    checked = (Settings(seed=each).seed for each in as_list("seed", seed))
    seeds = tuple(dict.fromkeys(each for each in checked if each is not None))
    if len(seeds) > 1:
        if runs not in (None, len(seeds)):
            raise OtkError(f"{len(seeds)} seeds make {len(seeds)} runs; leave out --runs.")
        return len(seeds), seeds
    return whole(1, MAX_RUNS).check("runs", 10 if runs is None else runs), seeds


def _digests(learners: Iterable[Settings]) -> dict[str, str]:
    """Return the hash of the source of each of the user's own functions."""
    found: dict[str, str] = {}
    for value in (value for learner in learners for value in vars(learner).values()):
        if (own := getattr(value, "digest", None)) and found.setdefault(str(value), own) != own:
            raise OtkError(f'two different functions are called "{value}"; rename one.')
    return found


def _grammar_digest(grammar: Grammar) -> str:
    constraints = [(c.name, c.ranking, c.plasticity) for c in grammar.constraints]
    shape = (grammar.starts.tolist(), grammar.candidates, grammar.fixed_rankings)
    extras = {name: v for name in ("a_priori", "pairs", "lexicon") if (v := getattr(grammar, name))}
    marks = hashlib.sha256(grammar.marks.tobytes()).hexdigest()
    return digest(constraints, marks, shape, *extras.items())


def language_digest(language: Language) -> str:
    words = [(word.output, word.parses, *word.morphemes) for word in language.words]
    return digest(words, language.tokens)
