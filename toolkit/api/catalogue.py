"""The built-in examples: what each is, and the files that it stands for."""

from dataclasses import replace
from os import PathLike
from typing import Any, cast

from otk.errors import OtkError, nearest
from otk.formats import native
from otk.formats.hints import Hints
from otk.formats.source import Source
from otk.model.data import Data
from otk.model.grammar import Grammar

PREFIX = "example:"
# These are saved as Praat files, and also as theories if they are made from one.
PRAAT = {
    "nocoda": "Two constraints; the language keeps its codas (Praat's tutorial)",
    "polish": "One word with two possible footings (Jarosz 2013)",
    "pater2008": "Five constraints that defeat the symmetric update (Pater 2008)",
    "lang55": "A stress system that is hard for RIP (Jou 2023)",
    "lang3": "Another, harder still (Jou 2023)",
    "metrical": "62 tableaux with FtNonfinal, no data (Tesar & Smolensky 2000)",
    "metrical-trochaic": "The same with Trochaic, no data (Jou 2023)",
}
ABOUT = PRAAT | {
    "metrical-options": "The same with 20 constraints, to choose from as in Praat",
    "metrical-codas": "The same with closed syllables that may be light or heavy",
    "devoicing": "Final devoicing: typed candidates, a ranking and attested forms",
    "cv": "Syllable structure with deletion and insertion (Prince & Smolensky 1993)",
    "tongue-root": "Vowel harmony with fixed rankings (Praat's tongue-root grammar)",
    "paka": "Stress and length in a root and a suffix (Tesar 2006)",
    "ngx": "Five constraints on feet (Alber & Prince's nGX)",
    "gordon": "Stress on a grid, with no feet (Gordon 2002)",
    "nasal-fusion": "Five repairs of a nasal before a voiceless stop (Pater 1999)",
    "infixation": "Tagalog -um-, which moves to avoid a coda (McCarthy & Prince 1993)",
    "reduplication": "The emergence of the unmarked in a copy (McCarthy & Prince 1994)",
    "metathesis": "Sidamo, where an obstruent and a nasal change places",
    "hiatus": "Gliding and coalescence in Xhosa",
    "latin": "Stress by syllable weight, in words of segments",
    "harmony": "Turkish vowel harmony, with features from the IPA",
    "indexed": "A lexically indexed constraint: syncope in Yine (Pater 2009)",
    "paradigm": "Output-output faithfulness in English singer and finger",
    "footing": "Iterative footing in Harmonic Serialism (Pruitt 2010; Lamont 2022)",
    "raising": "Counterbleeding in Stratal OT: Canadian raising (Nazarov & Pater 2017)",
    "onsets": "Phonotactics from a list of onsets (after Hayes & Wilson 2008)",
}


def is_example(given: object) -> bool:
    return isinstance(given, str | PathLike) and str(given).startswith(PREFIX)


def source_of(given: Any, hints: Hints) -> Source:
    """Open a file, a data frame, or a built-in example that is named as `example:lang55`."""
    if not is_example(given):
        return Source.open(given, hints)
    if (name := str(given).removeprefix(PREFIX).lower()) not in ABOUT:
        raise OtkError(f'no example is called "{name}"; the nearest are {nearest(name, ABOUT)}.')
    files = files_of(name)
    if data := files.get(f"{name}.data.txt"):
        grammar = cast(Grammar, files[f"{name}.grammar.txt"])
        return Source(str(given), native.write(replace(grammar, data=cast(Data, data))), hints)
    return Source(str(given), str(files[f"{name}.toml"]).encode(), hints)


def files_of(name: str) -> dict[str, Grammar | Data | str]:
    from otk import distributions, grammars  # late, as they are slow to import

    files: dict[str, Grammar | Data | str] = {}
    if text := grammars.theory_files().get(name):
        files[f"{name}.toml"] = text
    if name in PRAAT:
        made = getattr(grammars, name, None)
        files[f"{name}.grammar.txt"] = made() if made else grammars.metrical(trochaic=True)
        if data := getattr(distributions, name, None):
            files[f"{name}.data.txt"] = data()
    return files
