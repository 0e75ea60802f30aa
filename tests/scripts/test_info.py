from dataclasses import replace

import otk

GRAMMAR = otk.Grammar(
    ["[bold]A\x1b[2J", "B"],
    [otk.Tableau("x", ["a \\-> (a)", "a \\-> a", "b"], [[0, 1], [1, 0], [1, 1]])],
    fixed_rankings=[(1, 0)],
)


def test_a_grammar_with_data(cli, tmp_path):
    otk.write(replace(GRAMMAR, data=otk.Data([("x", "a", 2), ("x", "b", 0.5)])), tmp_path / "c")
    facts = cli("info", tmp_path / "c", "--json").json
    assert [facts[k] for k in ("constraints", "tableaux", "candidates", "overt_forms")] == [
        2,
        1,
        3,
        2,
    ]
    assert facts["format"] == "Praat Collection"
    assert facts["data"][0]["total_frequency"] == 2.5
    shown = cli("info", tmp_path / "c").out
    assert "2 constraints, 1 tableau, 3 candidates (2 overt forms)" in shown
    assert "B >> [bold]A" in shown
    assert "\x1b" not in shown


def test_a_long_list_is_cut_short(cli, tmp_path):
    (tmp_path / "words").write_text("".join(f"pa{n}\n" for n in range(250)))
    shown = cli("info", tmp_path / "words").out
    assert "250 rows" in shown
    assert "more rows; to see all, add --show data" in shown


def test_every_column_is_described(cli, tmp_path):
    (tmp_path / "d").write_text('ooTextFile\n"Distributions" 2 "child" "adult" 1 "pa" 9 1')
    assert 'Column 2 ("adult"): 1 row' in cli("info", tmp_path / "d").out


def test_a_bad_file_gets_one_message(cli, tmp_path):
    (tmp_path / "d").write_text('ooTextFile\n"Strings"\n2000000000 "pa"')
    outcome = cli("info", tmp_path / "d", "--json")
    assert (outcome.status, outcome.out) == (2, "")
    assert outcome.err.startswith(f"otk: {tmp_path / 'd'}:3: the number of strings")
