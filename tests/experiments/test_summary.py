import statistics

import numpy as np
import pandas
import pytest
from scipy import stats

import otk


@pytest.fixture
def rows():
    rng = np.random.default_rng(1)
    return pandas.DataFrame(
        {
            "language": f"l{language}",
            "framework": "ot",
            "parser": parser,
            "run": run,
            "success": rng.random() < chance * (language + 2) / 12,
            "changes": rng.integers(1, 6),
            "first_correct": rng.integers(1, 1000),
            "last_error": rng.integers(1000, 2000),
        }
        for language in range(11)
        for parser, chance, runs in (("rip", 0.6, 6), ("eip", 1.3, 9))
        for run in range(1, runs + 1)
    )


def test_success_and_welch_agree_with_scipy(rows):
    report = otk.report(rows)
    rates = rows.groupby(["parser", "run"]).success.mean() * 100
    for learner in report.learners:
        sample = rates[learner.label].to_numpy()
        assert learner.mean == pytest.approx(statistics.mean(sample))
        assert learner.sd == pytest.approx(statistics.stdev(sample))
        assert learner.interval == pytest.approx(stats.ttest_1samp(sample, 0).confidence_interval())
    (ours,) = report.comparisons()
    theirs = stats.ttest_ind(rates["rip"], rates["eip"], equal_var=False)
    assert (ours.t, ours.df, ours.p) == pytest.approx((theirs.statistic, theirs.df, theirs.pvalue))


def test_medians_and_hardest_agree_with_pandas(rows):
    report, won = otk.report(rows), rows[rows.success]
    for learner in report.learners:
        for column in ("changes", "first_correct", "last_error"):
            assert learner.median(column) == won[won.parser == learner.label][column].median()
    medians = won.groupby(["language", "parser"]).changes.median().unstack()
    gaps = medians.eip - medians.rip
    (pair,) = report.comparisons()
    assert pair.fewer_changes == ((gaps > 0).sum(), (gaps < 0).sum())
    assert pair.equal_changes == (gaps == 0).sum()
    assert pair.margins == pytest.approx((gaps[gaps > 0].mean(), -gaps[gaps < 0].mean()))
    totals = rows.groupby("language", sort=False).success.sum().sort_values(kind="stable")
    assert report.hardest(3) == [(name, won, 15) for name, won in totals[:3].items()]


def test_data_needed_counts_failures(rows):
    rip, eip = otk.report(rows).learners
    own = rows[rows.parser == "eip"]
    assert rip.mean < 50 and rip.half_learned is None
    assert eip.half_learned == own.first_correct.where(own.success, np.inf).median()
    for seen, percent in zip(*eip.curve, strict=True):
        assert percent == pytest.approx(100 * (own.success & (own.first_correct <= seen)).mean())
    assert eip.curve[1][-1] == pytest.approx(eip.mean)


def test_a_batch_learner_has_a_level_curve(rows):
    rip, _ = otk.report(rows.assign(learner="fit", first_correct=None)).learners
    assert rip.curve[1] == pytest.approx([rip.mean] * len(rip.curve[0]))


def test_one_run_or_no_variance_gives_no_test(rows):
    single = otk.report(rows[rows.run == 1])
    assert single.learners[0].interval is None and single.comparisons()[0].p is None
    assert otk.report(rows.assign(success=rows.language == "l1")).comparisons()[0].p is None


def test_many_learners_are_compared_one_setting_at_a_time(rows):
    report = otk.report(pandas.concat(rows.assign(noise=noise) for noise in (1, 2, 4, 8)))
    assert report.learners[0].label == "rip noise=1"
    assert (len(report.comparisons()), len(report.comparisons(every=True))) == (4 + 2 * 6, 28)


def answer(cli, tmp_path, **rates):
    """Return the first line of a report on learners with these accuracies in their runs."""
    rows = pandas.DataFrame(
        {"language": "l", "parser": name, "run": run, "success": None, "accuracy": share}
        for name, shares in rates.items()
        for run, share in enumerate(shares, 1)
    )
    rows.to_csv(tmp_path / "r.csv")
    line = next(iter(otk.report(rows).parts()))
    assert cli("report", tmp_path / "r.csv").out.startswith(line)
    return line


def test_a_winner_is_named_only_beyond_chance(cli, tmp_path):
    a, b, c = [0.935, 0.945, 0.955], [0.933, 0.943, 0.953], [0.5, 0.52, 0.54]
    assert stats.ttest_ind(a, b).pvalue > 0.05 > stats.ttest_ind(b, c, equal_var=False).pvalue
    assert answer(cli, tmp_path, a=a, b=b, c=c) == (
        'The learners "a", "b" had a final accuracy of 94.3% to 94.5%; '
        "these runs do not show which is best."
    )
    assert answer(cli, tmp_path, b=b, c=c).endswith("94.3%, which is the most.")
    assert "the most" not in answer(cli, tmp_path, a=[1], c=[0])


