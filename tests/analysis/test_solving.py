from collections import Counter
from dataclasses import replace
from itertools import combinations, permutations

import brute
import numpy as np
import parselmouth
import pytest
from parselmouth.praat import call

import otk
from otk.analysis.ercs import weights
from otk.analysis.options import Solving
from otk.analysis.search.deciding import exists
from otk.analysis.solve import necessity
from otk.model.language import match
from otk.model.optima import best_parses, wrong_outputs


def cases(count, **size):
    for seed in range(count):
        grammar = brute.random_grammar(seed, **size)
        data = brute.random_data(grammar, seed)
        yield grammar, data, match(grammar, data).words


def toy(*tableaux, fixed=()):
    """Each tableau is a list of rows of marks, and its first candidate is attested."""
    made = [
        otk.Tableau(f"in{t}", [f"out{t}{c}" for c in range(len(rows))], rows)
        for t, rows in enumerate(tableaux)
    ]
    data = otk.Data((tableau.input, tableau.candidates[0]) for tableau in made)
    names = [f"C{c}" for c in range(len(tableaux[0][0]))]
    return otk.Grammar(names, made, fixed_rankings=fixed, data=data)


def obeys(order, arguments, names):
    place = {names[c]: n for n, c in enumerate(order)}
    return all(min(map(place.get, a.above)) < min(map(place.get, a.below)) for a in arguments)


def choice_of(analysis, words):
    return tuple(tuple(best_parses(analysis.grammar, word)) for word in words)


@pytest.mark.parametrize(("framework", "count"), [("ot", 400), ("hg", 70)])
@pytest.mark.slow
def test_answers_equal_brute_force(framework, count):
    seen = Counter()
    for grammar, data, words in cases(count, constraints=5 if framework == "ot" else 4):
        expected = brute.analyses(grammar, words, framework)
        solution = otk.solve(grammar, data, framework=framework, analyses=1000)
        assert solution.solvable == bool(expected)
        assert solution.complete
        assert sorted(choice_of(each, words) for each in solution.analyses) == sorted(expected)
        for analysis in solution.analyses:
            values = analysis.grammar.rankings
            assert not any(wrong_outputs(analysis.grammar, word) for word in words)
            assert all(values[high] > values[low] for high, low in grammar.fixed_rankings)
            assert framework == "ot" or ((values >= 1) & (values % 1 == 0)).all()
        seen[min(len(expected), 2)] += 1
        seen["hidden input"] += any(len(word.tableaux) > 1 for word in words)
    assert min(seen[kind] for kind in (0, 1, 2, "hidden input")) >= 5


@pytest.mark.parametrize(("framework", "count"), [("ot", 40), ("hg", 4)])
@pytest.mark.slow
def test_deep_searches_equal_brute_force(framework, count):
    """Every word has several parses, so that there is much to guess and to take back."""
    for seed in range(count):
        rng = np.random.default_rng(seed)
        forms = [f"{c // 3} \\-> {c}" for c in range(6)]
        tableaux = [otk.Tableau(str(t), forms, rng.choice([0, 0, 1, 2], (6, 6))) for t in range(6)]
        grammar, data = otk.Grammar("ABCDEF", tableaux), otk.Data((t.input, "0") for t in tableaux)
        words = match(grammar, data).words
        solution = otk.solve(grammar, data, framework=framework, analyses=1000)
        found = sorted(choice_of(each, words) for each in solution.analyses)
        assert found == sorted(brute.analyses(grammar, words, framework))
        assert found or not brute.analyses(grammar, solution.conflict.words, framework)


@pytest.mark.parametrize(("framework", "count"), [("ot", 400), ("hg", 70)])
@pytest.mark.slow
def test_conflicts_are_minimal(framework, count):
    reasons = set()
    for grammar, data, _ in cases(count, tableaux=4):
        if conflict := otk.solve(grammar, data, framework=framework).conflict:
            assert conflict.minimal
            assert not brute.analyses(grammar, conflict.words, framework)
            for fewer in combinations(conflict.words, len(conflict.words) - 1):
                assert brute.analyses(grammar, fewer, framework)
            assert bool(conflict.comparisons) == (conflict.reason != "variation")
            free = replace(grammar, fixed_rankings=())
            if brute.analyses(free, conflict.words, framework):
                assert conflict.reason == "fixed rankings"
            reasons.add(conflict.reason)
    assert len(reasons) >= 4


