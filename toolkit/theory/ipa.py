"""The distinctive features of IPA symbols."""

import re
from collections.abc import Collection

from otk.model.letters import composed, decomposed

# The names of each feature, of which the first is shown.
_NAMES = (
    "syllabic syll syl, consonantal cons, sonorant son, continuant cont, delayed_release delrel, "
    "strident strid, lateral lat, nasal nas, voice voiced voi, spread_glottis spread sg, "
    "constricted_glottis constricted cg, labial lab, coronal cor, dorsal dor dors, anterior ant, "
    "distributed dist distr, pharyngeal phar, high hi, low lo, back, front, round rd, "
    "ATR atr tense, long, diphthong, click velaric"
)
NAMES = {names[0]: names for names in map(str.split, _NAMES.split(","))}
FEATURE = {name: feature for feature, names in NAMES.items() for name in names}
GROUPS = {
    "place": ("labial", "coronal", "dorsal", "anterior"),
    "laryngeal": ("voice", "spread_glottis", "constricted_glottis"),
    "height": ("high", "low"),
}

# What may change along with a feature, if the inventory has no nearer sound.
_WITH_PLACE = "anterior distributed strident high low back front round"
ALONG = {
    **dict.fromkeys(GROUPS["place"], _WITH_PLACE),
    "anterior": "distributed high front",
    "syllabic": "labial coronal dorsal distributed ATR",
    "consonantal": "sonorant continuant",
    "sonorant": "voice nasal lateral continuant",
    "continuant": "strident delayed_release distributed",
    "delayed_release": "strident anterior distributed",
    "strident": "distributed delayed_release",
    "lateral": "continuant consonantal",
    "nasal": "sonorant",
    "high": "low ATR",
    "low": "back front round ATR",
    "back": "front round low ATR",
    "front": "back round low ATR",
    "round": "back front low ATR",
    "ATR": "low",
    "long": "ATR",
}

# Where soundvectors departs from the textbooks: words of a description, and the values they give.
_TEXTBOOK = {
    "consonant": "-front -low",
    "pharyngeal": "+low",
    "palatal": "+front -dorsal -strident",
    "alveolo-palatal": "+front -dorsal",
    "labio-palatal": "+front +labial -dorsal",
    "labio-velar": "+labial",
    "palatalized": "+front -back",
    "retroflex sibilant": "+strident",
    "glottal": "-consonantal",
    "glottal fricative": "+spread_glottis",
    "central": "+back",
    "open": "-ATR",
    "advanced-tongue-root": "+ATR",
    "retracted-tongue-root": "-ATR",
    "diphthong": "+diphthong",
}
# Archiphonemes and spellings such as ü and sh, which linse would take for other sounds.
_NOT_IPA = re.compile("[A-Zı\u0308]|.h|ng")


def features_of(symbol: str, others: Collection[str] = ()) -> frozenset[str] | None:
    """Return the features that are + in a sound, or None if the symbol is not IPA.

    Central vowels are +back, as is a unless ɑ is among the `others`. A diphthong has the features
    of its first part, and a second articulation does not change the place.
    """
    from linse.annotate import clts

    # linse warns if it knows none of the symbols.
    known = (clts([s, "a"], strict=True)[0] for s in (decomposed(symbol), composed(symbol)))
    name = next((name for name in known if name.endswith(("consonant", "vowel", "diphthong"))), "")
    if not name or _NOT_IPA.search(decomposed(symbol)):
        return None
    words = set(re.sub(r" to .* ", " ", name).split())
    found = _vector(name) - {*GROUPS["place"], "distributed"}
    found |= _vector(re.sub("(palatal|velar)ized ", "", name)) & {*GROUPS["place"], "distributed"}
    values = [v for key, own in _TEXTBOOK.items() if {*key.split()} <= words for v in own.split()]
    if {"open", "front", "unrounded"} <= words and not any(s.startswith("ɑ") for s in others):
        values += ["+back", "-front"]
    signs = dict.fromkeys(found, "+") | {value[1:]: value[0] for value in values}
    return frozenset(feature for feature, sign in signs.items() if sign == "+")


def _vector(description: str) -> set[str]:
    from soundvectors import SoundVectors

    values = SoundVectors()[description].as_set()
    return {FEATURE[value[1:]] for value in values if value[0] == "+" and value[1:] in FEATURE}
