import pytest

import otk


def test_json_is_what_python_gives(cli, faults):
    path = faults / "train.csv"
    options = ["--drop-each", "--sigma", "1,10", "--folds", 4, "--by", "token"]
    document = cli("compare", path, *options, "--json").json
    assert (
        document == otk.compare(path, drop_each=True, sigma=[1, 10], folds=4, by="token").to_dict()
    )
    keys = {"name", "dropped", "log_likelihood", "aic", "bic", "p", "held_out_log_likelihood"}
    assert [keys <= model.keys() for model in document["models"]] == [True] * 6


def test_files_with_different_data_are_refused(cli, faults):
    outcome = cli("compare", faults / "train.csv", faults / "wug-in-file.txt")
    assert (outcome.status, outcome.out) == (2, "")
    assert "different data" in outcome.err


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".tex"])
def test_the_answer_comes_first_and_an_impossible_model_can_be_saved(suffix, cli, tmp_path):
    path, table = tmp_path / "bounded.csv", tmp_path / f"models{suffix}"
    path.write_text("Input,Output,Frequency,A,B\npat,pat,70,0,1\n,pa,30,1,1\n")
    outcome = cli("compare", path, "--framework", "maxent,ot", "--table", table)
    assert outcome.out.startswith('AIC and BIC favour "maxent".')
    assert '"ot" cannot produce pa' in outcome.out
    assert table.exists()


def test_a_model_that_the_floor_holds_back_is_named(cli, tmp_path):
    path = tmp_path / "t.csv"
    rows = "p,a,80,,", ",b,20,1,", "r,a,90,,1", ",b,10,2,"
    path.write_text("\n".join(["Input,Output,Frequency,A,B", *rows]))
    models = cli("compare", path, "--drop-each", "--json").json["models"]
    assert [model["held_at_zero"] for model in models] == [[], ["B"], []]
    assert 'holds back "without A".' in cli("compare", path, "--drop-each").out
    assert "holds back" not in cli("compare", path, "--drop-each", "--negative").out
