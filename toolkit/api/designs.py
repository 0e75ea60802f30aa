"""From what a user gives to the design of an experiment."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from otk.analysis.typology.languages import Typology
from otk.api import recipes
from otk.api.languages import Languages, file_of, gather, natural, noting_once, several, stem
from otk.api.learning import input_frequencies, test_words
from otk.api.loading import GrammarLike, Reading, Values
from otk.errors import OtkError, nearest
from otk.experiments import record
from otk.experiments.design import SETTINGS, Design, Recording, Target, as_list, grid
from otk.files import AnyPath
from otk.learning.learners import default_for
from otk.learning.settings import Settings
from otk.model.grammar import Grammar
from otk.model.language import Language, data_for, match
from otk.results import listed
from otk.serial.learning import to_learn

Grammars: TypeAlias = "GrammarLike | Mapping[str, GrammarLike] | Iterable[GrammarLike]"


def design_of(
    grammar: Grammars,
    languages: Languages,
    options: Mapping[str, Any],
    *,
    learners: Sequence[Settings] = (),
    output: AnyPath | None = None,
) -> Design:
    """Open and check all that `otk.experiment` is given. `learners` take the place of a grid."""
    given = {name: v for name, v in options.items() if v is not None}
    reading, measuring = Reading.among(given), Recording.among(given)
    rest = {name: v for name, v in options.items() if name in (*SETTINGS, "ranking")}
    theories = _grammars(grammar)
    with noting_once():
        grammars = {name: reading.grammar(each, serial=True) for name, each in theories.items()}
    first = next(iter(grammars.values()))
    lists = _with_values(rest, first, reading)
    from_user = not learners
    if (named := lists.get("frequencies")) is not None:
        given_as = [named] if hasattr(named, "keys") else as_list("frequencies", named)
        lists["frequencies"] = [input_frequencies(each, reading) for each in given_as]
    if chosen := bool(learners) or lists.get("learner") is not None:
        learners = learners or grid(lists)
    # A folder of languages may hold the experiment's other files.
    tables = [each.source for each in grammars.values() if each.source and each.data is None]
    frequencies = lists.get("frequencies") or ()
    others = [file_of(each) for each in (reading.apriori, reading.lexicon, *frequencies)]
    ours = [*tables, *filter(None, others), *([output, record.beside(output)] if output else ())]
    found = gather(data_for(first, None) if languages is None else languages, ours)
    sources = _by_name(found, "languages")
    if not sources:
        raise OtkError("there are no languages; name at least one file or folder.")
    if len(sources) > 1000:
        logging.getLogger("otk").info(f"Checking {len(sources):,} languages before the first run.")
    tests = _tests(measuring.test, sources)
    lexical = all(each.algorithm.lexical for each in learners)
    targets = open_targets(grammars, sources, tests, reading, lexical)
    if from_user:  # a record's titles may be those of a table that it now holds itself
        reading.check_met()
    if isinstance(languages, Typology) and languages.volumes:
        targets = _with_volumes(targets, languages)
    if not chosen:  # a lexicon may come with the data, and it needs a learner of its own
        opened = [target.grammar for target in targets]
        needs = next((each for each in opened if each.lexicon or not each.marked), first)
        learners = grid(lists | {"learner": default_for(needs)})
    files = map(file_of, (*grammars.values(), *sources.values(), *tests.values(), *others))
    runs, seed, measuring = given.get("runs"), given.get("seed"), replace(measuring, test=None)
    design = Design.checked(targets, learners, runs, seed, measuring, filter(None, files))
    if not output:
        return design
    heard = languages if isinstance(languages, Typology) else sources
    recipe = recipes.recipe(theories, heard, tests, reading, learners, output)
    return replace(design, recipe=recipe)


def _with_volumes(targets: list[Target], typology: Typology) -> list[Target]:
    """Give the languages their R-volumes, under the grammar whose rankings were counted."""
    volumes, counted = Counter[str](), typology.grammar
    for member in typology.languages:
        volumes[member.overt] += member.rankings or 0
    own = {
        grammar: (grammar.tableaux, grammar.fixed_rankings)
        == (counted.tableaux, counted.fixed_rankings)
        for grammar in {target.grammar for target in targets}
    }
    return [
        each._replace(rankings=volumes[each.name]) if own[each.grammar] else each
        for each in targets
    ]


def _grammars(given: Grammars) -> dict[str, GrammarLike]:
    """Name the grammars, if there are several."""
    if not isinstance(given, Mapping):
        named = [(stem(each) or f"grammar{n}", each) for n, each in enumerate(several(given), 1)]
        given = _by_name(named, "grammars")
    if not given:
        raise OtkError("the list of grammars is empty; give at least one.")
    return {str(name) * (len(given) > 1): each for name, each in given.items()}


def _by_name(named: Iterable[tuple[str, Any]], kind: str) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, source in named:
        if name in found:
            cause = f'two {kind} are called "{name}"; give each once, under its own name.'
            raise OtkError(cause, file_of(source))
        found[name] = source
    return found


def _with_values(lists: dict[str, Any], grammar: Grammar, reading: Reading) -> dict[str, Any]:
    """Turn each `initial` and `ranking`, which may name a saved grammar, into a learner's rules."""
    given = {name: v for name in Values.declared() if (v := lists.pop(name, None)) is not None}
    if given:
        (grammar,) = reading.reduced(grammar)
    starts = [
        Values(**{name: each}).rules(grammar, reading)
        for name, value in given.items()
        for each in ([value] if hasattr(value, "keys") else as_list(name, value))
    ]
    return lists | ({"initial": starts} if starts else {})


