"""A user's own parser and update rule."""

import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from random_grammars import first_forms, random_grammar, shared_forms
from significance import same_samples

import otk
from otk.kernel.build import sources
from otk.learning.parsers import Parser
from otk.learning.updates import Update

GRAMMAR = random_grammar(1423, centre=2, spread=1, forms=2)
DATA = first_forms(GRAMMAR)


@otk.update_rule
def halved(values, loser, parse, noisy, step):
    for k in range(len(values)):
        if loser[k] > parse[k]:
            values[k] += step / 2
        elif loser[k] < parse[k]:
            values[k] -= step


@otk.parser
def fewest_marks(parses, loser, values, noisy):
    return parses.sum(axis=1).argmin()


def beats(one, other, noisy):
    top = -1
    for k in range(len(noisy)):
        if one[k] != other[k] and (top < 0 or noisy[k] > noisy[top]):
            top = k
    return top >= 0 and one[top] < other[top]


@otk.parser(frameworks=["ot"], words="my favourite")
def my_rip(parses, loser, values, noisy):
    best = 0
    for row in range(1, len(parses)):
        if beats(parses[row], parses[best], noisy):
            best = row
    return best


@otk.update_rule
def my_jou(values, loser, parse, noisy, step):
    ws = 0
    for k in range(len(values)):
        ws += loser[k] > parse[k]
    for k in range(len(values)):
        if loser[k] != parse[k]:
            values[k] += step / ws if loser[k] > parse[k] else -step


def learn(grammar=GRAMMAR, data=DATA, **options):
    return otk.learn(grammar, data, **{"iterations": 200, "seed": 1, **options})


@pytest.mark.slow
def test_each_step_is_what_the_plain_functions_do():
    trace = learn(update=halved, parser=fewest_marks, trace=200).trace
    assert len(trace) > 20
    for step in trace:
        loser, values = GRAMMAR.marks[step.produced], step.before.copy()
        row = fewest_marks(GRAMMAR.marks[list(step.word.parses)], loser, values, step.disharmonies)
        halved(values, loser, GRAMMAR.marks[step.parse], step.disharmonies, 0.1)
        assert (step.word.parses[row], values.tolist()) == (step.parse, step.after.tolist())


@pytest.mark.parametrize("shape", [{}, {"hidden": True}, {"extras": True, "leak": 0.05}], ids=str)
@pytest.mark.slow
def test_rip_and_jous_rule_as_a_user_writes_them_give_the_built_in_distribution(shape):
    grammar = random_grammar(1423, centre=2, spread=1, forms=2, **shape)
    data = (shared_forms if "hidden" in shape else first_forms)(grammar)

    def finals(seeds, parser, update):
        options = {"parser": Parser.named(parser), "update": Update.named(update)}
        runs = (learn(grammar, data, seed=seed, **options) for seed in seeds)
        return [[run.errors, *run.grammar.rankings] for run in runs]

    own = finals(range(60), my_rip, my_jou)
    assert same_samples(own, finals(range(60, 120), "rip", "jou"))
    assert not same_samples(own, finals(range(60, 120), "rip", "demotion-only"))


def test_the_facts_in_the_decorator_are_used():
    assert "my favourite" in str(learn(parser=my_rip, trace=3).trace)
    with pytest.raises(otk.OtkError, match="my_rip is not defined for hg"):
        learn(parser=my_rip, framework="hg")


@otk.update_rule
def shaky(values, loser, parse, noisy, step):
    values[random.randrange(len(values))] += step * np.random.normal()


@pytest.mark.slow
def test_a_rule_that_draws_random_numbers_repeats_for_a_seed_however_it_is_run():
    def values(options):
        return learn(update=shaky, iterations=3000, **options).values

    expected = values({})
    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(values, [{}, {"trace": 40}, {"history": 9}])) == [expected] * 3
    assert values({"seed": 2}) != expected


@pytest.mark.parametrize(
    ("imports", "draws"),
    [
        ("import numpy as np\ndef f(): return np.random.normal()", True),
        ("import numpy.random as r\ndef f(): return r.normal()", True),
        ("from numpy.random import normal as f", True),
        ("from random import gauss\ndef f(): return gauss(0, 1)", True),
        ("from random import gauss\ndef f(g=gauss): return g(0, 1)", True),
        ("import numba, random as r\nf = numba.njit(lambda: r.gauss(0, 1))", True),
        ("import math, numpy as np\ndef f(): return np.sqrt(math.pi)", False),
        ("from math import exp\nfrom numpy import sign\ndef f(): return sign(exp(1))", False),
    ],
)
def test_a_function_is_seeded_however_it_comes_by_random_numbers(imports, draws):
    defined = {"__name__": "mine"}
    exec(f"{imports}\ndef rule(): return f()", defined)
    assert sources.may_draw(defined["rule"]) == draws


