import otk


def test_a_rich_base_is_reduced_to_the_forms_that_the_ranking_allows(cli, tmp_path):
    file = tmp_path / "rich.toml"
    file.write_text(
        'inputs = [{ shape = "obs a obs" }]\nlibrary = ["Ident(voice)"]\n'
        'ranking = "Final >> Ident(voice)"\nclasses = { obs = "t d", voice = "d a", V = "a" }\n'
        'gen.change = ["d>t", "t>d"]\nconstraints.Final = "d #"\n'
    )
    assert otk.evaluate(file).to_dict()["inventory"] == {
        "tat": ["tat", "tad"],
        "dat": ["dat", "dad"],
    }
    rows = cli("evaluate", file, "--show", "inventory").out.splitlines()[-2:]
    assert [row.split()[:2] for row in rows] == [["tat", "2"], ["dat", "2"]]
