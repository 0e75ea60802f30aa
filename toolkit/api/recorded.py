"""From an experiment's record back to its grammars, its languages and its design.

A record may come from anyone, so the only code that is run is what the user names.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from otk.analysis.options import Listing
from otk.analysis.typology.listing import typology
from otk.api.designs import design_of, open_targets
from otk.api.loading import Reading
from otk.api.recipes import opened
from otk.errors import OtkError, nearest
from otk.experiments import record as records
from otk.experiments.design import Design, Recording, Target, as_list, language_digest
from otk.experiments.earlier import FORMAT
from otk.experiments.running import Computing
from otk.files import AnyPath
from otk.kernel.routines import Parser, Update
from otk.learning.hearing import InputFrequencies
from otk.learning.learners import LEARNERS
from otk.learning.settings import Settings
from otk.results import listed

# The settings that can name a user's code, each with otk's own names.
CODE: dict[str, Mapping[str, object]] = {
    "learner": LEARNERS,
    "parser": Parser.built_in,
    "update": Update.built_in,
}


def targets_of(rows: AnyPath, language: str | None = None) -> list[Target]:
    """Return one language of the experiment that made these rows, or all, under each grammar."""
    with _recipe(rows) as (record, path):
        recipe, digests = record["recipe"], record["design"]["languages"]
        reading, sources = Reading.of(_reading(recipe, path)), _languages(recipe, path, language)
        sources = getattr(sources, "overt_languages", sources)
        if language is not None:
            if language not in (names := recipe.get("languages", sources)):
                cause = f'has no language "{language}"; the nearest are {nearest(language, names)}.'
                raise OtkError(cause, rows)
            sources = {language: sources[language]}
        grammars = {k: reading.grammar(v) for k, v in _each(recipe["grammars"], path).items()}
        found = open_targets(grammars, sources, {}, reading, lexical=True)
        for each in found:
            if (
                language_digest(each.language)
                != digests[f"{each.grammar_name} {each.name}".strip()]
            ):
                raise _unlike(["languages"], record, path)
        return found


def design_from(rows: AnyPath, options: Mapping[str, Any], output: AnyPath | None) -> Design:
    """Return the design that made these rows. The `options` name the user's own code."""
    code = {k: v for k, v in options.items() if v is not None and k not in Computing.declared()}
    if others := [name.replace("_", "-") for name in code if name not in CODE]:
        raise OtkError(f"a record is repeated as it stands; leave out {listed(others)}.")
    if output and Path(output).resolve() == Path(rows).resolve():
        raise OtkError("holds the rows to compare with; choose another --output.", output)
    own = [
        (name, Settings.declared()[name].kind.check(name, each))
        for name, given in code.items()
        for each in as_list(name, given)
    ]
    with _recipe(rows) as (record, path):
        recipe, then = record["recipe"], record["design"]
        for name, value in own:
            if getattr(value, "digest", None) not in then.get("functions", {}).values():
                cause = f"was not made with this code for --{name} {value}; name the original, "
                raise OtkError(f"{cause}unedited. otk's own need not be named.", path)
        learners = [_learner(each, own, record, path) for each in recipe["learners"]]
        measures = {k: v for k, v in then.get("measures", {}).items() if k in Recording.declared()}
        if "test" in recipe:
            measures["test"] = opened(recipe["test"], path)
        elif "tests" in recipe:
            measures["test"] = _each(recipe["tests"], path)
        design = design_of(
            _each(recipe["grammars"], path),
            _languages(recipe, path),
            _reading(recipe, path) | measures | {"runs": then["runs"], "seed": then["seed"]},
            learners=learners,
            output=output,
        )
    if record["began"] != design.began:
        design = design.resolved(record["began"])
    now = design.identity()
    if other := [key for key in now | then if now.get(key) != then.get(key)]:
        raise _unlike(other, record, path)
    return replace(design, sources=(*design.sources, str(rows), str(path)))


@contextmanager
def _recipe(rows: AnyPath) -> Iterator[tuple[records.Record, Path]]:
    """Yield the record and its file, for a reader that may take its recipe to be sound."""
    record, path = records.read(rows), Path(f"{rows}.json")
    if Path(rows).is_symlink():
        path = records.beside(rows)
    if record is None:
        raise OtkError("is missing or damaged; keep an experiment's record beside its rows.", path)
    if record["format"] > FORMAT:
        raise OtkError("was written by a newer otk; upgrade otk.", path)
    if not record.get("recipe"):
        seeds = ",".join(map(str, record["design"]["seed"]))
        raise OtkError(
            "is from an earlier otk, which did not record how to open its files again; give the "
            f"experiment's own command once more, with --seed {seeds} and a new --output.",
            path,
        )
    try:
        yield record, path
    except OtkError:
        raise
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise OtkError(f"is damaged ({error!r}); use the record as otk wrote it.", path) from None


def _each(entries: Mapping[str, Any], path: Path) -> dict[str, Any]:
    return {name: opened(entry, path) for name, entry in entries.items()}


def _languages(recipe: Mapping[str, Any], path: Path, only: str | None = None) -> Any:
    if saved := recipe.get("typology"):
        return typology(opened(saved["grammar"], path), Listing.of(saved["options"]))
    return _each({k: v for k, v in recipe["languages"].items() if only in (None, k)}, path)


def _reading(recipe: Mapping[str, Any], path: Path) -> dict[str, Any]:
    return {k: opened(v, path) if isinstance(v, dict) else v for k, v in recipe["reading"].items()}


def _learner(
    saved: Mapping[str, Any], own: list[tuple[str, Any]], record: records.Record, path: Path
) -> Settings:
    settings = dict(saved)
    for name, value in saved.items():
        if name in CODE and value not in CODE[name]:
            digest = record["design"]["functions"][value]
            if not (named := [each for key, each in own if (key, each.digest) == (name, digest)]):
                raise OtkError(
                    f'needs the code "{value}", and otk runs no code that you have not named; '
                    f"if you trust it, add --{name} FILE.py:NAME.",
                    path,
                )
            code = named[0]  # wherever it now lies, it takes the name from which the seeds came
            settings[name] = type(code)(value, code.function, code.facts, digest)
        elif name == "frequencies":
            table = record["recipe"]["frequencies"][value].items()
            settings[name] = InputFrequencies.of(value, {k: (float(v), 0) for k, v in table})
    return Settings.of(settings)


def _unlike(parts: list[str], record: records.Record, path: Path) -> OtkError:
    return OtkError(
        f"describes an experiment that now comes out with other {' and '.join(parts)}; use the "
        f"original files, and otk {record['versions'].get('otk')}.",
        path,
    )