FILE = """\
import numpy as np
import otk

SHARE = {share}

def size(step):
    return step * SHARE

@otk.update_rule
def lower(values, loser, parse, noisy, step):
    values[0] -= size(step)
"""


@pytest.mark.slow
def test_a_file_is_named_hashed_and_sent_by_value(tmp_path, cli):
    path, rules = tmp_path / "mine.py", []
    for share in 0.5, 0.25, 0.5:
        path.write_text(FILE.format(share=share))
        rules.append(Update.named(f"{path}:lower"))
    assert rules[0].digest == rules[2].digest != rules[1].digest
    otk.write(replace(GRAMMAR, data=DATA), tmp_path / "both.txt")
    options = ("--update", rules[0], "--iterations", 200, "--seed", 1, "--json")
    document = cli("learn", tmp_path / "both.txt", *options).json
    assert rules[0].digest in str(document)
    sent = pickle.dumps(rules[0])
    path.unlink()
    result = learn(update=pickle.loads(sent))
    assert result.values == document["values"]
    assert result.grammar.rankings[0] == pytest.approx(GRAMMAR.rankings[0] - 0.05 * result.errors)


@pytest.mark.slow
def test_a_parser_may_decline_and_cannot_harm_the_grammar():
    @otk.parser
    def vandal(parses, loser, values, noisy):
        parses[0, 0] = loser[0] = values[0] = noisy[0] = 99
        return 0 if len(parses) > 99 else None

    marks, result = GRAMMAR.marks.copy(), learn(parser=vandal)
    assert (result.errors > 50, result.changes) == (True, 0)
    assert result.values == GRAMMAR.values
    assert np.array_equal(GRAMMAR.marks, marks)


PARSER = "def f(parses, loser, values, noisy):\n    "
RULE = "def f(values, loser, parse, noisy, step):\n    "


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (PARSER + "return len(parses)", r"py:1: the parser f returned 3 at datum \d+, .* 0 to 2"),
        (PARSER + "return -1", "returned -1"),
        (PARSER + "return 0.5", "returns float64"),
        (PARSER + "pass", "returns nothing"),
        (PARSER + "return int(parses[10**9, 0])", "py:2: the parser f stopped .* IndexError"),
        (PARSER + "raise ValueError('oh')", "py:2: .* ValueError: oh"),
        (PARSER + "return open('x')", "py:2: the parser f cannot be compiled: .*'open'"),
        (PARSER + "return f(parses, loser, values, noisy)", "calls itself"),
        (PARSER + "return (", "py:2: this is not valid Python"),
        ("1 / 0  # parses", "py:1: the file stopped with ZeroDivisionError"),
        ("def g(parses): pass", 'no function "f"; the nearest are "g"'),
        ("def f(parses): pass", r"write def NAME\(parses, loser, values, noisy\)"),
        ("import otk\n@otk.parser\n" + PARSER.replace("parses", "p") + "pass", "def NAME.values"),
        (RULE + "values[len(values)] = 0", "py:2: the update rule f stopped .* IndexError"),
        (RULE + "values[0] = step / (step - step)", "py:2: .* divi"),
        (RULE + "values[0] = 1e300 * 1e300", "made a value undefined or boundless"),
        (RULE + "return values", "change `values` in place"),
    ],
)
@pytest.mark.slow
def test_a_faulty_function_gets_one_plain_message(tmp_path, source, message):
    (tmp_path / "mine.py").write_text(source)
    with pytest.raises(otk.OtkError, match=message) as raised:
        learn(**{"parser" if "parses" in source else "update": f"{tmp_path / 'mine.py'}:f"})
    assert "\n" not in str(raised.value)


def test_names():
    assert Update.named("Weighted all up, high down (2012)") == "magri"
    assert pickle.loads(pickle.dumps(Parser.named("EIP_RRIP"))) is Parser.built_in["eip-rrip"]
    with pytest.raises(otk.OtkError, match=r"unknown parser .* FILE\.py:NAME"):
        Parser.named("nonesuch")
    with pytest.raises(otk.OtkError, match=r"nowhere\.py: cannot read"):
        Parser.named("nowhere.py:f")