@pytest.mark.parametrize(
    ("framework", "negative", "count"), [("ot", False, 250), ("hg", False, 20), ("hg", True, 8)]
)
@pytest.mark.slow
def test_unneeded_constraints_and_sufficient_sets_equal_brute_force(framework, negative, count):
    several = 0
    for grammar, data, words in cases(count):
        solution = otk.solve(grammar, data, framework=framework, negative=negative)
        if solution.solvable:

            def spare(names, grammar=grammar, words=words):
                fewer = brute.zeroed(grammar, names)
                return bool(brute.analyses(fewer, words, framework, negative))

            assert solution.unneeded == tuple(name for name in grammar.names if spare([name]))
            assert solution.unneeded_together == spare(solution.unneeded)
            expected = brute.sufficient(grammar, words, framework, negative)
            assert solution.sufficient == (tuple(expected), True, True)
            several += len(expected) > 1
    assert several


def test_a_sufficient_set_is_not_called_smallest_unless_it_is_known_to_be(monkeypatch):
    monkeypatch.setattr(necessity, "_STEPS_A_SECOND", 0)
    for grammar, data, words in cases(60):
        if found := (solution := otk.solve(grammar, data)).sufficient:
            assert not (found.smallest or found.complete)
            assert grammar.fixed_rankings or found.sets[0] in brute.sufficient(grammar, words, "ot")
            assert "smallest" not in solution._repr_html_()


def test_a_pruned_gen_cannot_show_that_a_constraint_is_needless():
    pruned = replace(toy([[1, 0], [0, 1]]), pruned=True)
    assert (otk.solve(pruned).unneeded, otk.solve(pruned).sufficient) == (None, None)
    with pytest.raises(otk.OtkError, match="needs every candidate"):
        otk.solve(pruned, negative=True)


@pytest.mark.slow
def test_negative_weights_equal_brute_force():
    rng, needed = np.random.default_rng(0), 0
    for grammar, data, words in cases(40):
        solution = otk.solve(grammar, data, negative=True, analyses=1000)
        expected = brute.hg_analyses(grammar, words, signed=True)
        assert sorted(choice_of(each, words) for each in solution.analyses) == sorted(expected)
        if solution.conflict:
            assert not brute.hg_analyses(grammar, solution.conflict.words, signed=True)
            continue
        assert not any(wrong_outputs(solution.grammar, word) for word in words)
        needed += min(solution.values.values()) < 0
        rows = solution.analysis.comparisons.rows
        for values in rng.normal(solution.grammar.rankings, 2, (15, len(grammar.names))):
            weight = dict(zip(grammar.names, values, strict=True))
            sums = [sum(weight[c] * n for c, n in x.differences) for x in solution.conditions]
            assert all(total > 0 for total in sums) == (rows @ values > 0).all()
    assert needed


@pytest.mark.parametrize("framework", ["ot", "hg"])
def test_a_priori_rankings_keep_a_gap(framework):
    grammar = toy([[0, 1, 0], [1, 0, 0]], fixed=[(0, 1)])

    def gaps(**options):
        found = otk.solve(grammar, framework=framework, fixed="C1 >> C2", **options).grammar
        return (-np.diff(found.rankings)).tolist()

    assert gaps() == ([10, 20] if framework == "ot" else [20, 20])
    assert gaps(gap=35) == [35, 35]
    assert gaps(gap=0) == ([10, 10] if framework == "ot" else [1, 1])


def test_evidence_has_the_numbers_of_its_candidates():
    (argument,) = otk.solve(toy([[0, 0]], [[1, 0], [5, 5], [0, 1]])).arguments
    assert [(each.winner_number, each.loser_number) for each in argument.evidence] == [(1, 3)]


@pytest.mark.slow
def test_arguments_are_necessary_sufficient_and_reduced():
    for grammar, data, words in cases(150, constraints=5, tableaux=4):
        solution, names = otk.solve(grammar, data, analyses=1000), grammar.names
        expected, every = brute.ot_analyses(grammar, words), list(permutations(range(len(names))))
        for analysis in solution.analyses:
            good = expected[choice_of(analysis, words)]
            for arguments in (analysis.arguments, solution.required + solution.extra(analysis)):
                assert [order for order in every if obeys(order, arguments, names)] == good
            claims = [replace(a, below=(low,)) for a in analysis.arguments for low in a.below]
            for claim in claims:
                rest = [other for other in claims if other is not claim]
                assert sum(obeys(order, rest, names) for order in every) > len(good)
                for above in filter(None, combinations(claim.above, len(claim.above) - 1)):
                    assert not all(obeys(o, [replace(claim, above=above)], names) for o in good)


