"""A priori rankings and priors, which lie in files beside their tableaux."""

import pytest

import otk
from otk import Constraint, Grammar, OtkError, Tableau

GRAMMAR = Grammar(
    [Constraint("No coda", abbreviation="*Coda"), "Max", "+Dep"], [Tableau("a", "x", [[0, 0, 0]])]
)


@pytest.fixture
def side(tmp_path):
    def save(text):
        (tmp_path / "side.txt").write_text(text.replace("|", "\t"), encoding="utf-8")
        return tmp_path / "side.txt"

    return save


@pytest.fixture
def table(tmp_path):
    otk.write(GRAMMAR, tmp_path / "table.txt", "otsoft")
    return tmp_path / "table.txt"


def test_a_one_puts_the_row_above_the_column(table, side, tmp_path):
    grammar = otk.read(table, apriori=side("|Max|*Coda|+Dep\nMax|||1\nNo coda|1|0\n+Dep\n"))
    assert grammar.fixed_rankings == ((1, 2), (0, 1))
    otk.write(grammar, tmp_path / "again.txt", "otsoft-apriori")
    assert set(otk.read(table, apriori=tmp_path / "again.txt").fixed_rankings) == {(1, 2), (0, 1)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("|Max|*Coda\nMax||1\n*Coda|1\n", "side.txt: .*cycle"),
        ("|Max|Coda\nMax||1\n", r':1: no constraint is called "Coda"; the nearest are "\*Coda"'),
        ("|Max|*Coda\nMax||yes\n", ":2: .*only a 1"),
        ("Max\n", "no table of a priori rankings"),
    ],
)
def test_faulty_rankings(text, message, table, side):
    with pytest.raises(OtkError, match=message):
        otk.read(table, apriori=side(text))


def test_hayess_rankings(shared):
    folder = shared / "field/otsoft"
    grammar = otk.read(folder / "zhao_tiny.txt", apriori=folder / "hayes_tiny.apriori.txt")
    assert [[grammar.names[c] for c in pair] for pair in grammar.fixed_rankings] == [
        ["*No Onset", "Max(t)"]
    ]


@pytest.mark.parametrize(
    ("text", "convention"),
    [
        ("Constraint,Mu,Sigma\n*Coda,1.5,10\n", None),
        ("My priors\nconstraint;μ;σ\nNo coda;1,5;10\n", None),
        ("*Coda|1.5|10\n", "maxent.ot"),
        ("*Coda|1.5|200\n", "maxent-tool"),  # w² / 200 is w² / (2 · 10²)
    ],
)
def test_priors(text, convention, side):
    assert otk.read_priors(side(text), GRAMMAR, convention) == {"No coda": (1.5, 10)}


@pytest.mark.parametrize(
    ("text", "convention", "message"),
    [
        ("Max|0|10\n", None, "--convention"),
        ("Constraint|mu|sigma2\nMax|0|10\n", None, "--convention"),
        ("Max|x|y\n*Coda|0|10\n", "maxent-ot", ':1: "x" under mu'),
        ("Max|0|0\n", "maxent-ot", ":1: .*above 0"),
        ("Max|0|1\nMax|0|2\n", "maxent-ot", ":2: .*exactly one"),
        ("Max|0\n", "maxent-ot", ":1: .*three cells"),
        ("Mxa|0|1\n", "maxent-ot", ':1: no constraint is called "Mxa"'),
        ("Max\n", "maxent-ot", "no priors"),
    ],
)
def test_faulty_priors(text, convention, message, side):
    with pytest.raises(OtkError, match=message):
        otk.read_priors(side(text), GRAMMAR, convention)
