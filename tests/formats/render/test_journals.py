"""What a teacher would otherwise retouch by hand."""

import docx
import pytest
from matplotlib.image import imread

import otk
from otk import Grammar, Tableau
from otk.notation import indexed


@pytest.mark.parametrize(
    ("input", "candidate", "printed"),
    [
        ("patt", r"pat \-> p a t>0 t", ("p₁a₂t₃t₄", "p₁a₂t₄")),
        ("/t͡ʃa-z/", r"t͡ʃas \-> t͡ʃ a z>s", ("/t͡ʃ₁a₂-z₃/", "t͡ʃ₁a₂s₃")),
        ("VC", r"CV \-> V>0 . C 0>V", ("V₁C₂", "C₂V")),
        ("at", r"ˈa.ta \-> (ˈa . t 0>a)", ("a₁t₂", "(ˈa₁.t₂a)")),
        ("at", r"a<t><t> \-> a <t> <0>t>", ("a₁t₂", "a₁<t₂><t>")),
        ("ta", r"ˈta \-> (ˈta)", ("ta", "(ˈta)")),
    ],
)
def test_alignments_are_printed_with_indices(input, candidate, printed):
    assert indexed(input, [candidate]) == (printed[0], [printed[1]])


@pytest.mark.parametrize(
    ("input", "candidates"),
    [
        ("|L L|", [r"[L1 L] \-> /(L1 L)/"]),
        ("pat", ["pat → p a d>t"]),  # not this input
        ("pat", ["pad → p a t>0"]),  # not this output
        ("pat", ["p a t>0", "pat → pat", "a>b"]),
        ("t", ["a → t>0 0>a", "a → 0>a t>0"]),  # indices would not tell these apart
    ],
)
def test_other_forms_are_printed_as_they_are(input, candidates):
    assert indexed(input, candidates) == (input, candidates)


def test_a_generated_tableau_has_no_spelled_alignment():
    cv = otk.grammars.theory("cv").replacing(inputs="VVC")
    assert not set(str(otk.draw(cv, all=True))) & set("→>")
    (table,) = otk.draw(cv, candidates="C₃V", slashes=True).tables
    assert (table.columns[1].title, table.columns[1].cells[0].text) == ("/V₁V₂C₃/", "C₃V")
    with pytest.raises(otk.OtkError, match="bounded"):
        otk.draw(cv, candidates="CV.CV.CV.CV")


def test_an_argument_is_titled_by_what_its_pair_shows(tmp_path):
    tableaux = [
        Tableau("one", ["a", "b"], [[0, 1, 0], [1, 0, 0]]),
        Tableau("two", ["c", "d"], [[0, 0, 1], [1, 0, 0]]),
    ]
    grammar, data = Grammar(["Onset", "Max", "Dep"], tableaux), otk.Data(["a", "c"])
    drawing = otk.draw(grammar, data, arguments=True)
    assert [table.title for table in drawing.tables] == ["Onset ≫ Max", "Onset ≫ Dep"]
    drawing.save(tmp_path / "t.docx")
    runs = docx.Document(tmp_path / "t.docx").paragraphs[0].runs
    assert [run.text for run in runs if run.font.small_caps] == ["Onset", "Max"]
    otk.write_table(otk.solve(grammar, data), tmp_path / "t.html")
    assert "Onset ≫ {Max, Dep}" in (tmp_path / "t.html").read_text("utf-8")


def test_a_picture_wraps_a_long_form(tmp_path):
    sizes = []
    for words in 20, 40:
        tableau = Tableau("in", ["a long form " * words], [[1]])
        otk.draw(Grammar(["C"], [tableau])).save(tmp_path / "t.png")
        sizes.append(imread(tmp_path / "t.png").shape)
    assert sizes[1][0] > sizes[0][0]
    assert sizes[1][1] == sizes[0][1]


def test_results_have_no_spelled_alignment_either(tmp_path):
    cv = otk.grammars.theory("cv").replacing(inputs="VC")
    for result in otk.typology(cv), otk.solve(cv.replacing(attested={"VC": "∅"})):
        otk.write_table(result, tmp_path / "t.html")
        page = (tmp_path / "t.html").read_text("utf-8")
        assert "V₁C₂" in page
        assert "→" not in page
