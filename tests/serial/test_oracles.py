"""Serial theories whose answers come from Lamont, OT-Help, the Suite and Prickett."""

import csv
import math
from functools import cache

import pytest

import otk
from otk.model.grammar import overt_form

INTERACTIONS = ["bleeding", "feeding", "counterbleeding", "counterfeeding"]
typology = cache(otk.typology)


@pytest.fixture
def folder(shared):
    return shared / "serial"


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t" if path.suffix == ".tsv" else ","))


def spelled(candidate):
    """Spell a form as the tables do: with its feet, and without spaces."""
    form = candidate.split("/")[1] if "/" in candidate else overt_form(candidate)
    return form.replace(" ", "").strip("|")


def mappings(member):
    cells = (" ~ ".join(sorted(map(spelled, cell.split(" ~ ")))) for cell in member.outputs)
    return dict(zip(map(spelled, member.typology.inputs), cells, strict=True))


def attested(path):
    return {row["input"]: row["output"] for row in rows(path)}


def volume(found, data):
    return sum(m.rankings for m in found.languages if data.items() <= mappings(m).items())


def outputs(path, data=None):
    found = otk.evaluate(path, data, noise=0, trials=100, seed=1).outputs
    return {(each.input, spelled(each.candidate)) for each in found if each.optimal}


def with_one_level(path, tmp_path):
    lines = path.read_text(encoding="utf-8").splitlines()
    text = "\n".join(line for line in lines if not line.startswith("levels"))
    (tmp_path / path.name).write_text(text.replace("[laɪ][fə]", "laɪfə"), encoding="utf-8")
    return tmp_path / path.name


@pytest.mark.parametrize(
    ("name", "framework", "count"),
    [
        ("footing-counting", "ot", 263),
        ("footing-directional", "ot", 179),
        ("clusters", "ot", 4),
        ("clusters", "hg", 4),
        ("weight", "ot", 118),
        ("weight-small", "hg", 98),
        ("voicing", "ot", 21),
        ("voicing", "hg", 24),
        ("tia", "ot", 16),
        ("esi", "ot", 11),
        ("feet", "ot", 9),
        ("raising", "ot", 9),
    ],
)
@pytest.mark.slow
def test_typologies_agree_form_by_form(folder, name, framework, count):
    found = typology(folder / f"{name}.toml", framework=framework).languages
    table = rows(folder / f"{name}{'-hg' * (framework == 'hg')}.tsv")
    volumes = [row.pop("rankings", None) for row in table]
    ours = {frozenset(mappings(each).items()): each.rankings for each in found}
    theirs = [frozenset(row.items()) for row in table]
    assert len(found) == count
    assert set(ours) == set(theirs)
    if all(volumes):
        assert [ours[language] for language in theirs] == list(map(int, volumes))
    if framework == "ot":
        levels = 2 if name in ("esi", "raising") else 1
        assert sum(ours.values()) == math.factorial(len(found[0].values) // levels) ** levels


@pytest.mark.parametrize(("name", "count"), [("counting", 230), ("directional", 154)])
def test_footings_that_sound_alike_are_one_overt_language(folder, name, count):
    assert len(typology(folder / f"footing-{name}.toml", framework="ot").overt_languages) == count


@pytest.mark.parametrize(("number", "count"), list(enumerate([1, 2, 7, 5, 5, 5, 4, 4], 1)))
def test_every_tied_winner_continues(folder, number, count):
    path = folder / "ties" / f"{number}.toml"
    expected = path.read_text().splitlines()[0].removeprefix("# Outputs: ").split(" ~ ")
    assert len(expected) == count
    assert {form for _, form in outputs(path)} == set(expected)


@pytest.mark.slow
def test_weights_coordinate_deletion_on_both_sides(folder):
    expected = attested(folder / "coordinated.csv")
    assert len(expected) == 12
    assert outputs(folder / "coordinated.toml", folder / "coordinated.csv") == set(expected.items())


@pytest.mark.parametrize(
    ("name", "counts"), [("tia", [96, 48, 28, 42]), ("esi", [111, 136, 60, 25])]
)
def test_the_four_interactions_have_their_shares_of_the_rankings(folder, name, counts):
    found = typology(folder / f"{name}.toml", framework="ot")
    files = [folder / f"{name}-{each}.csv" for each in INTERACTIONS]
    assert [volume(found, attested(file)) for file in files] == counts
    assert all(otk.solve(folder / f"{name}.toml", file).solvable for file in files)


def test_one_level_has_no_opacity(folder, tmp_path):
    found = typology(with_one_level(folder / "esi.toml", tmp_path))
    data = [attested(folder / f"esi-{each}.csv") for each in INTERACTIONS]
    assert [volume(found, each) for each in data] == [3, 3, 0, 0]


def test_raising_needs_two_levels(folder, tmp_path):
    path = folder / "raising.toml"
    data = {"raɪtə": "rʌɪɾə", "raɪdə": "raɪɾə", "[laɪ][fə]": "laɪfə"}
    assert volume(typology(path, framework="ot"), data) == 30
    assert otk.solve(path).solvable
    assert not otk.solve(with_one_level(path, tmp_path)).solvable


def test_the_first_update_is_the_suites(folder):
    files = folder / "tia.toml", folder / "tia-counterfeeding.csv"
    pairs = otk.learn(*files, learner="edl", iterations=1, samples=4000, seed=1).pairs
    for row in rows(folder / "tia-first-update.csv"):
        name = row.pop("")
        assert pairs[name] == pytest.approx({k: float(p) for k, p in row.items() if p}, abs=0.02)


@pytest.mark.parametrize("interaction", INTERACTIONS)
@pytest.mark.parametrize("name", ["tia", "esi"])
@pytest.mark.slow
def test_edl_learns_each_interaction(folder, name, interaction):
    """Mean iterations need many runs, and are left to `benchmarks/serial_edl.py success`."""
    files = folder / f"{name}.toml", folder / f"{name}-{interaction}.csv"
    assert all(otk.learn(*files, learner="edl", seed=seed).success for seed in range(3))
