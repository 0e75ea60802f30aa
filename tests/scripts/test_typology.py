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
    assert ["lang1", "overt1", "1", "a", "→", "1"] in map(str.split, out.splitlines())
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
    assert "b → 3       a → 1 or a → 2" in cli("typology", grammar, "--bounded").out
    saved = tmp_path / "pruned.txt"
    answer = cli("typology", grammar, "--bounded", "--framework", "hg", "--output", saved, "--json")
    assert [each["candidate"] for each in answer.json["bounded"]] == ["c \\-> 4"]
    assert otk.read(saved).candidates == otk.read(grammar).candidates[:3]


def test_bad_usage(cli, grammar, tmp_path):
    for arguments, message in [
        (("--limit", 1), "more than 1"),
        (("--limit", 0), "from 1 to"),
        (("--full",), "--write DIR"),
        (("--output", tmp_path / "x.txt"), "--bounded"),
        (("--bounded", "--write", tmp_path), "drop --write"),
        (("--bounded", "--output", grammar), "is an input"),
        (("--bounded", "--t-order"), "drop --t-order"),
        (("--write", grammar), "name a folder"),
    ]:
        outcome = cli("typology", grammar, *arguments)
        assert (outcome.status, outcome.out) == (2, "")
        assert message in outcome.err


def test_json_is_to_dict(cli, grammar):
    assert cli("typology", grammar, "--bounded", "--json").json == otk.bounded(grammar).to_dict()
    answer = cli("typology", grammar, "--framework", "hg", "--t-order", "--json").json
    assert answer == otk.typology(grammar, framework="hg", t_order=True).to_dict()
    assert [member["rankings"] for member in answer["members"]] == [1, 1, 0]
    assert answer["t_order"] == []


def test_with_no_framework_only_what_is_bounded_in_both_goes(cli, faults, tmp_path):
    file, saved = faults / "bounded-in-ot-only.csv", tmp_path / "fewer.csv"
    assert "Kept 1 candidate" in cli("typology", file, "--bounded", "--output", saved).err
    assert len(otk.typology(saved, framework="hg").languages) == 3
    assert otk.without_bounded(file).candidates == ("a", "b", "c")
    cli("typology", file, "--bounded", "--framework", "ot", "--output", saved)
    assert otk.read(saved).candidates == ("a", "c")


def test_the_grid_is_the_main_table(cli, faults, tmp_path):
    cli("typology", faults / "forgotten-winner.csv", "--table", tmp_path / "grid.csv")
    assert (tmp_path / "grid.csv").read_text("utf-8-sig").splitlines() == [
        "Language,Rankings,/kanad/,/ad/",
        "lang1,1,kanat,at",
        "lang2,1,kanad,ad",
    ]


def test_the_t_order_is_listed_and_drawn(cli, faults, tmp_path):
    out = cli("typology", faults / "forgotten-winner.csv", "--plot", tmp_path / "t.dot").out
    assert "4 implications" in out
    assert '"/kanad/ → kanat\\n/ad/ → at"' in (tmp_path / "t.dot").read_text("utf-8")
