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