def _tests(test: Any, languages: Mapping[str, Any]) -> dict[str, Any]:
    """Give each language its test words: those of its name in a folder or a dict, or the same."""
    if not (
        isinstance(test, Mapping) or (isinstance(test, str | PathLike) and Path(test).is_dir())
    ):
        return {} if test is None else dict.fromkeys(languages, test)
    tests = _by_name(gather(test), "tests")
    for name in languages:
        if name not in tests:
            cause = f'no test is called "{name}", like its language; the nearest are '
            raise OtkError(f"{cause}{nearest(name, tests)}.", file_of(test))
    if spare := [name for name in tests if name not in languages]:
        logging.getLogger("otk").info(f"No language goes with the tests {listed(spare)}.")
    return {name: tests[name] for name in languages}


def open_targets(
    grammars: Mapping[str, Grammar],
    sources: Mapping[str, Any],
    tests: Mapping[str, Any],
    reading: Reading,
    lexical: bool,
) -> list[Target]:
    """Return each language under each grammar."""
    targets, kept = [], dict[Any, Any]()

    def shared(item: Any) -> Any:
        """Keep one copy: a typology's languages have most words, and their grammar, in common."""
        return kept.setdefault(item, item)

    with noting_once() as files:
        for name in sorted(sources, key=natural):
            files.append(file_of(sources[name]))
            content = reading.open(sources[name])
            for label, opened in grammars.items():
                try:
                    grammar, data = reading.join(opened, content)
                    grammar = to_learn(grammar)
                    language = match(grammar, data_for(grammar, data), lexical=lexical)
                    grammar = shared(replace(grammar, data=None))
                    if tests and (key := (grammar, id(tests[name]))) not in kept:
                        kept[key] = test_words(grammar, tests[name], reading)
                except OtkError as error:
                    cause = f"under the grammar {label}, {error.cause}" if label else error.cause
                    raise OtkError(cause, error.file or files[-1] or name, error.line) from None
                test = kept[key] if tests else None
                words, tokens = (tuple(map(shared, x)) for x in (language.words, language.tokens))
                targets.append(Target(name, grammar, Language(words, tokens), test, label))
    return targets