@pytest.mark.parametrize(("runs", "named"), [(3, False), (4, True)])
def test_runs_that_never_vary_are_judged_as_by_fishers_test(cli, tmp_path, runs, named):
    assert (stats.fisher_exact([[runs, 0], [0, runs]]).pvalue < 0.05) == named
    assert ("the most" in answer(cli, tmp_path, a=[1] * runs, b=[0] * runs)) == named


def test_frameworks_are_compared_although_each_brings_its_own_start(rows):
    both = [rows.assign(initial=None), rows.assign(framework="hg", initial=10)]
    report = otk.report(pandas.concat(each.assign(chews=n) for each in both for n in (1, 2)))
    assert len(report.comparisons()) == 12  # the edges of a cube


@pytest.mark.parametrize(
    ("starts", "labels"),
    [
        ([("ot", None), ("hg", 10), ("exponential-maxent", 0)], ["ot", "hg", "exponential-maxent"]),
        ([("ot", None), ("hg", 0)], ["ot", "hg initial=0"]),
        ([("ot", 100), ("hg", 10)], ["ot initial=100", "hg initial=10"]),
        ([("ot", None), ("hg", None), ("hg", 10)], ["ot", "hg", "hg initial=10"]),
    ],
)
def test_a_start_that_the_framework_brought_is_not_in_the_label(rows, starts, labels):
    rows = rows[rows.parser == "rip"]
    report = otk.report(pandas.concat(rows.assign(framework=f, initial=i) for f, i in starts))
    assert [learner.label for learner in report.learners] == labels


def test_a_pass_in_file_order_is_one_learner(rows):
    rows = rows.assign(order="file", iterations=rows.language.str[1:])
    assert [learner.label for learner in otk.report(rows).learners] == ["rip", "eip"]


def test_files_with_the_same_learners_stay_apart(rows, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows.to_csv("a.csv")
    rows.to_csv("b.csv")
    assert otk.report("a.csv", "b.csv").learners[3].label == "eip file=b.csv"


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text.replace(",", ";").replace("\n", "\r\n"),
        lambda text: "My runs\n\n" + text.replace("\n", "\n,,\n").replace("True", " TRUE "),
        lambda text: text.replace(",", "\t").replace("\n", "\r").strip(),
        lambda text: text.replace(",ot,", ",OT,", 3).replace("first_correct", "First correct"),
        lambda text: text + "l1,ot,rip,7,tr",
    ],
)
@pytest.mark.slow
def test_a_file_saved_again_reads_the_same(rows, tmp_path, resave):
    (tmp_path / "r.csv").write_bytes(resave(rows.to_csv(index=False)).encode())
    assert otk.report(tmp_path / "r.csv").to_dict() == otk.report(rows).to_dict()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "needs a header"),
        (b"\xff\xfe\x00", "UTF-8"),
        (b"language,run,success\n", "no rows"),
        (b"language,run,success\na,1,maybe\n", ':2: "maybe" is neither'),
        (b"language,run,success\na,1\nb,1,true\n", ":2: this row has 2 cells"),
        (b"language,run,success\na,1,true\na,1,true\n", "twice"),
        (b"language,run,success,errors\na,1,true,-3\n", ':2: "-3" is not a count'),
    ],
)
def test_bad_files(tmp_path, content, message):
    (tmp_path / "r.csv").write_bytes(content)
    with pytest.raises(otk.OtkError, match=message):
        otk.report(tmp_path / "r.csv")


def test_a_learners_own_options_are_named_only_if_it_has_several_values(rows):
    rows = rows[rows.parser == "rip"].drop(columns="parser")
    batch, online = rows.assign(learner="edl", test_every=10), rows.assign(learner="edl-online")
    kinds = [batch, online.assign(test_every=100)]
    assert [each.label for each in otk.report(*kinds).learners] == ["edl", "edl-online"]
    assert otk.report(*kinds, batch.assign(test_every=5)).learners[2].label == "edl test_every=5"


def test_runs_that_all_agree_show_no_interval(faults):
    files = faults / "coda.csv", faults / "coda-clean.csv"
    report = otk.report(otk.experiment(*files, runs=2, iterations=2000, seed=1))
    assert report.learners[0].sd == 0 and " to 100.00" not in report.to_frame().to_string()
