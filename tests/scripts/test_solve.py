import pytest

import otk
from otk.model.language import match
from otk.model.optima import wrong_outputs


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
        ((*pater, "--analyses", 0), "from 1 to"),
        ((*pater, "--ignore", "Typo"), "Typo"),
        ((*pater, pater[1], "--ignore", "Typo"), "Typo"),
        ((*pater, "--no-disjunctions"), "--plot"),
        ((*pater, "--plot", tmp_path / "a.jpg"), ".tex, .dot"),
        ((*pater, pater[1], "--plot", plot), "one language"),
        ((*pater, "--seconds", 1e-300), "--seconds"),
    ]:
        outcome = cli("solve", *arguments)
        assert (outcome.status, outcome.out) == (2, "")
        assert message in outcome.err


@pytest.mark.parametrize(
    "options", [{}, {"analyses": 3}, {"method": "bcd", "faithfulness": "C"}, {"framework": "hg"}]
)
def test_json_is_to_dict(cli, ambiguous, options):
    flags = [word for name, value in options.items() for word in (f"--{name}", value)]
    assert (
        cli("solve", *ambiguous, *flags, "--json").json
        == otk.solve(*ambiguous, **options).to_dict()
    )


def test_a_bare_word_is_not_a_piece_of_a_longer_one(cli, faults, tmp_path):
    otk.write(otk.grammars.metrical(), grammar := tmp_path / "metrical.txt")
    assert cli("solve", grammar, faults / "bare-words.txt").out.startswith("Not solvable")
    assert otk.solve(grammar, faults / "bare-words.txt").conflict.reason == "variation"


def test_tableaux_with_no_winner_are_counted_and_named(cli, faults):
    file = faults / "forgotten-winner.csv"
    assert "1 of the 2 tableaux: /ad/." in cli("solve", file).out
    assert cli("solve", file, "--json").json["without_winner"] == ["/ad/"]
    assert otk.solve(file).to_frame("predictions").to_numpy().tolist() == [["/ad/", "at"]]


def test_one_smallest_sufficient_set_and_then_the_others(cli, faults):
    out = cli("solve", faults / "devoicing.csv").out
    assert "A smallest sufficient set of constraints: *VoicedCoda, Ident(voi)." in out
    assert otk.solve(faults / "devoicing.csv").sufficient.sets == (
        ("*VoicedCoda", "Ident(voi)"),
        ("*VoicedCoda", "Ident-Onset(voi)"),
        ("*VoicedObs", "Ident-Onset(voi)"),
    )


def test_negative_weights_are_allowed_on_request_and_named(cli, files):
    paths = files(otk.Grammar("AB", [otk.Tableau("x", "ab", [[1, 0], [0, 0]])]), otk.Data(["a"]))
    assert not cli("solve", *paths, "--framework", "hg", "--json").json["solvable"]
    assert cli("solve", *paths, "--negative", "--json").json["values"] == {"B": 0, "A": -1}
    out = cli("solve", *paths, "--framework", "hg", "--negative").out
    assert "reward marks: A." in out
    assert "0 > A" in out


def test_the_guess_at_faithfulness_is_shown(cli, faults):
    command = ("solve", faults / "devoicing.csv", "--method", "lfcd")
    assert "guessed from the names: Ident(voi), Ident-Onset(voi)." in cli(*command).out
    assert "as named: Ident(voi)." in cli(*command, "--faithfulness", "Ident(*").out


def test_a_folder_gives_a_table_of_languages(cli, tmp_path):
    tableaux = [otk.Tableau(name, [f"{name}1", f"{name}2"], [[0, 1], [1, 0]]) for name in "xy"]
    otk.write(otk.Grammar("AB", tableaux), grammar := tmp_path / "grammar.txt")
    languages = {"both": ["x2", "y2"], "half": ["x1"], "mixed": ["x1", "y2"]}
    for name, words in languages.items():
        otk.write(otk.Data(words), tmp_path / f"{name}.txt")
    answer = cli("solve", grammar, tmp_path, "--json").json
    assert [(x["name"], x["solvable"], x["without_winner"]) for x in answer["languages"]] == [
        ("both", True, []),
        ("half", True, ["y"]),
        ("mixed", False, []),
    ]
    assert answer["languages"][0]["strata"] == [["B"], ["A"]]
    assert answer == otk.solve(grammar, {k: otk.Data(v) for k, v in languages.items()}).to_dict()
    assert otk.solve(grammar, tmp_path, seconds=0).names(None) == list(languages)
    assert len(otk.solve(grammar, otk.typology(grammar)).names()) == 2
    two = (tmp_path / "both.txt", tmp_path / "mixed.txt")
    out = cli("solve", grammar, *two, "--table", tmp_path / "t.csv").out
    assert out.startswith("Some ranking generates 1 of 2 languages.\nNot solvable: mixed.")
    assert "mixed,FALSE,2,contradiction" in (tmp_path / "t.csv").read_text("utf-8")


def test_a_language_with_other_constraints_is_refused(cli, faults):
    outcome = cli("solve", *(faults / f"{x}.csv" for x in ("devoicing", "devoicing", "pooled-tie")))
    assert outcome.status == 2
    assert "pooled-tie.csv: its constraints are not the grammar's" in outcome.err
