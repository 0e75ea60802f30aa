import math

import pytest

import otk


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "codas.csv"
    path.write_text("Input,Output,Frequency,*Coda,[bold]\npat,pa,30,0,1\n,pat,10,1,1\n")
    return path


def test_json_and_the_saved_grammar(cli, table, tmp_path):
    result = cli("fit", table, "--json", "--output", tmp_path / "fitted.txt").json
    assert result["values"]["*Coda"] == pytest.approx(math.log(3))
    assert result["log_likelihood"] == pytest.approx(30 * math.log(0.75) + 10 * math.log(0.25))
    saved = otk.read(tmp_path / "fitted.txt")
    assert (saved.framework, saved.values) == ("maxent", result["values"])


def test_the_report(cli, table):
    out = cli("fit", table).out
    assert all(text in out for text in ("1.099", "0.750", "AIC 48.987", "marks of [bold]"))


def test_priors_from_a_file_and_for_the_rest(cli, table, tmp_path):
    priors = tmp_path / "priors.txt"
    priors.write_text("[bold]\t4\t8\n")
    options = ["--priors", priors, "--convention", "maxent-tool", "--sigma", 5, "--mu", 1]
    result = cli("fit", table, *options, "--json").json
    assert result["priors"] == {"*Coda": {"mu": 1, "sigma": 5}, "[bold]": {"mu": 4, "sigma": 2}}
    assert result["values"]["[bold]"] == pytest.approx(4)


def test_bad_usage_leaves_the_input_alone(cli, table):
    before = table.read_bytes()
    for options in (["--sigma", "-1"], ["--convention", "maxent-ot"], ["--output", table]):
        outcome = cli("fit", table, *options)
        assert (outcome.status, outcome.out) == (2, "")
    assert table.read_bytes() == before
