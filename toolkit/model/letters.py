"""Forms as text: their letters, their boundaries, and the brackets around them."""

import re
from unicodedata import category, normalize

BOUNDARIES = "-+="  # between morphemes
BOUNDARY = re.compile(f"[{BOUNDARIES}]")
TILDE = "~"  # between a reduplicant and the rest of its word
SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉"
INDEX = re.compile(f"[{SUBSCRIPTS}]+(?:,[{SUBSCRIPTS}]+)*")
TIES = "\u035c\u0361"

_BRACED = re.compile(r"\{ *([0-9]+(?: *, *[0-9]+)*) *\}")
_LOWERED = str.maketrans("0123456789", SUBSCRIPTS, " ")


def subscripted(text: str) -> str:
    """Turn numbers in braces into subscripts: `m{3,4}` is `m₃,₄`."""
    return _BRACED.sub(lambda found: found[1].translate(_LOWERED), text)


def unmarked(form: str, indices: bool = False) -> str:
    """Return a form without boundaries and tildes, and without its `indices` unless they stay."""
    form = BOUNDARY.sub("", subscripted(form)).replace(TILDE, "")
    return form if indices else INDEX.sub("", form)


def composed(text: str) -> str:
    """Spell an accented letter the same way however it was typed."""
    return normalize("NFC", text)


def decomposed(text: str) -> str:
    return normalize("NFD", text)


def unbracketed(form: str) -> str:
    """Return a form without the brackets, slashes or bars around it, in which programs differ."""
    form = composed(form).strip()
    return form[1:-1] if len(form) > 1 and form[0] + form[-1] in ("[]", "//", "||") else form


def bare_input(input: str) -> str:
    """Return an input as it is matched, whatever its brackets and the way it types its indices."""
    return subscripted(unbracketed(input))


def letters(text: str, marks: str = "") -> list[str]:
    """Split text into letters, each with its diacritics and length. A tie makes two letters one.

    Spaces and `marks` take no diacritics.
    """
    found: list[str] = []
    for c in text:
        modifies = c == ":" or (category(c) in ("Mn", "Lm", "Sk") and c not in "ˈˌ")
        if found and found[-1].strip(f" {marks}") and (modifies or found[-1][-1] in TIES):
            found[-1] += c
        else:
            found.append(c)
    return found
