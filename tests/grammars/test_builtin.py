from itertools import permutations

import pytest
from parselmouth.praat import call

import otk
from otk import distributions, grammars
from otk.model.language import match
from otk.model.optima import best_parses, winners, wrong_outputs


def praats(made, tmp_path):
    call(made, "Save as text file", str(tmp_path / "praat.txt"))
    return otk.read(tmp_path / "praat.txt")


@pytest.mark.parametrize("foot_form", ["FtNonfinal", "Trochaic"])
def test_metrical_equals_praats_row_for_row(foot_form, tmp_path):
    options = (False, False, False, "Nonfinal", True, False, False)
    made = call("Create metrics grammar", "equal", foot_form, *options)
    assert grammars.metrical(trochaic=foot_form == "Trochaic") == praats(made, tmp_path)


def test_nocoda_has_praats_tableaux(tmp_path):
    theirs = praats(call("Create NoCoda grammar"), tmp_path)
    assert grammars.nocoda().tableaux == theirs.tableaux
    assert list(grammars.nocoda().rankings) == list(theirs.rankings)


def test_polish_produces_d_and_parses_as_c_like_jaroszs_tableau_5():
    grammar = grammars.polish()
    (word,) = match(grammar, distributions.polish()).words
    assert (word.parses, winners(grammar, 0), best_parses(grammar, word)) == ((1, 2), [3], [2])


def test_one_ranking_solves_paters_problem():
    grammar = grammars.pater2008()
    words = match(grammar, distributions.pater2008()).words
    solutions = [
        values
        for values in permutations(range(5))
        if not any(wrong_outputs(grammar.with_values(values), word) for word in words)
    ]
    assert solutions == [(4, 3, 2, 1, 0)]


@pytest.mark.parametrize("data", [distributions.lang55(), distributions.lang3()])
def test_jous_languages_have_one_word_per_tableau(data):
    words = match(grammars.metrical(trochaic=True), data).words
    assert [word.tableaux for word in words] == [(t,) for t in range(62)]


@pytest.mark.parametrize(("name", "file"), [("lang55", "lang55.txt"), ("lang3", "lang03.txt")])
def test_the_appendix_agrees_with_jous_files(name, file, shared):
    theirs = (shared / "jou" / "languages" / file).read_text().strip().splitlines()
    assert {d.output for d in getattr(distributions, name)()} == {w.strip() for w in theirs}
