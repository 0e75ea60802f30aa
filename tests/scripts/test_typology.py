import pytest

import otk


@pytest.fixture
def grammar(tmp_path):
    """Two parses of one form, a compromise that wins only in HG, and a hopeless candidate."""
    candidates = ["a \\-> 1", "a \\-> 2", "b \\-> 3", "c \\-> 4"]
    tableau = otk.Tableau("x", candidates, [[0, 3], [3, 0], [1, 1], [4, 4]])
    otk.write(otk.Grammar("AB", [tableau]), tmp_path / "grammar.txt")
    return tmp_path / "grammar.txt"


@pytest.mark.parametrize(("framework", "counts"), [("ot", (2, 1)), ("hg", (3, 2))])
def test_counts_and_files(cli, grammar, tmp_path, framework, counts):
    command = ("typology", grammar, "--framework", framework)
    answer = cli(*command, "--json", "--write", tmp_path / "overt").json
    assert (answer["languages"], answer["overt_languages"]) == counts
    out = cli(*command, "--write", tmp_path / "full", "--full").out
    assert "lang1 (overt1): A" in out
    assert "x: a → 1" in out
    for folder, count in zip(("full", "overt"), counts, strict=True):
        files = list((tmp_path / folder).iterdir())
        assert len(files) == count
        for file in files:
            assert cli("solve", grammar, file, "--framework", framework, "--json").json["solvable"]


def test_other_files_are_not_overwritten(cli, grammar, tmp_path):
    (tmp_path / "overt1.txt").write_text("mine")
    assert cli("typology", grammar, "--write", tmp_path).status == 2
    assert (tmp_path / "overt1.txt").read_text() == "mine"


def test_bounded_candidates_are_listed_and_removed(cli, grammar, tmp_path):
    assert "x: b → 3 loses to a → 1 or a → 2" in cli("typology", grammar, "--bounded").out
    saved = tmp_path / "pruned.txt"
    answer = cli("typology", grammar, "--bounded", "--framework", "hg", "--output", saved, "--json")
    assert [each["candidate"] for each in answer.json["bounded"]] == ["c \\-> 4"]
    assert otk.read(saved).candidates == otk.read(grammar).candidates[:3]


def test_bad_usage(cli, grammar, tmp_path):
    for arguments, message in [
        (("--limit", 1), "more than 1"),
        (("--limit", 0), "at least 1"),
        (("--full",), "--write DIR"),
        (("--output", tmp_path / "x.txt"), "--bounded"),
        (("--bounded", "--write", tmp_path), "drop --write"),
        (("--bounded", "--output", grammar), "is an input"),
        (("--write", grammar), "name a folder"),
    ]:
        outcome = cli("typology", grammar, *arguments)
        assert (outcome.status, outcome.out) == (2, "")
        assert message in outcome.err
