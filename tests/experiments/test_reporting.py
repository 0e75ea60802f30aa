"""What a report says of chains, ages, R-volumes and overgeneration, on rows worked out by hand."""

import json

import pandas
import pytest
from scipy import stats

import otk
from otk.errors import OtkError

# A first language, and then what each generation speaks. The last chain is unfinished.
CHAINS = ["AAAA", "AABB", "ABAx", "BBBB", "AB"]


def chains():
    return pandas.DataFrame(
        {
            "language": chain[0],
            "run": run,
            "generation": generation,
            "end_language": chain[generation],
            "faithful": chain[generation] == chain[0],
            "success": chain[generation] == chain[generation - 1],
        }
        for run, chain in enumerate(CHAINS, 1)
        for generation in range(1, len(chain))
    )


def runs(**columns):
    rows = pandas.DataFrame({"language": "L", "success": True, "accuracy": 1.0} | columns)
    return rows.assign(run=rows.groupby("language").cumcount() + 1)


def learner(rows):
    return otk.report(rows).to_dict()["learners"][0]


def test_chains_are_counted_step_by_step_and_only_finished_ones_end():
    found = learner(chains())
    steps = {(each["heard"], each["spoken"]): each["times"] for each in found["transitions"]}
    assert steps == {("A", "A"): 4, ("A", "B"): 3, ("A", "x"): 1, ("B", "A"): 1, ("B", "B"): 4}
    assert [tuple(each.values()) for each in found["stability"]] == [
        ("A", 8, 50, 3, pytest.approx(100 / 3)),
        ("B", 5, 80, 1, 100),
    ]
    ends = {each["language"]: (each["began"], each["percent"]) for each in found["end_states"]}
    assert ends == {"A": (3, 25), "B": (1, 50), "x": (0, 25)}
    assert found["faithful"] == [75, 75, 50]


def test_the_other_figures_are_of_the_first_generation():
    report = otk.report(chains())
    assert report.hardest() == [("A", 2, 4)]
    assert "first generation alone" in "".join(p for p in report.parts() if isinstance(p, str))
    with pytest.raises(OtkError, match="lacks the first generation"):
        otk.report(chains().query("generation > 1"))


def test_a_first_language_with_variation_is_neither_kept_nor_lost():
    rows = chains().query("run == 1").assign(language="V", faithful=None)
    found = {each["language"]: each["stability"] for each in learner(rows)["stability"]}
    assert found == {"V": None, "A": 100}


def test_the_order_of_acquisition_agrees_with_friedmans_test():
    ages = [[5, 1, None, 9], [7, 2, None, None], [3, 3, 40, 20], [8, 0, None, 4]]
    cells = [json.dumps([["i", *pair] for pair in zip("abcd", run, strict=True)]) for run in ages]
    found = learner(runs(ages=cells))
    assert [(each["word"], each["age"], each["acquired"]) for each in found["ages"]] == [
        ("b", 1.5, 100),
        ("a", 6, 100),
        ("d", 14.5, 75),
        ("c", None, 25),
    ]
    words = pandas.DataFrame(ages).fillna(1000).to_numpy().T
    friedman = stats.friedmanchisquare(*words).statistic
    assert found["order"][0]["agreement"] == pytest.approx(friedman / (4 * 3))
    with pytest.raises(OtkError, match="ages are damaged"):
        otk.report(runs(ages=["[[1]]"]))


def sized():
    times = {"first_correct": [10, 30, 20, 5], "success": [True, True, True, False]}
    return runs(language=list("abcd"), rankings=[10**25, 24, 6, 1], **times)


def test_a_language_that_is_never_learned_is_the_slowest():
    found = learner(sized())
    assert [each["time"] for each in found["volumes"]] == [10, 30, 20, None]
    assert found["volume_correlation"]["rho"] == pytest.approx(1 - 6 * 18 / (4 * 15))


def test_overgeneration_is_shown_unasked_where_it_is_more_than_the_errors():
    for shares, hidden in ([0.1, 0.3], False), ([0, 0], True):
        report = otk.report(runs(overgeneration=shares))
        (table,) = (p for p in report.parts() if getattr(p, "name", "") == "overgeneration")
        assert (table.rows[0][1], table.detail) == (pytest.approx(50 * sum(shares)), hidden)


@pytest.mark.parametrize(
    ("name", "cells", "labels"),
    [
        ("frequencies", ["", "in/Zipf.csv"], ["frequencies=none", "frequencies=Zipf.csv"]),
        ("frequencies", ["a/f.csv", "b/f.csv"], ["frequencies=a/f.csv", "frequencies=b/f.csv"]),
        ("speech_errors", ["", "0.05"], ["speech_errors=0", "speech_errors=0.05"]),
    ],
)
def test_learners_are_named_by_what_they_hear(name, cells, labels):
    report = otk.report(runs(**{name: cells}).assign(run=1))
    assert [each.label for each in report.learners] == labels


def test_a_users_learner_keeps_its_name_and_lacks_no_parser():
    report = otk.report(runs(learner=["GLA", "Perceptron"], parser=["eip", ""]).assign(run=1))
    assert [each.label for each in report.learners] == ["gla", "Perceptron"]


def test_the_plots_show_the_figures(cli, tmp_path):
    report = otk.report(chains())
    matrix, ends = otk.plots.transitions(report).axes[0].child_axes
    assert [label.get_text() for label in matrix.get_yticklabels()] == ["B", "A", "x"]
    assert matrix.images[0].get_array()[:2].tolist() == [[80, 20, 0], [37.5, 50, 12.5]]
    assert [bar.get_height() for bar in ends.patches] == [50, 25, 25]
    line = otk.plots.stability(report).axes[0].lines[0]
    assert line.get_ydata() == pytest.approx([100, 200 / 3, 200 / 3, 100 / 3])
    with pytest.raises(OtkError, match="--typology"):
        otk.plots.volumes(report)
    for rows, flag, text in (
        (chains(), "--plot", "Language heard"),
        (chains(), "--curves", "Generation"),
        (sized(), "--volumes", "never"),
    ):
        rows.to_csv(tmp_path / "runs.csv")
        assert cli("report", tmp_path / "runs.csv", flag, tmp_path / "a.svg").status == 0
        assert text in (tmp_path / "a.svg").read_text()
