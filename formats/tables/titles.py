"""What the title of a column, or the label of a row, suggests that it holds."""

import re
from enum import IntEnum
from functools import lru_cache
from unicodedata import normalize

_remembered = lru_cache(maxsize=2**14)  # a table may have thousands of columns
_FORMS = {
    "input": r"(input|underlying)( ?(form|rep|representation))?s?|in|urs?",
    "output": r"(output|surface|overt|cand|candidate)( ?(form|rep|representation|candidate))?s?"
    r"|out|srs?",
    "hidden": r"hidden( ?(structure|rep|representation|form))?s?|hrs?|structures?",
    "morphemes": r"morph(eme)?s",
    "word": r"(form|word)s?",
}
_QUALIFIER = r"(?:(?:obs|observed|token|type|raw|rel|relative|corpus|target|output|n|num|of) ?)"
_COUNT = r"freqs?|frequency|frequencies|tokens?|frecuencia|fréquence|häufigkeit|anzahl"
_COUNT += r"|frequência|frequenza|occurrences|ocorrências|頻度|빈도|частота"
_CHANCE = r"p|pr|probs?|probability|probabilities"
_SHARE = r"prop|proportions?|percent|percentage|pct|%"
_RESULT = (
    rf"(?:{_CHANCE}|{_SHARE}|{_COUNT}|pred\w*|expected|fitted|model|e ?h|e ?harmony|exp"
    r"|max ?ent|z|ln|log\w*|ll|lik|likelihood|err|errors?|residuals?|diff|difference|obs|observed)"
)
_HARMONY = r"h|(dis)?harmon(y|ies|ie|ía)|scores?|penalty|cost|totals?|sum|σ|weighted|viol\w*"
_CONSTRAINT = re.compile(
    r"N[Oo][A-Z_ -]|(?i:\*|noc|non|max|dep"
    r"|id|ons|align|agree|parse|faith|ocp|ftbin|wsp|c(on\w*)?\W?\d|lapse|clash|af[lr]$|all.?f"
    r"|(edge|left|right)most|anchor|contig|linear|integ|uniform|spread|troch|iamb|struc$)"
)
_COMPOUND = re.compile(r"[^\W\d]$|[A-Z]\w*[a-z][A-Z]|[A-Z]\w*[-(\[/]")  # as in MoraCount or Lic(x)


class FrequencyTitle(IntEnum):
    """Titles of frequencies, from the surest down."""

    COUNT = 0
    BARE = 1  # these could be anything, and so count only in the frequencies' usual place
    SHARE = 2
    WINNER = 3
    CHANCE = 4  # which could be a prediction


_FREQUENCIES = {
    FrequencyTitle.COUNT: rf"{_QUALIFIER}*({_COUNT}|counts?)|obs|observed|observations|attested",
    FrequencyTitle.BARE: r"n|num|number|total|data|actual|rate",
    FrequencyTitle.SHARE: rf"{_QUALIFIER}*({_SHARE})( ?obs\w*)?|{_QUALIFIER}+({_CHANCE})",
    FrequencyTitle.WINNER: r"(is )?(winners?|wins?|opt|optimal|optimum|optima|grammatical|correct)"
    r"|ganadora?|gagnant|gewinner",
    FrequencyTitle.CHANCE: _CHANCE,
}


def is_literal(title: str) -> bool:
    """Whether apostrophes around a title say that it is a constraint's name and nothing else."""
    return len(title) > 1 and title[0] == title[-1] == "'"


@_remembered
def words(title: str) -> str:
    """Return a title as words in lower case, without punctuation or a closing remark."""
    if is_literal(title):
        return "'"
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=\w) +\(.*\)$", " ", normalize("NFKC", title))
    return " ".join(re.findall(r"[^\W_]+|[*%#]", spaced)).lower()


def _is(pattern: str, title: str) -> bool:
    return bool(re.fullmatch(pattern, words(title)))


def _has(pattern: str, title: str) -> bool:
    return not title.startswith("*") and bool(re.search(rf"(^| )({pattern})( |$)", words(title)))


@_remembered
def form(title: str) -> str | None:
    """Return the kind of form, such as "input", that a title names."""
    return next((kind for kind, pattern in _FORMS.items() if _is(pattern, title)), None)


@_remembered
def frequency(title: str) -> FrequencyTitle | None:
    return next((kind for kind, pattern in _FREQUENCIES.items() if _is(pattern, title)), None)


def mentions_frequency(title: str) -> bool:
    return _has(rf"{_COUNT}|{_SHARE}|prob\w*|observ\w*|winner|times|responses", title) or _is(
        "f|weights?", title
    )


def is_tableau_frequency(title: str) -> bool:
    return _is(rf"(tab|tableau|input|ur) ?({_COUNT}|{_CHANCE}|count|weight)", title)


def is_harmony(title: str) -> bool:
    return _is(rf"(({_HARMONY}|neg|negative|hg|max ?ent|of|x|n|#) ?)+", title) and _has(
        _HARMONY, title
    )


def is_result(title: str) -> bool:
    """Whether it names something that a MaxEnt sheet works out, other than a harmony."""
    filler = rf"{_HARMONY}|e|x|y|n|of|abs|sq|squared|neg|counts?|values?|\*"
    pattern = rf"(({filler}) )*{_RESULT}( ({_RESULT}|{filler}))*|e h\w*"
    return not title.startswith("*") and len(title) < 60 and _is(pattern, title)


def is_exponential(title: str) -> bool:
    return is_result(title) and _has(r"e|e ?h\w*|exp|max ?ent|p \*", title)


def has_a_role(title: str) -> bool:
    """Whether a constraint of this name could be taken for another column by its title alone."""
    named = form(title) or is_tableau_frequency(title) or is_numbering(title)
    return (bool(named) and title not in ("X", "x", "Id", "ID")) or (
        frequency(title) is not None and title not in "NPnp"
    )


def is_remark(title: str) -> bool:
    return _is(r"(note|comment|remark|gloss|meaning|translation|source|example)(s|es)?", title)


def is_covariate(title: str) -> bool:
    nouns = "speaker|subject|participant|item|trial|session|page|year|age|rank|rating|type"
    return _is(rf"((n|num|#) ?)?({nouns})s?( (id|no|number))?", title)


def is_grouping(title: str) -> bool:
    return _is(r"(markedness|faithfulness)( constraints?)?|constraints?", title)


def is_numbering(title: str) -> bool:
    return _is(r"((row|item|tableau|input|cand|word|id|no|nr|number|index|#|x) ?)+", title)


def is_standard_constraint(title: str) -> bool:
    return bool(_CONSTRAINT.match(title))


def is_like_a_constraint(title: str) -> bool:
    return is_standard_constraint(title) or bool(_COMPOUND.match(title))
