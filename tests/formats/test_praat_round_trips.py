"""Seeded random grammars and data, through our writers, through Praat, and damaged."""

import contextlib
import random
from dataclasses import replace

import parselmouth
import pytest
from parselmouth.praat import call

import otk
from otk import formats
from otk.model.data import DataSets

SAVE = {
    "praat": "Save as text file",
    "praat-short": "Save as short text file",
    "praat-binary": "Save as binary file",
}
PIECES = [*'ab1 "!<>=[]:,\tʃŋé𝔽−“', " \\-> ", "\\s{", "input [1]:", "3 pairs", "t͡s"]


def name(rng):
    return "".join(rng.choices(PIECES, k=rng.randrange(6)))


def number(rng):
    return rng.choice([0, 1, 100, rng.random(), rng.random() * 1e22, 1e-7])


def random_grammar(rng):
    width = rng.randint(1, 4)
    constraints = [
        otk.Constraint(f"{name(rng)}{c}", number(rng), -number(rng) or 0, number(rng))
        for c in range(width)
    ]
    tableaux = [
        otk.Tableau(
            name(rng),
            [name(rng) for _ in range(count)],
            [rng.choices([0, 1, 2, -1, 32767, -32768], k=width) for _ in range(count)],
        )
        for count in rng.choices([1, 2, 5], k=rng.randint(1, 3))
    ]
    fixed = [(c, c + 1) for c in range(width - 1) if rng.random() < 0.5]
    return otk.Grammar(constraints, tableaux, rng.choice(list(otk.Framework)), number(rng), fixed)


def random_data(rng):
    forms = [name(rng) for _ in range(rng.randint(1, 4))]
    columns = [
        otk.Data([otk.Datum(None, form, number(rng)) for form in forms], label=name(rng))
        for _ in range(3)
    ]
    pairs = otk.Data([(name(rng), form, number(rng)) for form in forms])
    return rng.choice([pairs, otk.Data(forms, listed=True), columns[0], DataSets(columns, True)])


def random_content(rng):
    grammar, data = random_grammar(rng), random_data(rng)
    several = DataSets([data, random_data(rng)], aligned=False)
    return rng.choice([grammar, data, replace(grammar, data=data), replace(grammar, data=several)])


@pytest.mark.parametrize("to", SAVE)
@pytest.mark.slow
def test_nothing_is_lost_by_us_or_by_way_of_praat(tmp_path, to):
    rng = random.Random(to)
    ours, theirs = tmp_path / "ours", tmp_path / "theirs"
    for _ in range(100):
        content = random_content(rng)
        otk.write(content, ours, to)
        assert otk.read(ours) == content
        assert formats.encode(otk.read(ours), to) == ours.read_bytes()
        call(call("Read from file", str(ours)), rng.choice(list(SAVE.values())), str(theirs))
        assert otk.read(theirs) == content


def test_praat_finds_the_same_winner_in_our_binary_file(tmp_path):
    constraints = [otk.Constraint("Low", 1), otk.Constraint("High", 2)]
    grammar = otk.Grammar(constraints, [otk.Tableau("x", "ab", [[0, 1], [1, 0]])])
    otk.write(grammar, tmp_path / "g", "praat-binary")
    assert call(parselmouth.read(str(tmp_path / "g")), "Get winner", 1) == 2


def damage(rng, raw):
    start = rng.randrange(len(raw) + 1)
    junk = [b"", b'"', b"2000000000", b"-", b"\xff" * 4, b"\0", b"\n", b"1e999", b" 1.5 ", b"!"]
    insert = rng.choice([*junk, rng.randbytes(2), raw[rng.randrange(len(raw) + 1) :][:30]])
    return raw[:start] + insert + raw[start + rng.choice([0, 1, 4, 30, len(raw)]) :]


@pytest.mark.parametrize("to", [*SAVE, "suite", "list"])
@pytest.mark.slow
def test_damaged_files_are_read_or_refused_by_name(tmp_path, to):
    rng = random.Random(to)
    path = tmp_path / "damaged"
    suite = [formats.encode(otk.grammars.polish(), "suite").partition(b">")[2]]
    suite += [formats.encode(otk.distributions.pater2008(), "suite")]
    samples = {"suite": suite, "list": [b"[L1 L]\n[L H1]\n"]}.get(to)
    samples = samples or [formats.encode(random_content(rng), to) for _ in range(30)]
    refused = 0
    for _ in range(700):
        path.write_bytes(damage(rng, damage(rng, rng.choice(samples))))
        try:
            content = otk.read(path)
        except otk.OtkError as error:
            assert str(error).startswith(str(path))
            refused += 1
            continue
        with contextlib.suppress(otk.OtkError):  # such as a fraction that Praat cannot hold
            path.write_bytes(formats.encode(content, "praat-binary"))
        assert otk.read(path) == content
    assert 0 < refused < 700
