"""Praat's, the Suite's and plain files as people type and save them."""

import logging
import random
import struct
import subprocess
import sys
import unicodedata
from dataclasses import replace

import pytest

import otk
from otk import formats
from otk.formats import source
from otk.model.language import match

HEADER = 'File type = "ooTextFile"\nObject class = "{}"\n\n'
BODY = """\
2 constraints
constraint [1]: "*Coda" 90 90 1
constraint [2]: "Maxé" 80 80 1
0 fixed rankings
1 tableaus
input [1]: "pat" 2
   candidate [1]: "pa" 0 1
   candidate [2]: "pat" 1 0
"""
TEXT = HEADER.format("OTGrammar 2") + "<OptimalityTheory>\n0 ! leak\n" + BODY
GRAMMAR = otk.Grammar(
    [otk.Constraint("*Coda", 90), otk.Constraint("Maxé", 80)],
    [otk.Tableau("pat", ["pa", "pat"], [[0, 1], [1, 0]])],
)
COLUMNS = HEADER.format("Distributions") + '2 "child" "adult"\n2\n"pa" 9 1\n"pat" 0 7\n'


@pytest.fixture
def read(tmp_path):
    def read(content, *kind, **options):
        (tmp_path / "file").write_bytes(content.encode() if isinstance(content, str) else content)
        return otk.read(tmp_path / "file", *kind, **options)

    return read


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", " \t\n\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_encodings_and_line_ends(read, end, encoding):
    assert read(TEXT.replace("\n", end).encode(encoding)) == GRAMMAR
    assert read(f"{end}pé{end}pa ta{end}".encode(encoding)) == otk.Data(["pé", "pa ta"])


def test_ipa_is_never_taken_for_another_encoding():
    rng = random.Random(1)
    for _ in range(500):
        text = "".join(rng.choices("pta əʃŋʔˈː.[]σ̃ʰé→−\n", k=rng.choice([1, 5, 20, 100])))
        assert source.Source("", text.encode()).text == unicodedata.normalize("NFC", text)


@pytest.mark.parametrize(
    "text",
    [
        "My grammar, 2nd try\n\n" + TEXT,
        TEXT.replace('"pa" 0 1', '"pa" 0, 1 ! the "winner" 3'),
        TEXT.replace('"pa" 0 1', '"pa" -\n 1.0'),
        TEXT.replace("OTGrammar 2", "OTGrammar"),
        HEADER.format("OTGrammar 1")
        + "<OptimalityTheory>\n"
        + BODY.replace("0 1\nc", "0\nc").replace("80 1", "80"),
        'ooTextFile\n"OTCase" 2 "*Coda" 90 90 "Maxé" 80 80 0 1 "pat" 2 "pa" 0 1 "pat" 1 0',
        BODY,
        BODY.replace(" 80 80", " ranking 80 80"),
        BODY.replace('"', "").replace("0 fixed rankings", "a note"),
        TEXT.replace(" 90 1", "").replace(" 80 1", ""),
        TEXT.replace('"pa" 0 1', '"pa" 0 1 "(pa)" 3').replace('"pat" 1 0', '"pat" 1 0 "(pat)"'),
    ],
)
def test_other_ways_to_type_a_grammar(read, text):
    assert read(text) == GRAMMAR


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ('"pat" 2', '"pat" 1', 11, "given as 1, but the list has 2"),
        ('"pat" 2', '"pat" 2000000000', 11, "far more"),
        ("1 tableaus", "2000000000 tableaus", 10, "far more"),
        ("2 constraints", "1 constraints", 6, "given as 1, but the list has 2"),
        ('"pa" 0 1', '"pa" 0', 12, "has 1 violation"),
        ('"pa" 0 1', '"pa" 0-1', 12, "not a clear number"),
        ('"pat" 1 0', '"pat" 1 0 0', 13, "more than 2"),
        ('"pat" 1 0', '"pat" 1 0\n7', 14, "after the end"),
        ("80 80 1", "80 --undefined-- 1", 8, "disharmony"),
        ("0 fixed rankings", "2 fixed rankings 1 2 2 1", 9, "cycle"),
        ("<OptimalityTheory>", "HarmonicGrammar", 5, "decision strategy"),
        ("OTGrammar 2", "OTMulti 2", 2, "OTMulti"),
        ("OTGrammar 2", "TextGrid", 2, "TextGrid"),
    ],
)
def test_mistakes_are_located(read, old, new, line, cause):
    with pytest.raises(otk.OtkError, match=cause) as caught:
        read(TEXT.replace(old, new))
    assert caught.value.line == line


@pytest.mark.parametrize(
    ("typed", "meant"), [("0,75", 0.75), ("0,750", 0.75), (".5", 0.5), ("1/4", 0.25), ("50%", 0.5)]
)
def test_frequencies_as_meant(read, typed, meant):
    data = read(HEADER.format("PairDistribution") + f'1 "a" "b" {typed}')
    assert data == otk.Data([("a", "b", meant)])


@pytest.mark.parametrize("typed", ["1,000", "1 000", "12abc", "1/0", "1e999", "nan"])
def test_unclear_frequencies_are_refused(read, typed):
    with pytest.raises(otk.OtkError, match=r"file:4: "):
        read(HEADER.format("PairDistribution") + f'1 "a" "b" {typed}')


