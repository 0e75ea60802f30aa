"""The roles that a column can have, and the titles that give them, in a file or a data frame."""

import re
from functools import lru_cache
from unicodedata import normalize

_OBSERVED = r"((obs|observed|token|type|raw|rel|relative|corpus|target|output|n|num|of) ?)"
COUNT = (
    r"freqs?|frequency|frequencies|tokens?|frecuencia|fréquence|häufigkeit|anzahl|frequência"
    r"|frequenza|occurrences|ocorrências|頻度|빈도|частота"
)
SHARE = r"prop|proportions?|percent|percentage|pct|%"
CHANCE = r"p|pr|probs?|probability|probabilities"

# Each role's titles, as `words` spells them. Where several columns claim a role, the earlier
# pattern is the surer. `--columns` takes the same roles.
ROLES = {
    "input": [r"(input|underlying)( ?(form|rep|representation))?s?|in|urs?"],
    "output": [
        r"(output|surface|overt|cand|candidate)( ?(form|rep|representation|candidate))?s?|out|srs?",
        r"(form|word)s?",
    ],
    "hidden": [r"hidden( ?(structure|rep|representation|form))?s?|hrs?|structures?"],
    "morphemes": [r"morph(eme)?s", "gloss"],
    "frequency": [
        rf"{_OBSERVED}*({COUNT}|counts?)|observed|observations|attested",
        r"n|obs|num|number|total|data|actual|rate|weight",
        rf"{_OBSERVED}*({SHARE})( ?obs\w*)?|{_OBSERVED}+({CHANCE})",
        r"(is )?(winners?|wins?|opt|optimal|optimum|optima|grammatical|correct)|ganadora?|gagnant"
        r"|gewinner|chosen",
        CHANCE,
    ],
    "tableau-frequency": [rf"(tab|tableau|input|ur) ?({COUNT}|{CHANCE}|count|weight)"],
    "speaker": [r"(speaker|subject|participant)( ?(id|no|nr|number|code))?"],
    "group": ["group"],
    "rating": [r"((mean|average) )?(ratings?|acceptability)"],
}
OF_TRIALS = ("speaker", "group", "rating")  # which are also fields of a datum


def is_literal(title: str) -> bool:
    """Whether apostrophes around a title say that it is a constraint's name and nothing else."""
    return len(title) > 1 and title[0] == title[-1] == "'"


@lru_cache(maxsize=2**14)  # a table may have thousands of columns
def words(title: str) -> str:
    """Return a title as words in lower case, without punctuation or a closing remark."""
    if is_literal(title):
        return "'"
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=\w) +\(.*\)$", " ", normalize("NFKC", title))
    return " ".join(re.findall(r"[^\W_]+|[*%#]", spaced)).lower()


@lru_cache(maxsize=2**14)
def claim(title: str) -> tuple[str, int]:
    """Return the role that a title claims, or "", and how many patterns are surer of it."""
    for role, patterns in ROLES.items():
        for rank, pattern in enumerate(patterns):
            if re.fullmatch(pattern, words(title)):
                return role, rank
    return "", 0


def role(title: str) -> str:
    return claim(title)[0]


def is_vague(title: str) -> bool:
    """Whether a title of frequencies, such as N or P, could as well be a constraint's name."""
    return claim(title) == ("frequency", 1) or words(title) in ("p", "pr")


def names_shares(title: str) -> bool:
    """Whether frequencies under this title are percentages or proportions, and so no counts."""
    return bool(re.search(rf"(^| )({SHARE})( |$)", words(title))) or "%" in title
