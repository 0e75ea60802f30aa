r"""Names and forms as they are printed: Praat's symbols, small capitals, and indices.

In Praat's notation only what begins with a backslash counts: trigraphs such as `\sw`, and `\s{...}`
for small type. Praat also reads % # ^ and _ as styles, but in tableaux they are far more often word
boundaries and contexts (`*C#`, `V__V`), and a swallowed character would change what a name says.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from importlib.resources import files
from itertools import count, groupby
from typing import NamedTuple
from unicodedata import normalize

# Each entry of the file is the two characters after the backslash, then what they stand for.
_ENTRIES = files(__package__).joinpath("trigraphs.txt").read_text("utf-8").split()
TRIGRAPHS = {f"\\{e[:2]}": e[2:] for e in _ENTRIES} | {f"\\{c} ": c for c in '%#^_"'}

# A LaTeX command such as \input{x} is matched whole, or it would be read as \in and put{x}.
_TOKENS = re.compile(
    r"\\s\{|\\[A-Za-z]{3,}\{|" + "|".join(map(re.escape, TRIGRAPHS)) + r"|[^\\{}]+|.", re.DOTALL
)
# A small capital is another sound in the IPA, so *b, *VtV and Max[Lab] are left as they are.
_WORDS = re.compile(
    r"((?<![^\W\d_])(?=[A-Za-z]*[A-Z][a-z]{2})[A-Z][A-Za-z]*(?![^\W\d_])(?![^[]*\]))"
)
_BREAKS = re.compile("\r\n|[\t\n\r\u2028\u2029]")
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# A unit of a spelled-out alignment: the prosody before it, its input, its output, and what follows.
_UNIT = re.compile(r"(\(?<?[ˈˌ]?)([^>()]+)(?:>([^>()]+))?(>?\)?)")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_BETWEEN_INDICES = re.compile("(?<=[₀-₉])(,)(?=[₀-₉])")


class Span(NamedTuple):
    text: str
    small: bool = False
    capitals: bool = False  # small capitals
    lowered: bool = False


@lru_cache(maxsize=4096)
def spans(text: str) -> tuple[Span, ...]:
    """Return `text` as stretches of normal and small type, on one line and safe to print."""
    pieces = []
    braces: list[bool] = []  # for each open brace, whether it began small type
    for token in _TOKENS.findall(text):
        if token == "\\s{":
            braces.append(True)
        elif not (token == "}" and braces and braces.pop()):
            pieces.append(Span(TRIGRAPHS.get(token, token), any(braces)))
            if token.endswith("{"):
                braces.append(False)
    return tuple(
        Span(_printable("".join(piece.text for piece in run)), small)
        for small, run in groupby(pieces, lambda piece: piece.small)
    )


@lru_cache(maxsize=4096)
def heading(name: str) -> tuple[Span, ...]:
    """As `spans`, for a constraint's name: its words are in small capitals, but not its sounds."""
    return tuple(
        Span(piece, span.small, capitals=bool(place % 2))
        for span in spans(name)
        for place, piece in enumerate(_WORDS.split(span.text))
        if piece
    )


def typeset(text: Sequence[Span]) -> Iterator[Span]:
    """Lower the comma in indices such as m₃,₄, since Unicode has no subscript for it."""
    for span in text:
        for place, piece in enumerate(_BETWEEN_INDICES.split(span.text)):
            yield span._replace(text=piece, lowered=bool(place % 2))


def symbols(text: str) -> str:
    r"""Return `text` as plain Unicode: `P\s{ARSE}(\sw)` becomes `PARSE(ə)`."""
    return "".join(span.text for span in spans(text))


def indexed(input: str, candidates: Sequence[str]) -> tuple[str, list[str]]:
    """Return an input and some of its candidates as a journal prints them.

    A spelled-out alignment becomes indices of correspondence, so that `pat → p a t>0 t` is
    `p₁a₂t₄`, for the input `p₁a₂t₃t₄`. A form that only adds feet, indices or the edges of
    morphemes to what is heard stands alone.
    """
    shown, forms = input, []
    for candidate in candidates:
        overt, _, full = symbols(candidate).partition(" → ")
        if len(full) > len(overt) and _heard(full) == _heard(overt):
            candidate = full
        elif re.search("[ >]", full) and (aligned := _aligned(symbols(input), overt, full)):
            shown, candidate = aligned[0] or shown, aligned[1]
        forms.append(candidate)
    return (shown, forms) if len(set(forms)) == len(forms) else (input, list(candidates))


def _aligned(input: str, overt: str, full: str) -> tuple[str, str] | None:
    """Return the input and the output with indices, if `full` is an alignment of just those two.

    If segments fuse or move, the input's symbols cannot be told from `full`, and it is left out.
    """
    done = form = ""
    taken = re.findall("[₀-₉]+", full)
    numbers = (str(place).translate(_SUBSCRIPTS) for place in count(1))
    rest, free = input, (number for number in numbers if number not in taken)
    for token in full.split():
        if token == "-":
            form += token
            continue
        if "~" in token:  # a copy has no place in the input
            return None
        if not (unit := _UNIT.fullmatch(token)):
            return None
        opening, before, after, closing = unit.groups()
        index = ""
        if taken and before not in ("0", "."):
            index = "" if re.search("[₀-₉]", token) else next(free)
        elif before not in ("0", "."):
            skipped, found, rest = rest.partition(before)
            if not found or skipped.strip("/|[-+=. "):
                return None
            index = next(free)
            done += skipped + before + index
        form += "" if after == "0" else opening + (after or before) + index + closing
    form = form.lstrip(".")
    rest = "" if taken else rest
    fits = form and not rest.strip("/|]-+=. ") and _heard(form) == _heard(overt)
    return (done + rest, form) if fits else None


def _heard(form: str) -> str:
    return re.sub("[-~()]|[₀-₉]+(,[₀-₉]+)*", "", form)


def _printable(text: str) -> str:
    line = _BREAKS.sub(" ", text)
    return normalize("NFC", _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], line))
