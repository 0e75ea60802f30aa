"""The seeds are those in the rows that the first release wrote."""

import csv
from dataclasses import dataclass
from pathlib import Path

import pytest

import otk
from otk.experiments import seeds
from otk.model.language import match
from otk.model.settings import SEEDS
from otk.options import option, whole

STORED = Path(__file__).parents[1] / "stored" / "version1"


def seed_of(given, language, seed=7):
    grammar = otk.read(STORED / "codas.csv")
    matched = match(grammar, otk.read(STORED / "languages" / f"{language}.csv"))
    signature = seeds.signature(given, given.resolved(grammar, matched), grammar)
    return seeds.first_seed(seed, language, signature) % SEEDS


def test_seeds_are_those_of_the_first_release():
    rows = list(csv.DictReader((STORED / "finished.csv").read_text().splitlines()))
    assert len(rows) == 72
    for row in rows:
        given = otk.Settings(learner=row["learner"], parser=row["parser"], iterations=2000)
        assert seed_of(given, row["language"]) + int(row["run"]) - 1 == int(row["seed"])
    given = otk.Settings(framework="hg", initial="100; Max=90", iterations=2000)
    assert seed_of(given, "deleting", 11) == 1316202101


@pytest.mark.parametrize(("haste", "same"), [(3, True), (4, False)])
def test_a_new_setting_changes_seeds_only_if_it_is_changed(monkeypatch, haste, same):
    @dataclass(frozen=True)
    class Later(otk.Settings):
        haste: int = option(3, "", whole(1, 9))

    monkeypatch.setattr(seeds, "Settings", Later)
    given = Later(parser="rip", iterations=2000, haste=haste)
    assert (seed_of(given, "deleting") == 466926359) == same
