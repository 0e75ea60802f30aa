import pytest

import otk
from otk.model.evaluation import wrong_outputs
from otk.model.language import match


@pytest.fixture
def files(tmp_path):
    """Write a grammar and data, and return their paths."""

    def write(grammar, data):
        otk.write(grammar, tmp_path / "grammar.txt")
        otk.write(data, tmp_path / "data.txt")
        return tmp_path / "grammar.txt", tmp_path / "data.txt"

    return write


@pytest.fixture
def pater(files):
    return files(otk.grammars.pater2008(), otk.distributions.pater2008())


@pytest.fixture
def ambiguous(files):
    marks = [[0, 1, 1], [1, 0, 1], [1, 1, 0]]
    tableau = otk.Tableau("x", ["a \\-> one", "a \\-> two", "b \\-> three"], marks)
    return files(otk.Grammar(["[bold]A", "B\x1b[2J", "C"], [tableau]), otk.Data(["a"]))


@pytest.mark.parametrize("framework", ["ot", "hg"])
def test_the_saved_grammar_generates_the_data(cli, pater, tmp_path, framework):
    saved = tmp_path / "solved.txt"
    answer = cli("solve", *pater, "--framework", framework, "--output", saved, "--json").json
    grammar = otk.read(saved)
    assert (answer["solvable"], grammar.framework) == (True, framework)
    assert grammar.values == answer["values"]
    assert not any(wrong_outputs(grammar, w) for w in match(grammar, otk.read(pater[1])).words)
    assert ("Weight" in cli("solve", *pater, "--framework", framework).out) == (framework == "hg")


def test_paters_ranking_is_total(cli, pater):
    names = otk.grammars.pater2008().names
    assert cli("solve", *pater, "--json").json["strata"] == [[name] for name in names]
    assert f"{names[0]} >> {names[1]}" in cli("solve", *pater).out


def test_analyses_are_listed_on_request(cli, ambiguous):
    assert "--analyses" in cli("solve", *ambiguous).out
    out = cli("solve", *ambiguous, "--analyses", 5).out
    assert "one of 2 analyses" in out
    assert "([bold]A or B\\x1b[2J) >> C" in out
    assert "\x1b" not in out
    answer = cli("solve", *ambiguous, "--analyses", 1, "--json").json
    assert (len(answer["analyses"]), answer["complete"]) == (1, False)


def test_no_grammar_is_an_answer_and_writes_nothing(cli, files, tmp_path):
    tableau = otk.Tableau("x", ["good", "bad"], [[0, 1], [1, 1]])
    paths = files(otk.Grammar("AB", [tableau]), otk.Data([("x", "bad")]))
    outcome = cli("solve", *paths, "--output", tmp_path / "o.txt", "--plot", tmp_path / "o.svg")
    assert outcome.status == 0
    assert "harmonically bounded" in outcome.out
    assert "x: bad ~ good" in outcome.out
    assert not list(tmp_path.glob("o.*"))
    answer = cli("solve", *paths, "--json").json
    assert not answer["solvable"]
    assert answer["conflict"]["words"] == [{"input": "x", "output": "bad"}]


def test_the_diagram_is_drawn(cli, pater, tmp_path):
    assert cli("solve", *pater, "--plot", tmp_path / "hasse.svg").status == 0
    assert otk.grammars.pater2008().names[0] in (tmp_path / "hasse.svg").read_text()


def test_bad_usage(cli, pater, tmp_path):
    plot = tmp_path / "a.svg"
    for arguments, message in [
        (pater[::-1], "swapped"),
        (pater[:1], "no data"),
        ((*pater, "--framework", "maxent"), "ot or hg"),
        ((*pater, "--framework", "hg", "--plot", plot), "not weights"),
        ((*pater, "--output", plot, "--plot", plot), "same name"),
        ((*pater, "--output", pater[0]), "is an input"),
        ((*pater, "--analyses", 0), "at least 1"),
        ((*pater, "--seconds", 1e-9), "--seconds"),
    ]:
        outcome = cli("solve", *arguments)
        assert (outcome.status, outcome.out) == (2, "")
        assert message in outcome.err
