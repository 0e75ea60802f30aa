"""The examples of ordinary phonology, against the winners that their analyses are known for."""

import re

import pytest

import otk
from otk import grammars

KNOWN = {
    "nasal-fusion": "ama amba",
    "infixation": "su.mu.lat u.ma.ral gru.mad.wet",
    "reduplication": "ta.ku.ta.kun nu.ta.nu.ta",
    "metathesis": "gundonni hansemmo",
    "hiatus": "ukwenza wenkosi womfazi",
    "latin": "ˈdo.mi.nus a.ˈmiː.kus ma.ˈgis.ter fa.ˈmi.li.a",
    "harmony": "ipin kɯzɯn køjyn sonun jyzler pullɑr",
    "indexed": "hetja hetlu hetawa",
    "paradigm": "sɪŋ sɪŋər fɪŋgər",
}


def said(theory):
    """What the optimal candidates sound like, with no indices or boundaries."""
    optimal = (o for o in otk.evaluate(theory, noise=0).outputs if o.optimal)
    return [re.sub("[^\\w.]|[₀-₉]", "", o.candidate.split(" ")[0]) for o in optimal]


@pytest.mark.parametrize("name", KNOWN)
def test_the_ranking_gives_the_known_winners_and_the_data_are_solvable(name):
    theory = grammars.theory(name)
    assert said(theory) == KNOWN[name].split()
    assert otk.evaluate(theory, noise=0).accuracy == 1
    assert otk.solve(theory).solvable


@pytest.mark.parametrize(
    ("ranking", "winner"),
    [
        ("Max, Max-BR >> NoCoda", "ta.kun.ta.kun"),
        ("Max >> NoCoda >> Max-BR", "ta.ku.ta.kun"),
        ("NoCoda, Max-BR >> Max", "ta.ku.ta.ku"),
    ],
)
def test_the_three_kinds_of_reduplication(ranking, winner):
    theory = grammars.theory("reduplication").replacing(ranking=ranking)
    assert said(theory) == [winner, "nu.ta.nu.ta"]


@pytest.mark.parametrize(
    ("lowest", "repair"),
    [
        ("Uniformity", "ama"),
        ("Max", "apa"),
        ("Ident-ObsVoice", "amba"),
        ("Ident-Nasal", "appa"),
        ("Dep", "aməpa"),
        ("*NC̥", "ampa"),
    ],
)
def test_the_lowest_constraint_picks_one_of_paters_repairs(lowest, repair):
    theory = grammars.theory("nasal-fusion")
    others = ", ".join(name for name in theory.grammar().names if name != lowest)
    assert said(theory.replacing(ranking=f"{others} >> {lowest}")) == [repair, "amba"]


def test_the_infix_lands_there_even_if_codas_may_be_complex():
    gen = {"move": "affix", "syllables": "V", "never": ["[{m d} onset] onset"]}
    assert said(grammars.theory("infixation").replacing(gen=gen)) == KNOWN["infixation"].split()


def test_paters_typology_has_those_six_languages():
    assert len(otk.typology(grammars.theory("nasal-fusion")).languages) == 6


@pytest.mark.parametrize(
    ("name", "ranking", "winners"),
    [
        ("infixation", "Align-L(affix) >> NoCoda >> Onset", "um.su.lat u.ma.ral um.grad.wet"),
        ("indexed", "Align-C >> Max >> Align-C(L)", "hetja hetlu hetwa"),
        ("paradigm", "*ŋg# >> Max >> Dep-OO", "sɪŋ sɪŋgər fɪŋgər"),
    ],
)
def test_the_effect_goes_when_its_constraint_is_outranked(name, ranking, winners):
    assert said(grammars.theory(name).replacing(ranking=ranking)) == winners.split()
