"""Files that Praat wrote or accepts, and malformed ones, against what Praat makes of them."""

import json
import re
from dataclasses import replace
from unicodedata import normalize

import numpy as np
import pytest

import otk
from otk import formats


def as_kept(value):
    """Praat keeps a line break within a name, and otk makes it a space and composes letters."""
    if isinstance(value, dict):
        return {key: as_kept(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(as_kept, value))
    return normalize("NFC", re.sub(r"\n+", " ", value)) if isinstance(value, str) else value


def columns(entry):
    """Praat's view of some data, as lists of (input, output, weight)."""
    if entry["class"] == "PairDistribution":
        return [[tuple(pair) for pair in entry["pairs"]]]
    if entry["class"] == "Strings":
        raw = "read_with" in entry  # in a plain list, empty lines and padding are not data
        forms = [s.strip() for s in entry["strings"] if s.strip()] if raw else entry["strings"]
        return [[(None, form, 1) for form in forms]]
    return [
        [
            (None, form, row[c])
            for form, row in zip(entry["row_labels"], entry["values"], strict=True)
        ]
        for c in range(len(entry["column_labels"]))
    ]


def assert_same(content, entry):
    items = entry.get("items", [entry])
    data = content
    if isinstance(content, otk.Grammar):
        praat, *items = items
        data = content.data
        assert content.framework.praat == praat["decision_strategy"]
        assert content.leak == praat["leak"]
        assert [
            (c.name, c.ranking, c.disharmony, c.plasticity) for c in content.constraints
        ] == list(
            zip(
                *(
                    praat[k]
                    for k in ("constraint_names", "rankings", "disharmonies", "plasticities")
                ),
                strict=True,
            )
        )
        assert [[a + 1, b + 1] for a, b in content.fixed_rankings] == praat["fixed_rankings"]
        assert [
            {
                "input": t.input,
                "candidates": [list(c) for c in zip(t.candidates, t.marks.tolist(), strict=True)],
            }
            for t in content.tableaux
        ] == praat["tableaus"]
    ours = [] if data is None else data.columns
    assert [[(row.input, row.output, row.weight) for row in c.rows] for c in ours] == [
        column for item in items for column in columns(item)
    ]
    if "column_labels" in entry:
        assert [column.label for column in ours] == entry["column_labels"]


def test_good_files_read_as_praat_reads_them(shared):
    expected = json.loads((shared / "praat/expected.json").read_text("utf-8"))
    assert len(expected) > 110
    for name, entry in expected.items():
        if entry["class"] in ("OTMulti", None):
            with pytest.raises(otk.OtkError, match=entry["class"] or "headerless spreadsheet"):
                otk.read(shared / "praat" / name)
        else:
            assert_same(otk.read(shared / "praat" / name), as_kept(entry))


@pytest.mark.parametrize(
    ("prefix", "to"), [("text", "praat"), ("short", "praat-short"), ("binary", "praat-binary")]
)
def test_we_write_the_bytes_that_praat_wrote(shared, prefix, to):
    paths = [p for p in (shared / "praat/written").glob(f"{prefix}-*") if p.suffix != ".OTMulti"]
    assert len(paths) > 15
    for path in paths:
        original = path.read_bytes()
        if prefix != "binary":
            encoding = (
                "utf-16" if "utf16" in path.name else "latin-1" if "latin" in path.name else "utf-8"
            )
            original = normalize("NFC", original.decode(encoding)).encode()
        elif "a\u0303".encode("utf-16-be") in original:
            continue  # composing it changes the lengths that the file stores
        content = otk.read(path)
        for name in getattr(content, "names", ()):
            for encoding in ("utf-8", "utf-16-be"):
                broken = name.replace(" ", "\n").encode(encoding)
                original = original.replace(broken, name.encode(encoding))
        assert formats.encode(content, to) == original, path.name


REFUSED = {  # the line of the mistake, and its cause
    "bare-label-number.OTGrammar": (17, "found 2:"),
    "binary-trailing-bytes.OTGrammar": (None, "4 bytes follow"),
    "binary-truncated.OTGrammar": (None, "ends too early"),
    "binary-unknown-strategy.OTGrammar": (None, "strategy 9"),
    "candidates-count-high.OTGrammar": (15, "as 4, but the list has 3"),
    "candidates-count-low.OTGrammar": (15, "as 2, but the list has 3"),
    "constraints-count-high.OTGrammar": (11, "number of constraints"),
    "constraints-count-low.OTGrammar": (6, "as 2, but the list has 3"),
    "count-high.Collection": (4, "as 2, but the list has 1"),
    "count-high.PairDistribution": (4, "as 4, but the list has 3"),
    "count-high.Strings": (4, "as 3, but the list has 2"),
    "count-low.PairDistribution": (4, "as 2, but the list has 3"),
    "count-negative.PairDistribution": (4, "-3"),
    "curly-quotes.OTGrammar": (18, "curly"),
    "duplicate-names.OTGrammar": (9, '"Max"'),
    "empty.OTGrammar": (None, "empty"),
    "extra-mark-last-row.OTGrammar": (21, "more than 3"),
    "extra-mark.OTGrammar": (17, "more than 3"),
    "fixed-ranking-cycle.OTGrammar": (11, "cycle"),
    "fixed-ranking-out-of-range.OTGrammar": (12, "constraint 7"),
    "last-candidates-count-low.OTGrammar": (19, "as 1, but the list has 2"),
    "missing-column-label.Distributions": (5, "column label"),
    "missing-mark.OTGrammar": (17, "has 2 violation"),
    "missing-weight.PairDistribution": (6, "lacks a frequency"),
    "nan-word.PairDistribution": (5, "lacks a frequency"),
    "no-space-after-quote.OTGrammar": (8, "space after"),
    "odd-numbers.PairDistribution": (6, "12abc"),
    "stars-for-marks.OTGrammar": (16, "one number for each"),
    "tableaus-count-high.OTGrammar": (14, "as 3, but the list has 2"),
    "tableaus-count-low.OTGrammar": (14, "as 1, but the list has 2"),
    "truncated.OTGrammar": (18, "never closed"),
    "unclosed-quote.OTGrammar": (8, "closing quote"),
    "undefined-ranking.OTGrammar": (8, "--undefined--"),
    "undoubled-quote.OTGrammar": (18, "written twice"),
    "unknown-strategy.OTGrammar": (4, "NoisyHG"),
    "utf16-no-bom.OTGrammar": (None, "UTF-8"),
    "version1.PairDistribution": (2, "version 1"),
    "version2-header-version0-body.OTGrammar": (4, "decision strategy"),
    "version3.OTGrammar": (2, "version 3"),
    "zero-candidates.OTGrammar": (19, "is 0"),
    "zero-constraints.OTGrammar": (4, "is 0"),
    "zero-tableaus.OTGrammar": (14, "is 0"),
}
AS_PLAIN = [
    "blank-first-line",
    "comment-glued-to-number",
    "dash-for-zero",
    "header-on-one-line",
    "no-header",
    "unknown-class",
    "version0-header-version2-body",
]
AS_MEANT = {
    "ascii-arrow.PairDistribution": lambda d: [row.weight for row in d] == [80, 20, 100],
    "cp1252.OTGrammar": lambda g: any("’" in text for text in g.names + g.candidates),
    "duplicate-input.OTGrammar": lambda g: g.tableaux[0].input == g.tableaux[1].input,
    "fractional-mark.OTGrammar": lambda g: {1.9, 0.5, 1000} <= set(g.marks.flat),
    "leading-dot.PairDistribution": lambda d: d.rows[0].weight == 0.5,
    "macroman.OTGrammar": lambda g: len(g.candidates) == 5,
    "mark-too-large.OTGrammar": lambda g: g.marks.max() == 32768,
    "number-41-chars.PairDistribution": lambda d: d.rows[0].weight > 0,
    "unicode-minus.OTGrammar": lambda g: g.marks[0, 0] == -1,
}


def test_every_bad_file_is_refused_or_read_as_meant(shared):
    folder = shared / "praat/bad"
    plain = otk.read(shared / "praat/typed/plain.OTGrammar")
    for name in json.loads((folder / "expected.json").read_text("utf-8")):
        if name in REFUSED:
            line, cause = REFUSED[name]
            with pytest.raises(otk.OtkError, match=re.escape(cause)) as caught:
                otk.read(folder / name)
            assert (str(caught.value.file), caught.value.line) == (str(folder / name), line)
        elif name.partition(".")[0] in AS_PLAIN:
            assert otk.read(folder / name) == plain, name
        else:
            assert AS_MEANT[name](otk.read(folder / name)), name


def test_the_metrical_grammar_in_praats_and_the_suites_files(shared):
    path = shared / "tesar-smolensky/grammar.txt"
    praat = otk.read(path)
    suite = otk.read(shared / "tesar-smolensky/TS2000Grammar_secondary.txt")
    assert (praat.marks.shape, praat.marks.sum()) == ((15344, 12), 370404)
    assert np.array_equal(praat.marks, suite.marks)
    assert formats.encode(praat) == path.read_bytes()
    ours = otk.read(shared / "tesar-smolensky/TS1_Dist.txt")
    theirs = otk.read(shared / "tesar-smolensky/languages/ts001.txt")
    assert list(ours) == [
        replace(row, input=row.input.replace(" ", "-"), output=row.output.replace(" ", "-"))
        for row in theirs
    ]


def test_every_published_language_has_62_words(shared):
    paths = list(shared.glob("*/languages/*.txt"))
    assert len(paths) == 124 + 66
    for path in paths:
        forms = [row.output for row in otk.read(path, otk.Data)]
        assert len(forms) == 62
        assert all(re.fullmatch(r"\[[LH12 ]+\]", form) for form in forms), path


def test_files_from_the_field(shared):
    field = shared / "field"
    assert len(otk.read(field / "praat/boersma_infant_binary.OTGrammar").tableaux) == 36
    assert otk.read(field / "hss/jarosz_pater2008_grammar.txt").marks.shape == (8, 5)
    assert otk.read(field / "hss/jarosz_pater2008_dist.txt").rows[3] == otk.Datum("4a", "4a")
    cv = otk.read(field / "other/mclaughlin_cv_grammar.txt")
    assert (cv.marks.shape, cv.values["*Coda"], cv.values["Dep"]) == ((81, 6), 1, 0)
    with pytest.raises(otk.OtkError, match="given as 117, but the list has 406"):
        otk.read(field / "praat/boersma_metrics.PairDistribution")
    with pytest.raises(otk.OtkError, match="given as 9, but the list has 11"):
        otk.read(field / "praat/jou_ilokano.txt")
