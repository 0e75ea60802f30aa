import re
from collections import Counter
from dataclasses import replace
from itertools import combinations

import brute
import numpy as np
import pytest

import otk
from otk.analysis.ercs import biases
from otk.model.language import match
from otk.model.optima import wrong_outputs


def system(seed):
    """Five faithfulness constraints, which seldom mark the winner, and three of markedness."""
    rng, tableaux, winners = np.random.default_rng(seed), [], []
    order = rng.permutation(8).tolist()
    for t in range(4):
        marks = rng.choice([0, 0, 0, 1], (4, 8))
        marks[:, 1] += marks[:, 0] * (seed % 2)  # a special and a general constraint
        marks[0, :5] = 0
        marks = np.unique(marks, axis=0)
        winners.append(sum(len(x.marks) for x in tableaux) + brute.ranked(marks.tolist(), order)[0])
        tableaux.append(otk.Tableau(str(t), [f"{t}.{c}" for c in range(len(marks))], marks))
    names = [*(f"Max{c}" for c in range(5)), "A", "B", "C"]
    grammar = otk.Grammar(names, tableaux, fixed_rankings=[order[1:3]] * (seed % 3 == 0))
    return grammar, winners


@pytest.mark.parametrize("method", ["bcd", "lfcd"])
@pytest.mark.slow
def test_strata_and_ties_equal_the_naive_twin(method):
    seen = Counter()
    for seed in range(200):
        grammar, winners = system(seed)
        data = otk.Data(grammar.candidates[winner] for winner in winners)
        solution = otk.solve(grammar, data, method=method)
        hierarchy = solution.analysis.hierarchy
        strata, ties = brute.restrictive(grammar, winners, range(5), method)
        assert hierarchy.strata == strata
        assert {level + 1: others for level, others in hierarchy.ties.items()} == ties
        assert not any(wrong_outputs(solution.grammar, word) for word in solution.problem.words)
        seen.update(ties=bool(ties), biased=solution.strata != otk.solve(grammar, data).strata)
    assert seen["biased"] > 100
    assert method == "lfcd" or seen["ties"] > 10


@pytest.mark.parametrize("method", ["bcd", "lfcd"])
@pytest.mark.slow
def test_with_hidden_structure_the_most_restrictive_analysis_is_shown(method):
    differing = 0
    for seed in range(100):
        grammar = brute.random_grammar(seed, constraints=5)
        data = brute.random_data(grammar, seed)
        solution = otk.solve(grammar, data, method=method, faithfulness="C0", analyses=1000)
        above = [
            sum(value > each.grammar.values["C0"] for value in each.grammar.values.values())
            for each in solution.analyses
        ]
        assert solution.r_measure == max(above, default=None)
        for word in match(grammar, data).words if solution.solvable else ():
            assert not wrong_outputs(solution.grammar, word)
        differing += len(set(above)) > 1
    assert differing


def test_faithfulness_is_as_named_or_as_the_theory_says_or_guessed():
    names = ["IDENT(hi)", "Id(lo)", "Void", "faith", "M\\s{AX}", "Dep", "*Map", "F:x", "f:x", "*V"]
    grammar = otk.Grammar(names, [otk.Tableau("x", "a", [[0] * 10])], data=otk.Data(["a"]))
    guessed = otk.solve(grammar, method="bcd").faithfulness
    assert set(names) - set(guessed) == {"Void", "f:x", "*V"}
    stated = tuple(replace(c, faithfulness=c.name == "*V") for c in grammar.constraints)
    theory = replace(grammar, constraints=stated)
    assert otk.solve(theory, method="bcd").faithfulness == ("*V",)
    named = otk.solve(theory, method="bcd", faithfulness=["Id*,Dep", "f:x"]).faithfulness
    assert named == ("Id(lo)", "Dep", "f:x")


def test_the_smallest_covers_equal_those_of_brute_force():
    for seed in range(60):
        ws = np.random.default_rng(seed).random((25, 9)) < 0.3
        ws = ws[ws.any(axis=1)]
        for size in range(1, 10):
            sets = [s for s in combinations(range(9), size) if ws[:, s].any(axis=1).all()]
            found = biases._Covers(ws, biases._Tries()).of_size(size)
            assert sorted(found) == sorted(sum(1 << c for c in s) for s in sets)
            if sets:
                break


def test_a_search_that_would_explode_stops(monkeypatch):
    """Either of two constraints will do for each of 12 pairs, so 4,096 sets tie."""
    winner = [0] * 24 + [1]
    losers = [[c // 2 == pair for c in range(24)] + [0] for pair in range(12)]
    tableau = otk.Tableau("x", map(str, range(13)), [winner, *losers])
    grammar = otk.Grammar([*(f"Max{c}" for c in range(24)), "M"], [tableau], data=otk.Data(["0"]))
    assert len(otk.solve(grammar, method="bcd").ties[1]) == 4095
    monkeypatch.setattr(biases, "BCD_STEPS", 1000)
    with pytest.raises(otk.OtkError, match="limit of 1,000 steps"):
        otk.solve(grammar, method="bcd")


@pytest.mark.parametrize(("method", "count"), [("bcd", 4), ("lfcd", 5)])
def test_otsofts_strata(shared, method, count):
    text = (shared / f"field/otsoft/hayes_ilokano_hiatus.answer-{method}.txt").read_text("latin-1")
    blocks = text.split("2. Tableaux")[0].split("Stratum #")[1:]
    theirs = [re.findall(r"^ {6}(\S.*?)  ", block, re.M) for block in blocks]
    assert len(theirs) == count
    assert (
        otk.solve(shared / "field/otsoft/hayes_ilokano_hiatus.txt", method=method).strata == theirs
    )


@pytest.mark.parametrize(
    "name", ["IO-Max", "Id-V", "OnsIdent", "Anchor-L", "LINEARITY", "Parse", "*Major", "Match-OO"]
)
def test_a_name_that_may_be_faithfulness_is_asked_about(name):
    names = ["Dep", name, "Independent", "*VOICE", "FOOT"]
    grammar = otk.Grammar(names, [otk.Tableau("x", "a", [[0] * 5])], data=otk.Data(["a"]))
    with pytest.raises(otk.OtkError, match=re.escape(f'--faithfulness "Dep,{name}"')):
        otk.solve(grammar, method="bcd")
    assert otk.solve(grammar, method="bcd", faithfulness="Dep").faithfulness == ("Dep",)


@pytest.mark.slow
def test_the_division_is_shown_with_any_table(cli, faults):
    command = ("solve", faults / "faithfulness-name.csv", "--method", "bcd", "--show", "ranking")
    refusal = cli(*command)
    assert refusal.status
    assert '"IO-Max"' in refusal.err
    assert "Faithfulness, as named: IO-Max." in cli(*command, "--faithfulness", "IO-Max").out
