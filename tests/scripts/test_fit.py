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
    assert all(text in out for text in ("1.099", "0.750", "AIC 46.987", "marks of [bold]"))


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


def test_what_is_determined_of_inseparable_weights_is_stated(cli, tmp_path):
    path = tmp_path / "two.csv"
    rows = "pat,pat,70,1,", ",pa,30,,1", "kit,kit,,1,", ",ki,,,1", "zupt,zupt,,1,", ",zu,,,2"
    path.write_text("\n".join(["Input,Output,Frequency,NoCoda,Max", *rows]))
    fit = cli("fit", path, "--json").json
    expected = {"value": math.log(7 / 3), "standard_error": math.sqrt(1 / 70 + 1 / 30)}
    assert fit["combinations"] == {"Max − NoCoda": pytest.approx(expected, abs=1e-6)}
    assert fit["arbitrary"] == ["zupt"]
    out = cli("fit", path).out
    assert "Max − NoCoda = 0.847" in out and "predictions for zupt are open" in out


def test_a_determined_sum_has_its_coefficients_and_leaves_out_the_other_weights():
    marks = [[0, 0, 0], [2, 1, 0]], [[0, 0, 0], [2, 1, 1]]
    tableaux = [otk.Tableau(input, "xy", m) for input, m in zip("ab", marks, strict=True)]
    data = otk.Data([("a", "x", 90), ("a", "y", 10), ("b", "x", 99), ("b", "y", 1)])
    fit = otk.fit(otk.Grammar("ABC", tableaux), data)
    expected = math.log(9), math.sqrt(1 / 90 + 1 / 10)
    assert fit.combinations == {"2 × A + B": pytest.approx(expected, abs=1e-5)}


def test_a_tableau_for_each_response_is_variation_in_every_command(cli, tmp_path):
    path = tmp_path / "responses.csv"
    rows = [f"w{i},w{i}a,{int(i > 0)},,\n,w{i}e,{int(i == 0)},1," for i in range(4)]
    path.write_text("\n".join(["Input,Output,Frequency,A,B", *rows]))
    fit, learned = otk.fit(path), otk.learn(path, framework="maxent", seed=1)
    for result in fit, learned, otk.evaluate(fit.grammar):
        pooled = result.to_frame("pooled")
        assert (list(pooled["output"]), list(pooled["count"])) == (["w0a", "w0e"], [3, 1])
        assert list(pooled["predicted"]) == pytest.approx([0.75, 0.25], abs=0.02)
    assert (learned.success, learned.solvable, len(learned.frequencies)) == (False, False, 8)
    out = cli("learn", path, "--iterations", 100).out
    assert "compare the frequencies" in out and "0.750" in out and "Not learned" not in out


def test_polish_and_large_marks_in_python_and_by_the_command(cli, tmp_path):
    cli("examples", "polish", "--write", tmp_path)
    assert otk.fit(tmp_path / "polish.grammar.txt", tmp_path / "polish.data.txt").success
    path = tmp_path / "large.csv"
    path.write_text("Input,Output,Frequency,A,B\nx,a,70,30000,0\n,b,30,0,20000\n")
    fit = cli("fit", path, "--fixed", "A >> B", "--json").json
    assert (fit["converged"], fit["log_likelihood"]) == (True, pytest.approx(-100 * math.log(2)))


def test_python_keeps_fixed_rankings_and_saves_fractional_marks(faults, tmp_path):
    free = otk.fit(faults / "train.csv", fixed="A >> B", fixed_rankings=False)
    assert free.values["B"] > free.values["A"] and free.grammar.fixed_rankings == ((0, 1),)
    fit = otk.fit(faults / "fractional-marks.csv", sigma=10)
    otk.write(fit.grammar, tmp_path / "f.json")
    assert otk.read(tmp_path / "f.json").values == fit.values