@pytest.mark.parametrize("listed", [1, 1000])
@pytest.mark.slow
def test_required_rankings_hold_in_every_grammar_listed_or_not(listed):
    for grammar, data, words in cases(200, constraints=5, tableaux=4):
        good = [order for each in brute.ot_analyses(grammar, words).values() for order in each]
        if not good:
            continue
        required, names = otk.solve(grammar, data, analyses=listed).required, grammar.names
        allowed = [o for o in permutations(range(len(names))) if obeys(o, required, names)]
        assert set(good) <= set(allowed)
        for high, low in permutations(range(len(names)), 2):
            if all(order.index(high) < order.index(low) for order in good):
                assert all(order.index(high) < order.index(low) for order in allowed)


def test_a_disjunction_across_analyses_is_reported():
    marks = [[0, 1, 1], [1, 0, 1], [1, 1, 0]]
    tableau = otk.Tableau("x", ["a \\-> 1", "a \\-> 2", "b"], marks)
    solution = otk.solve(otk.Grammar("ABC", [tableau]), otk.Data(["a"]))
    assert len(solution.analyses) == 2
    assert list(map(str, solution.required)) == ["(A or B) >> C"]


def test_weighting_conditions_say_exactly_which_weights_work():
    rng = np.random.default_rng(0)
    for grammar, data, words in cases(40):
        if analysis := otk.solve(grammar, data, framework="hg").analysis:
            for values in rng.exponential(size=(15, len(grammar.names))):
                tried = grammar.with_values(values, "hg")
                weight = tried.values
                works = (
                    all(values[high] > values[low] for high, low in grammar.fixed_rankings)
                    and not any(wrong_outputs(tried, word) for word in words)
                    and tuple(tuple(best_parses(tried, word)) for word in words)
                    == choice_of(analysis, words)
                )
                sums = [sum(weight[c] * n for c, n in x.differences) for x in analysis.conditions]
                assert works == all(total > 0 for total in sums)


def test_highs_alone_gives_the_same_answers(monkeypatch):
    monkeypatch.setattr(weights, "_quickly", lambda rows, signed: None)
    for grammar, data, words in cases(25):
        solution = otk.solve(grammar, data, framework="hg", analyses=1000)
        assert {choice_of(a, words) for a in solution.analyses} == brute.hg_analyses(grammar, words)
        assert solution.solvable or not brute.hg_analyses(grammar, solution.conflict.words)


@pytest.mark.slow
def test_exists_allows_negative_weights_where_the_framework_does():
    differs = 0
    for grammar, data, words in cases(60):
        language = match(grammar, data)
        positive, signed = (bool(brute.hg_analyses(grammar, words, s)) for s in (False, True))
        expected = dict.fromkeys(otk.Framework, positive) | {"hg": signed, "maxent": signed}
        expected["ot"] = bool(brute.ot_analyses(grammar, words))
        for framework, answer in expected.items():
            assert exists(replace(grammar, framework=framework), language, 60) is answer
        differs += positive != signed
    assert differs


@pytest.mark.parametrize(
    ("grammar", "reason", "words", "comparisons"),
    [
        (toy([[1, 0], [0, 1]], [[1, 1], [0, 1], [5, 0]]), "harmonically bounded", 1, 1),
        (toy([[1, 1], [0, 2], [2, 0], [3, 3]]), "harmonically bounded", 1, 2),
        (toy([[1, 0], [1, 0]]), "identical candidates", 1, 1),
        (toy([[1, 0], [0, 1]], [[0, 0], [1, 1]], [[0, 1], [1, 0]]), "contradiction", 2, 2),
        (toy([[1, 0], [0, 1]], fixed=[(0, 1)]), "fixed rankings", 1, 2),
    ],
)
@pytest.mark.parametrize("framework", ["ot", "hg"])
def test_the_reason_is_named(grammar, reason, words, comparisons, framework):
    conflict = otk.solve(grammar, framework=framework).conflict
    assert conflict.reason == reason
    assert (len(conflict.words), len(conflict.comparisons)) == (words, comparisons)


def test_a_gang_effect_needs_weights():
    grammar = toy([[0, 1], [1, 0]], [[1, 0], [0, 2]])
    assert not otk.solve(grammar).solvable
    assert otk.solve(grammar, framework="hg").values == {"C0": 3, "C1": 2}
    assert otk.solve(replace(grammar, framework="maxent")).framework == "hg"


