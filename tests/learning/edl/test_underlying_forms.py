from dataclasses import replace

import paka
import pytest

import otk
from otk.kernel.edl.engine import Beliefs
from otk.model.lexicon import Morpheme, segments
from otk.model.segmentation import cuts

DEVOICING = """
inputs = [{ shape = "r a T" }, { shape = "r a T e" }, { shape = "r a T o" }]
symbols = "r a e o"
[classes]
T = "t d"
voice = "d"
[gen]
change = ["voice"]
[constraints]
"*D#" = "d #"
Ident = ["t>d", "d>t"]
"""
WORDS = "form,morphemes\nrat,wheel\nrad-e,wheel-PL\nrat,advice\nrat-e,advice-PL\nrat,rat\n"


@pytest.fixture(scope="module")
def grammar():
    return otk.grammars.theory("paka").grammar()


@pytest.fixture(scope="module")
def languages(grammar):
    return paka.languages(grammar)


@pytest.fixture
def write(tmp_path):
    def written(name, text):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return written


@pytest.fixture
def student(write):
    return write("devoicing.toml", DEVOICING), write("words.csv", WORDS)


def generates(result, data):
    """Evaluate the likeliest ranking and forms by hand."""
    grammar = result.grammar
    outputs = paka.outputs(grammar, [grammar.names.index(name) for name in result.values])
    spelled = ("".join(result.lexicon[name] for name in datum.morphemes) for datum in data)
    return [outputs[input] for input in spelled] == [d.output.replace("-", "") for d in data]


@pytest.mark.slow
def test_all_24_paka_languages_are_learned_in_each_of_10_runs(grammar, languages):
    assert len(languages) == 24
    for data in languages:
        for seed in range(10):
            result = otk.learn(grammar, data, lexicon=paka.LEXICON, seed=seed)
            assert result.success
            assert generates(result, data)


@pytest.mark.slow
def test_the_paka_languages_are_learned_online_and_from_hyphens_alone(grammar, languages):
    for data in languages:
        cut = otk.Data(replace(datum, output=datum.output.replace("k", "-k")) for datum in data)
        assert generates(otk.learn(grammar, cut, seed=1), data)
    for data in languages[::6]:
        online = otk.learn(grammar, data, lexicon=paka.LEXICON, learner="edl-online", seed=1)
        assert generates(online, data)


def test_the_lexicon_waits_for_the_phonotactic_stage(grammar, languages):
    options = {"lexicon": paka.LEXICON, "phonotactic": 5, "seed": 1}
    held, freed = (otk.learn(grammar, languages[9], iterations=n, **options) for n in (5, 6))
    assert (
        set(Beliefs.of(held.grammar).features) == {0.5} != set(Beliefs.of(freed.grammar).features)
    )
    assert set(Beliefs.of(held.grammar).pairs.flat) != {0.5}
    assert otk.learn(grammar, languages[9], lexicon=paka.LEXICON).settings.phonotactic == 50


def test_a_students_spreadsheet(cli, student):
    record = cli("learn", *student, "--seed", 1, "--json").json
    assert record["success"]
    assert list(record["values"]) == ["*D#", "Ident"]
    assert record["lexicon"] | {"rat": "?"} == {
        "wheel": "rad",
        "PL": "e",
        "advice": "rat",
        "rat": "?",
    }
    assert record["lexicon_probabilities"]["wheel"] > 0.99
    assert {m: sorted(*each) for m, each in record["open_features"].items() if each} == {
        "rat": ["rad", "rat"]
    }
    same = cli("learn", student[0], "--lexicon", student[1], "--seed", 1, "--json").json
    assert same["pairs"] == record["pairs"]


def test_a_saved_lexicon_is_evaluated_and_tested_on_new_words(cli, student, write, tmp_path):
    saved, new = tmp_path / "learned.json", write("new.csv", "form,morphemes\nrad-e,rat-PL\n")
    result = otk.learn(*student, seed=1, test=new)
    otk.write(result.grammar, saved)
    assert otk.read(saved).lexicon == result.grammar.lexicon
    voiced = result.grammar.morphemes["rat"]
    chance = voiced.probabilities[voiced.forms.index("rad")]
    assert result.test_accuracy == pytest.approx(chance, abs=0.01)
    assert cli("evaluate", saved, student[1], "--json").json["accuracy"] > 0.99
    for options in ({}, {"noise": 0}):
        evaluation = otk.evaluate(saved, new, **options)
        assert evaluation.accuracy == pytest.approx(chance, abs=0.01)
        assert evaluation.frequencies[0].input == "rat-PL"
        assert 2.718281828**evaluation.log_likelihood == pytest.approx(evaluation.accuracy)


def test_a_table_of_possible_forms(student, write):
    rows = "wheel,rat rad\nadvice,/rat/,/rad/\nrat,rat\nrat,rad\nPL,-e\nPL,-o\n"
    result = otk.learn(*student, lexicon=write("forms.csv", f"Morpheme,Forms\n{rows}"), seed=1)
    assert result.success
    assert result.grammar.morphemes["PL"].forms == ("e", "o")
    assert (result.lexicon["wheel"], result.lexicon["PL"]) == ("rad", "e")


