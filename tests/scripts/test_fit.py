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


@pytest.fixture
def both(cli, faults):
    """Fit a file by the command and in Python, which must agree, and return the JSON."""

    def fit(name, **options):
        flags = [word for option, value in options.items() for word in (f"--{option}", value)]
        document = cli("fit", faults / name, *flags, "--json").json
        assert document == otk.fit(faults / name, **options).to_dict()
        return document

    return fit


def test_inputs_without_data_are_predicted(both, cli, faults):
    rows = [row for row in both("wug-in-file.txt")["frequencies"] if row["input"] == "zupt"]
    assert [row["predicted"] for row in rows] == pytest.approx([9 / 79, 21 / 79, 49 / 79])
    assert "0.620" in cli("fit", faults / "wug-in-file.txt").out


def test_the_likeliest_form_is_summed_over_its_parses(both, cli, faults):
    assert both("many-parses.csv", sigma=0.3)["success"] is False
    assert "for 0 of 1" in cli("fit", faults / "many-parses.csv", "--sigma", 0.3).out


def test_a_saddle_is_left_by_default_and_never_called_converged(both):
    published, default = both("saddle.csv", starts=1), both("saddle.csv")
    assert (published["log_likelihood"], published["converged"]) == (
        pytest.approx(-math.log(2)),
        False,
    )
    assert (default["log_likelihood"], default["converged"]) == (pytest.approx(0, abs=1e-6), True)


def test_polish_is_learned(cli, tmp_path):
    cli("examples", "--write", tmp_path)
    fit = cli("fit", tmp_path / "polish.grammar.txt", tmp_path / "polish.data.txt", "--json").json
    assert (fit["log_likelihood"], fit["success"]) == (pytest.approx(0, abs=1e-4), True)


def test_weights_that_only_the_prior_settles_are_named(both, cli, faults):
    fit = both("twin-columns.csv", sigma=1000)
    assert fit["reasons"] == {
        "A": ["inseparable"],
        "B": ["inseparable"],
        "C": ["held only by the prior"],
    }
    assert fit["standard_errors"] == dict.fromkeys("ABC")
    out = cli("fit", faults / "twin-columns.csv", "--sigma", 1000).out
    assert all(text in out for text in ("sigma 1000", "weights for A, B", "weight of C"))


def test_fixed_rankings_that_are_not_honoured_are_still_saved(cli, faults, tmp_path):
    options = ["--fixed", "A >> B", "--no-fixed-rankings", "--output", tmp_path / "fitted.txt"]
    values = cli("fit", faults / "train.csv", *options, "--json").json["values"]
    assert values["B"] - values["A"] == pytest.approx(math.log(7 / 3))
    assert otk.read(tmp_path / "fitted.txt").fixed_rankings == ((0, 1),)


@pytest.mark.parametrize(("name", "status"), [("f.csv", 0), ("f.json", 0), ("f.txt", 2)])
def test_weights_for_fractional_marks_are_shown_and_saved(name, status, cli, faults, tmp_path):
    source = faults / "fractional-marks.csv"
    outcome = cli("fit", source, "--sigma", 10, "--output", tmp_path / name)
    assert (outcome.status, "0.847" in outcome.out) == (status, True)
    if not status:
        assert otk.read(tmp_path / name).values == otk.fit(source, sigma=10).values


def test_the_table_and_the_plot(cli, table, tmp_path):
    outcome = cli("fit", table, "--table", tmp_path / "t.csv", "--plot", tmp_path / "p.svg")
    assert outcome.status == 0
    assert "0.365" in (tmp_path / "t.csv").read_text("utf-8")  # √(1/30 + 1/10)
    assert "Observed proportion" in (tmp_path / "p.svg").read_text("utf-8")


def test_the_plot_pools_inputs_with_one_token_each():
    tableaux = [otk.Tableau(input, "xy", [[0], [1]]) for input in "abcd"]
    grammar = otk.Grammar("C", tableaux, "maxent", data=otk.Data(zip("abcd", "xxxy", strict=True)))
    evaluation = otk.evaluate(grammar, initial=0)
    for result, predicted in ((otk.fit(grammar), [0.75, 0.25]), (evaluation, [0.5, 0.5])):
        x, y = otk.plots.frequencies(result).axes[0].collections[0].get_offsets().T.tolist()
        assert (x, y) == (pytest.approx(predicted), [0.75, 0.25])