def test_a_fraction_is_kept_and_never_truncated(read, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("otk"), "propagate", True)
    with caplog.at_level(logging.INFO, "otk"):
        grammar = read(TEXT.replace('"pa" 0 1', '"pa" 0 1.9'))
    assert grammar.marks[0, 1] == 1.9
    assert "Praat would not" in caplog.text
    for to in ("praat", "praat-short", "praat-binary", "suite"):
        with pytest.raises(otk.OtkError, match=r'1\.9 violations of "Maxé"'):
            formats.encode(grammar, to)


def test_a_negative_frequency_loads_but_is_not_learned_from(read):
    data = read(HEADER.format("PairDistribution") + '2\n"pat" "pa" 3\n"pat" "pat" -2')
    assert data.rows[1].weight == -2
    with pytest.raises(otk.OtkError, match=r"file:6: .*0 or more"):
        match(GRAMMAR, data)


def test_one_of_several_columns_must_be_chosen(read):
    with pytest.raises(otk.OtkError, match=r'2 \("adult"\).*--object'):
        match(GRAMMAR, read(COLUMNS))
    for column in ("adult", "2"):
        assert [row.weight for row in read(COLUMNS, object=column)] == [1, 7]
    with pytest.raises(otk.OtkError, match="no grammar or data have that name"):
        read(COLUMNS, object="3")


def test_swapped_files_are_named_as_such(read):
    for text, kind in ((TEXT, otk.Data), ("pa\n", otk.Grammar)):
        with pytest.raises(otk.OtkError, match="swapped"):
            read(text, kind)


def test_a_collection_of_two_grammars_is_refused(read):
    item = '"OTGrammar 2" "g" <OptimalityTheory> 0\n' + BODY
    with pytest.raises(otk.OtkError, match="2 grammars"):
        read(HEADER.format("Collection") + "2\n" + item * 2)


def test_the_suites_input_is_the_last_field(read):
    text = '"ooTextFile"\nPairDistribution\n1 pairs\n"ignored"\t"pa"\t\t3\t1,2\tpat'
    assert read(text) == otk.Data([otk.Datum("pat", "pa", 3, morphemes=("1", "2"))])
    assert read(text).rows[0].morphemes == ("1", "2")
    with pytest.raises(otk.OtkError, match="file:3: the number of pairs"):
        read(text.replace("1 pairs", "2 pairs"))


def test_the_suites_pair_keeps_marks_and_parses(tmp_path):
    grammar = replace(otk.grammars.metrical(), data=otk.Data(["[L1 L]", "[L H1 L]"]))
    otk.write(grammar, tmp_path / "g", "suite", data_path=tmp_path / "d")
    assert (tmp_path / "d").read_text().splitlines()[3] == '"|L-L|"\t"[L1 L]"\t1\t1\t|L-L|'
    back = otk.read(tmp_path / "g")
    assert (back.marks == grammar.marks).all()
    assert [word.parses for word in match(back, otk.read(tmp_path / "d")).words] == [
        word.parses for word in match(grammar).words
    ]


def test_what_a_format_cannot_hold_is_refused_and_nothing_is_written(tmp_path):
    full = replace(otk.grammars.metrical(), data=otk.Data(["[L1 L] \\-> /(L1) L/"]))
    twins = [GRAMMAR.tableaux[0], otk.Tableau("pat", ["pa"], [[5, 5]])]
    tied = replace(GRAMMAR, tableaux=twins, data=otk.Data([otk.Datum("pat", "pa", 1, tableau=1)]))
    for content, to, data_path, cause in [
        (full, "suite", tmp_path / "d", "not the overt form"),
        (otk.Data([("x", "a \\-> b")]), "suite", None, "not the overt form"),
        (tied, "praat", None, "whose frequency is whose"),
        (tied, "praat", tmp_path / "d", "whose frequency is whose"),
        (otk.Data(["pa", ("pat", "pa")]), "praat", None, "only some rows"),
        (otk.Data([("pat", "pa")]), "list", None, "inputs or frequencies"),
        (otk.Data(["a\rb"]), "praat", None, "carriage return"),
        (GRAMMAR, "word", None, "unknown format"),
    ]:
        with pytest.raises(otk.OtkError, match=cause):
            otk.write(content, tmp_path / "g", to, data_path=data_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="caps the address space")
@pytest.mark.slow
def test_files_past_the_limits_are_refused_under_a_memory_cap(tmp_path):
    rows, wide = source.MAX_ROWS + 1, 6000
    constraints = "".join(f'"{c}" 1 1 ' for c in range(wide))
    files = {
        "list": b"a\n" * rows,
        "strings": (HEADER.format("Strings") + f"{rows} " + '"" ' * rows).encode(),
        "binary": b"ooBinaryFile\7Strings" + struct.pack(">i", rows) + bytes(2 * rows),
        "marks": (HEADER.format("OTGrammar") + f'{wide} {constraints} 0 1 "x" {wide}').encode(),
        "large": b"",
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    with (tmp_path / "large").open("wb") as file:
        file.truncate(source.MAX_BYTES + 1)
    script = """
import os, resource, sys
os.environ["OPENBLAS_NUM_THREADS"] = "1"
resource.setrlimit(resource.RLIMIT_AS, (500 * 10**6,) * 2)
import otk
for path in sys.argv[1:]:
    try:
        otk.read(path)
    except otk.OtkError as error:
        print(error)
"""
    done = subprocess.run(
        [sys.executable, "-c", script, *files], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout.count("the limit of") == len(files), done.stdout + done.stderr