def test_weights_may_have_to_grow_exponentially():
    each = np.eye(25)
    grammar = toy(*([2 * each[c + 1], each[c]] for c in range(24)))
    weights = otk.solve(grammar, framework="hg").grammar.rankings
    assert (weights[:-1] > 2 * weights[1:]).all()


def test_limits_and_bad_arguments():
    grammar = toy([[1, 0], [0, 1]])
    assert exists(grammar, match(grammar), 1e-300) is None
    for arguments, message in [
        ({"seconds": 1e-300}, "--seconds"),
        ({"seconds": float("nan")}, "seconds must be a number"),
        ({"analyses": 0}, "from 1 to"),
        ({"framework": "ot", "negative": True}, "not rankings"),
        ({"framework": "hg", "method": "bcd"}, "not weights"),
        ({"faithfulness": "C0"}, "--method"),
        ({"method": "bcd", "faithfulness": "Max*"}, "matches no constraint"),
        ({"metod": "bcd"}, "no setting"),
        ({"framework": "maxent"}, "ot or hg"),
    ]:
        with pytest.raises(otk.OtkError, match=message):
            otk.solve(grammar, **arguments)


def test_late_answers_claim_no_more_than_is_known():
    grammar = otk.grammars.metrical(trochaic=True)
    hurried = replace(otk.solve(grammar, otk.distributions.lang55()), asked=Solving(seconds=0))
    assert (hurried.complete, hurried.required, hurried.unneeded) == (False, (), None)


def test_frames_and_notebooks():
    good, bad = otk.solve(toy([[1, 0], [0, 1]])), otk.solve(toy([[1, 0], [1, 0]]))
    assert good.to_frame().to_numpy().tolist() == [["C1", 100, 1], ["C0", 90, 2]]
    assert bad.to_frame().to_numpy().tolist() == [["in0", "out00", "identical candidates"]]
    assert "C1" in good._repr_html_()


def praat_winners(grammar, path):
    otk.write(replace(grammar, data=None), path)
    theirs = parselmouth.read(str(path))
    return [call(theirs, "Get winner", t + 1) - 1 for t in range(len(grammar.tableaux))]


@pytest.mark.parametrize("framework", ["ot", "hg"])
def test_praat_confirms_a_saved_grammar(framework, tmp_path):
    grammar, data = otk.grammars.metrical(trochaic=True), otk.distributions.lang55()
    solution = otk.solve(grammar, data, framework=framework)
    winners = praat_winners(solution.grammar, tmp_path / "solved.txt")
    produced = {t.candidates[row] for t, row in zip(grammar.tableaux, winners, strict=True)}
    assert produced == {parse.parse for parse in solution.parses}
    assert {candidate.split(" \\->")[0] for candidate in produced} == {d.output for d in data}


@pytest.mark.slow
def test_the_published_languages(shared, tmp_path):
    for folder, count, impossible in [("tesar-smolensky", 124, []), ("jou", 66, ["34", "35"])]:
        grammar = otk.read(shared / folder / "grammar.txt")
        files = sorted((shared / folder / "languages").iterdir())
        found = otk.solve(grammar, files)
        assert len(found.languages) == count
        assert [name[-2:] for name in found.names(False)] == impossible
        assert not found.names(None)


def test_otsoft_strata_and_arguments(shared):
    solution = otk.solve(otk.read(shared / "field/otsoft/hayes_ilokano_hiatus.txt"))
    assert solution.strata == [
        ["Dep(h)", "Dep(+cons)", "Max", "Max-stem", "*VV", "Ident(low)", "*Nonhigh glide"],
        ["Dep"],
        ["Ident(syllabic)", "Ident(high)"],
    ]
    assert set(map(str, solution.arguments)) == {
        "Dep >> {Ident(syllabic), Ident(high)}",
        *(f"{name} >> Dep" for name in ("*Nonhigh glide", "Ident(low)", "*VV", "Max")),
    }
    assert solution.unneeded == ("Max-stem", "Ident(syllabic)", "Ident(high)")
    assert solution.unneeded_together


def test_very_many_disjunctions_wait_until_they_are_asked_for(monkeypatch):
    monkeypatch.setattr("otk.analysis.ercs.arguments._EASY", 1)
    solution = otk.solve(toy([[0, 0, 1], [1, 1, 0]]))
    assert "--show arguments" in solution._repr_html_()
    assert solution.to_frame("arguments").iloc[0, 0] == "(C0 or C1) >> C2"
