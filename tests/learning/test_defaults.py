"""Defaults and measures that could change a study's conclusion."""

import numpy as np
import pytest

import otk


def test_a_rankings_untouched_values_are_no_weights(cli, faults):
    def start(grammar, **options):
        found = otk.learn(grammar, faults / "coda-clean.csv", iterations=1, seed=1, **options)
        return [round(value) for value in found.grammar.rankings]

    blank = otk.read(faults / "coda.csv")
    assert start(blank) == start(blank.with_values([100, 100], "hg")) == [100, 100]
    assert start(blank, framework="hg") == start(blank, framework="maxent") == [10, 10]
    assert start(blank, framework="hg", initial="Max=3") == [10, 3]
    assert start(blank.with_values([100, 90]), framework="hg") == [100, 90]
    files = faults / "coda.csv", faults / "coda-clean.csv"
    assert "--initial 10" in cli("learn", *files, "--framework", "hg", "--iterations", 9).out


@pytest.mark.slow
def test_rrip_does_better_in_hg_than_the_values_of_a_ranking_let_it(shared):
    folder = shared / "tesar-smolensky"
    languages = sorted((folder / "languages").iterdir())[::8]
    options = {"framework": "hg", "parser": "rrip", "runs": 1, "seed": 1, "jobs": 1}
    rows = otk.experiment(folder / "grammar.txt", languages, iterations=200_000, **options)
    assert set(rows.initial) == {10} and rows.success.mean() > 0.7  # Jarosz has 0.89


def test_one_slip_does_not_speed_a_learner_up(faults):
    options = {"initial": "100; Max=50", "iterations": 4000, "criterion": 0.9}
    clean, slip = (
        np.mean(
            [
                otk.learn(
                    faults / "coda.csv", faults / name, seed=seed, **options
                ).data_to_criterion
                for seed in range(5)
            ]
        )
        for name in ("coda-clean.csv", "coda-one-slip.csv")
    )
    assert slip == pytest.approx(clean, rel=0.15)


def test_the_criterion_shows_a_rare_word_that_is_never_learned(cli, faults):
    options = "--initial", "100; Max=90; *Complex=130", "--iterations", 600, "--criterion", 0.9
    skewed, flat = (
        cli("learn", faults / name, *options, "--seed", 1, "--json").json
        for name in ("skewed.csv", "flat.csv")
    )
    assert (skewed["success"], skewed["data_to_criterion"]) == (False, None)
    assert skewed["accuracy"] > 0.9 and flat["success"] and 400 < flat["data_to_criterion"] < 560


def test_the_criterion_is_taken_on_the_test_words(faults):
    heard, new = otk.Data([("pat", "pat")]), otk.Data([("pra", "pra")])
    options = {"initial": "100; Max=90; *Complex=130", "iterations": 600, "criterion": 0.9}
    assert otk.learn(faults / "flat.csv", heard, **options).data_to_criterion
    assert otk.learn(faults / "flat.csv", heard, test=new, **options).data_to_criterion is None


def test_an_inputs_tableaux_are_held_out_together(cli, faults):
    options = "--hold-out", 0.5, "--iterations", 10_000, "--json"
    found = cli("learn", faults / "responses.csv", *options).json
    again = otk.learn(faults / "responses.csv", hold_out=0.5, iterations=10_000)
    assert [found["test_accuracy"], again.test_accuracy] == pytest.approx([0.5, 0.5], abs=0.01)


@pytest.mark.parametrize("shape", [["--overt"], []])
def test_data_for_the_next_learner_keep_the_inputs_frequencies(cli, faults, tmp_path, shape):
    options = "--initial", "Max=130;NoCoda=100", "--trials", 100, *shape
    cli("evaluate", faults / "rare-word.csv", *options, "--output", tmp_path / "next.csv")
    counts = {row.output: row.weight for row in otk.read(tmp_path / "next.csv") if row.weight}
    assert counts == {"pat": 198, "tip": 2}


def test_a_success_that_rests_on_rewards_says_so_first(cli, faults):
    shown = cli("learn", faults / "negative-weight.csv", "--framework", "hg", "--seed", 1)
    assert "rewards" in shown.out.partition(":")[0]
    result = otk.learn(faults / "negative-weight.csv", framework="hg", seed=1)
    assert result.success and list(result.qualifications) == ["negative"]


def test_a_negative_weight_that_is_not_needed_leaves_a_plain_success(faults):
    files = faults / "coda.csv", faults / "coda-clean.csv"
    result = otk.learn(*files, framework="hg", initial="NoCoda=-9; Max=9", iterations=9)
    assert result.negative and result.verdict().startswith("Success:")


def test_a_saved_table_has_the_rarest_outputs(cli, faults, tmp_path):
    options = "--framework", "maxent", "--initial", 9, "--show", "outputs"
    cli("evaluate", faults / "rare-outputs.csv", *options, "--table", tmp_path / "t.csv")
    assert len((tmp_path / "t.csv").read_text("utf-8-sig").splitlines()) == 1 + 3