def test_a_failure_shows_the_input_that_was_tried(student):
    forms = {"wheel": "rat", "advice": "rat", "rat": "rat", "PL": "e"}
    result = otk.learn(*student, lexicon=forms, iterations=20, seed=1)
    assert [(m.input, m.expected, m.produced) for m in result.mistakes] == [
        ("rate", "rad-e", "rate")
    ]


def test_the_suites_files_as_they_are(cli, shared):
    files = [shared / "suite" / f"PAKA{name}.txt" for name in ("Grammar", "_Dist4", "_URDist")]
    record = cli("learn", *files[:2], "--lexicon", files[2], "--seed", 1, "--json").json
    assert record["success"]
    assert [record["lexicon"][m].endswith(":") for m in "124"] == [False, True, True]


def suite(*blocks):
    morphs = (f"morph {k}\n{block}\n" for k, block in enumerate(blocks, 1))
    return f"{len(blocks)} morphs\n{''.join(morphs)}"


@pytest.mark.parametrize(
    ("lexicon", "message"),
    [
        ("morpheme,forms\nwheel,rad\n", 'words.csv:3: the morpheme "PL" is not in the lexicon'),
        ("morpheme,forms\nwheel,rad raz\n", 'the input "raz" for "wheel", but no tableau has it'),
        ("morpheme,forms\nwheel\n", "forms.txt:2: a row needs one morpheme and its possible forms"),
        ("rat\nrad\n", "is no lexicon"),
        (suite("UR [1]: a " + "0 " * 40), "1,099,511,627,776 forms; the limit is 16 features"),
        (suite("UR [1]: a 0 0\nUR [2]: b 1 1"), 'no form for the values "0 1"'),
        (suite("UR [1]: a 0\nUR [2]: b 0"), "forms.txt:4: an earlier form has the same"),
        (suite("UR [1]: a 0\nUR [2]: b 1 1"), "equally many feature values"),
        (suite("UR [1]: a 2"), "forms.txt:3: expected"),
        ("2 morphs\nmorph 1\nUR [1]: a\n", "announces 2 morphs, but has 1"),
    ],
)
def test_a_faulty_lexicon(cli, student, write, lexicon, message):
    said = cli("learn", *student, "--lexicon", write("forms.txt", lexicon))
    assert said.status == 2
    assert message in " ".join(said.err.split())


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("rade,wheel-PL", "put a hyphen between them"),
        ("raz,wheel", "matches no candidate"),
        ("rad-e,wheel-PL\nrad-o,wheel-PL", 'no one form of "PL" can underlie both'),
        ("rad-e,wheel-PL\nrat,", "names no morphemes"),
    ],
)
def test_faulty_words(student, write, words, message):
    with pytest.raises(otk.OtkError, match=message):
        otk.learn(student[0], write("bad.csv", f"form,morphemes\n{words}\n"))


def test_a_word_with_too_many_inputs_is_refused_at_once(grammar):
    data = otk.Data([otk.Datum(None, "pAka", morphemes=tuple("abcdefghijklmnop"))])
    with pytest.raises(otk.OtkError, match="allows 4,294,967,296 inputs"):
        otk.learn(grammar, data, lexicon=dict.fromkeys("abcdefghijklmnop", "pa pA pa: pA:"))


@pytest.mark.parametrize("command", [("learn", "--learner", "gla"), ("fit",), ("solve",)])
def test_nothing_else_passes_over_the_morphemes(cli, student, command):
    said = cli(command[0], *student, *command[1:])
    assert said.status == 2
    assert "edl" in said.err


@pytest.mark.parametrize(
    ("forms", "shape"),
    [
        ("pa pA: pa: pA", (2, 2)),
        ("pa pá paː páː", (2, 2)),
        ("ta ˈta da ˈda", (2, 2)),
        ("ap at ak", (3,)),
        ("pat bad bat", (3,)),
        ("hop hopuk", (2,)),
        ("pa", ()),
    ],
)
def test_forms_that_combine_freely_are_independent_features(forms, shape):
    morpheme = Morpheme.among("m", forms.split())
    assert (morpheme.shape, sorted(morpheme.forms)) == (shape, sorted(forms.split()))


def test_an_input_is_cut_where_its_form_is():
    assert segments("ˈpaːtʰa:") == ["ˈp", "aː", "tʰ", "a:"]
    assert segments("t͡sa55") == ["t͡s", "a55"]
    assert Morpheme.among("x", ["ta", "t͡sa", "taː", "t͡saː"]).shape == (2, 2)
    assert cuts("pa:kA", ["pA", "ka"]) == {("pa:", "kA")}
    assert cuts("|p+aka|", ["pa", "ka"]) == {("p", "aka")}
    assert cuts("atta", ["a", "ta"]) == {("a", "tta"), ("at", "ta")}
