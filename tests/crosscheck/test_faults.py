"""A fault planted in otk makes the check that should notice it fail."""

from dataclasses import replace

import numpy as np
import pytest
from random_grammars import first_forms, random_grammar

import otk
from otk.crosscheck import Check, runs, winners
from otk.crosscheck.contents import check_reading
from otk.crosscheck.runs import check_runs, least_p
from otk.crosscheck.steps import check_steps
from otk.crosscheck.winners import check_winners
from otk.learning.parsers import Parser
from otk.learning.run import Run
from otk.learning.updates import Update

GRAMMAR = random_grammar(1423, centre=2, spread=1, forms=2)
DATA = first_forms(GRAMMAR)


@pytest.fixture
def plant(monkeypatch):
    """Let `fault` tamper with every run's compiled state, or swap one parser for another."""

    def plant(fault=lambda run: None, **parsers):
        build = Run.__init__

        def faulty(run, grammar, language, settings, *rest):
            parser = Parser.named(parsers.get(settings.parser, settings.parser))
            build(run, grammar, language, replace(settings, parser=parser), *rest)
            fault(run)

        monkeypatch.setattr(Run, "__init__", faulty)

    return plant


def rule(name, value):
    def fault(run):
        run.rules[name] = value

    return fault


def using(update):
    return lambda run: run.use(update)


def found(perform, *arguments):
    check = Check("any")
    perform(arguments[0], check, *arguments[1:])
    return check.disagreements


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"pa" 0 1', '"pa" 0 2', 'candidate "pa" of "pat": otk reads 2, Praat 1'),
        ("90 90 1", "90 90 0.5", 'the plasticity of "Parse": otk reads 0.5, Praat 1'),
        ("0 ! leak", "0.1 ! leak", "the leak: otk reads 0.1, Praat 0"),
        ('"pa" 0 0', '"pa" 0 1', 'candidate "pa" of "pa": otk reads 1, Praat 0'),
    ],
)
def test_a_misread_grammar(case, tmp_path, old, new, message):
    true, misread, data = tmp_path / "true", tmp_path / "misread", otk.distributions.nocoda()
    otk.write(otk.grammars.nocoda(), true)
    misread.write_text(true.read_text().replace(old, new))
    assert found(check_reading, case(otk.read(misread), data), data, true, None) == [message]


def test_misread_data(case, tmp_path):
    otk.write(otk.Data([("pat", "pat", 3)]), tmp_path / "true")
    misread = otk.Data([("pat", "pat", 2)])
    both = case(otk.grammars.nocoda(), misread)
    assert found(check_reading, both, misread, None, tmp_path / "true") == [
        'the frequency of "pat": otk reads 2, Praat 3'
    ]


@pytest.mark.slow
def test_a_learner_that_clips_negative_weights(case, plant):
    plant(rule("floor", 0))
    assert "otk's learner" in found(check_winners, case(GRAMMAR, DATA, ["hg"]))[0]


def test_an_evaluation_that_does_not_pool_ties(case, monkeypatch):
    true = winners.probabilities
    monkeypatch.setattr(winners, "probabilities", lambda m, v, f: true(m, v + np.arange(5) / 99, f))
    assert any("in Praat" in line for line in found(check_winners, case(GRAMMAR, DATA)))


def test_a_parse_that_was_overlooked(case):
    both = case(GRAMMAR, DATA)
    words = tuple(replace(word, parses=word.parses[1:]) for word in both.language.words)
    both = replace(both, language=replace(both.language, words=words))
    assert not both.confusable
    assert "the parse of" in found(check_winners, both)[0]


@pytest.mark.parametrize(
    ("framework", "update", "fault"),
    [
        ("ot", "symmetric-all", rule("plasticity", 0.3751)),
        ("ot", "symmetric-all", using("jou")),
        ("hg", "symmetric-all", rule("leak", 1e-4)),
        ("ot", "symmetric-one", using("symmetric-all")),
        ("ot", "magri", using("high-down")),
        ("maxent", "edcd", using("demotion-only")),
        # A deliberate difference in the same step must not cover for the fault.
        ("hg", "highest-down", using("highest-down-2012")),
        ("ot", "edcd-vacation", using("edcd")),
    ],
)
@pytest.mark.slow
def test_a_wrong_step(case, plant, framework, update, fault):
    both = case(GRAMMAR, DATA, [framework], [Update.named(update)])
    assert not found(check_steps, both)
    plant(fault)
    assert found(check_steps, both)


def test_a_wrong_parse_in_a_step(case, plant):
    plant(rip="rrip")
    assert found(check_steps, case(GRAMMAR, DATA, ["ot"], [Update.named("symmetric-all")]))


@pytest.mark.parametrize(
    ("fault", "learner"),
    [({"rrip": "rip"}, "rrip"), ({"eip": "rrip"}, "eip"), ({"fault": rule("noise", 0.5)}, "rip")],
)
@pytest.mark.slow
def test_a_biased_run(case, plant, fault, learner):
    plant(**fault)
    settings = otk.Settings(framework="ot", plasticity=0.02, iterations=600)
    lines = found(check_runs, case(GRAMMAR, DATA), [settings], 40)
    assert any(line.startswith(f"ot, symmetric-all, {learner}:") for line in lines)


@pytest.mark.slow
def test_a_biased_shortcut(case, plant):
    def fault(run):
        run.screen.tail[:] *= 0.5

    plant(fault)
    settings = otk.Settings(framework="ot", plasticity=0.02, iterations=2000, initial="0; Parse=4")
    assert found(
        check_runs, case(otk.grammars.nocoda(), otk.distributions.nocoda()), [settings], 20
    )


@pytest.mark.parametrize("draw", [np.random.Generator.normal, np.random.Generator.poisson])
def test_false_alarms_are_no_more_frequent_than_stated(draw):
    rng = np.random.default_rng(1)
    alarms = [least_p(*draw(rng, 1, size=(2, 20, 3)))[0] < 0.1 for _ in range(300)]
    assert 0 < sum(alarms) < 45  # 30 at most are expected
    assert runs.FALSE_ALARM_RATE == 0.001
