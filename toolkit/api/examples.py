"""The built-in theories, data and standard constraints."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from otk import distributions, grammars
from otk.api.files import write_new
from otk.api.reading import Texts
from otk.errors import OtkError, nearest
from otk.files import AnyPath
from otk.model.data import Data
from otk.model.grammar import Grammar
from otk.options import texts
from otk.results import Part, Presentable, Table
from otk.theory.library import library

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


@dataclass(frozen=True)
class Examples(Presentable):
    """What each example is, each constraint's meaning, pattern and source, and the files saved."""

    examples: dict[str, str]
    constraints: dict[str, tuple[str, str, str]]
    files: list[Path]

    def parts(self) -> Iterator[Part]:
        if self.examples:
            yield Table("examples", "", ["Example", "What it is"], self.examples.items())
        if rows := [(name, *about) for name, about in self.constraints.items()]:
            yield Table(
                "constraints", "", ["Constraint", "One mark for", "Pattern", "Source"], rows
            )

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"files": list(map(str, self.files))}


def examples(names: Texts = (), *, write: AnyPath | None = None) -> Examples:
    """List the built-in examples and standard constraints, or those with these `names`.

    With `write`, the examples are saved in that folder. No file that is there is changed.
    """
    standard = {} if write else {entry.name.lower(): entry for entry in library()}
    wanted = [name.lower() for name in texts("").check("names", names) or (*ABOUT, *standard)]
    for name in wanted:
        if name not in ABOUT and name not in standard:
            similar = nearest(name, [*ABOUT, *(entry.name for entry in standard.values())])
            cause = f'no example is called "{name}"; the nearest are {similar}.'
            raise OtkError(f"{cause} The examples are {', '.join(ABOUT)}.")
    chosen = {name: about for name, about in ABOUT.items() if name in wanted}
    if write:
        files = {file: content for name in chosen for file, content in _files(name).items()}
        write_new(files, Path(write))
        return Examples(chosen, {}, [Path(write, file) for file in files])
    entries = (entry for name, entry in standard.items() if name in wanted)
    return Examples(
        chosen, {e.name: (e.says, "; ".join(e.patterns), e.source) for e in entries}, []
    )


def _files(name: str) -> dict[str, Grammar | Data | str]:
    files: dict[str, Grammar | Data | str] = {}
    if text := grammars.theory_files().get(name):
        files[f"{name}.toml"] = text
    if name in PRAAT:
        made = getattr(grammars, name, None)
        files[f"{name}.grammar.txt"] = made() if made else grammars.metrical(trochaic=True)
        if data := getattr(distributions, name, None):
            files[f"{name}.data.txt"] = data()
    return files
