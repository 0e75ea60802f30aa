import pytest
from parselmouth import praat

from otk.notation import TRIGRAPHS, Span, spans, symbols


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (r"[L1 L] \-> /(L1 L)/", "[L1 L] → /(L1 L)/"),
        (r"\icti\sw\:f", "ɪtiəː"),
        ("P\\s{ARSE}\n(rtr)", "PARSE (rtr)"),
        (r"\s{a{b}c}{d}", "a{b}c{d}"),
        (r"100\% ", "100%"),
        (r"\bs->", r"\->"),
        (r"a\~^", "ã"),
        ("\x1b[2J\u202e", r"\x1b[2J\u202e"),
    ],
)
def test_notation_becomes_symbols(written, shown):
    assert symbols(written) == shown


def test_everything_else_stays_as_it_is(awkward):
    for name in [*awkward, "##pat##", "V^^V", "%%a%", "}{", "\\", r"\qq", r"\textbf{a}"]:
        assert symbols(name) == name


def test_small_type_is_kept_apart():
    assert spans(r"N\s{O}C\s{\sw}") == (Span("N"), Span("O", True), Span("C"), Span("ə", True))


def test_trigraphs_are_praats():
    printable = [chr(code) for code in range(33, 127)]
    every = [f"\\{first}{second}" for first in printable for second in printable]
    quoted = (trigraph.replace('"', '""') for trigraph in every)
    script = "\n".join(f'appendInfoLine: backslashTrigraphsToUnicode$ ("{q}")' for q in quoted)
    converted = praat.run(script, capture_output=True)[1].split("\n")
    assert [TRIGRAPHS.get(trigraph, trigraph) for trigraph in every] == converted[:-1]
