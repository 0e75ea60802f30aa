"""From the entries of a theory to its GEN and its inputs."""

import re
from itertools import product

from otk.errors import OtkError, nearest
from otk.options import SWITCH, choice, whole
from otk.theory.changes import changes_of
from otk.theory.constraints import matchers
from otk.theory.entries import TheoryEntry
from otk.theory.gen import Gen
from otk.theory.inventory import Inventory
from otk.theory.patterns import END, START, alternatives, symbols_in
from otk.theory.prosody import Prosody, Stress
from otk.theory.spelling import Spelling
from otk.theory.units import LONGEST_WORD, WEIGHTS, Word
from otk.theory.weight import Weight

Shape = tuple[Word, ...]  # the symbols that may stand at each place of an input

_GEN = (
    *("change", "delete", "insert", "max_insertions", "never", "move", "swap", "fuse", "copy"),
    *("syllables", "stray", "stress", "main", "heard", "hear_secondary"),
    *("serial", "operations"),
)
_NEEDS = {
    "max_insertions": "insert",
    "stray": "syllables",
    "main": "stress",
    "hear_secondary": "stress",
}


def gen_of(theory: TheoryEntry, inventory: Inventory) -> Gen:
    entry = theory["gen"]
    entry.table(_GEN)
    for key, needed in _NEEDS.items():
        if entry[key] and not entry[needed]:
            entry[key].fail(f'this has no effect without "{needed}"; add that, or remove this.')
    serial = entry["serial"].checked(SWITCH, False)
    if entry["operations"] and not serial:
        entry["operations"].fail("these are the steps of Harmonic Serialism; add serial = true.")
    prosody = Prosody(
        frozenset(_symbols(entry["syllables"], inventory)),
        entry["stray"].checked(SWITCH, False),
        entry["stress"].checked(choice(Stress)),
        entry["main"].checked(SWITCH, True),
    )
    with entry["never"].blamed():
        never = tuple(matchers(entry["never"], inventory))
    return Gen(
        changes_of(entry["change"], inventory, once=serial),
        _symbols(entry["delete"], inventory),
        _symbols(entry["insert"], inventory),
        entry["max_insertions"].checked(whole(0, 20)),
        prosody,
        never,
        _symbols(entry["swap"], inventory),
        _fusions(entry["fuse"], inventory),
        _movable(entry["move"], inventory),
        _reduplicant(entry["copy"], inventory),
        _weight(theory["heavy"], inventory, prosody),
    )


def _fusions(entry: TheoryEntry, inventory: Inventory) -> dict[tuple[str, str], str]:
    """Read `m p -> m`. The two neighbours may be classes."""
    fusions: dict[tuple[str, str], str] = {}
    with entry.blamed():
        for text in entry.texts():
            sides = re.split("->|→|>", text)
            parts = [alternatives(side, inventory).items for side in sides if side.strip()]
            found = [symbols_in(item.text, inventory) for part in parts for item in part]
            if list(map(len, parts)) != [2, 1] or len(found[2]) > 1:
                raise OtkError(f'"{text}" must be two neighbours and one symbol, as in "a i -> e".')
            for a, b in product(found[0], found[1]):
                if fusions.setdefault((a, b), found[2][0]) != found[2][0]:
                    raise OtkError(
                        f'"{a} {b}" fuses in two ways; keep one, or type the candidates.'
                    )
    return fusions


def _movable(entry: TheoryEntry, inventory: Inventory) -> tuple[str, ...]:
    names = tuple(entry.joined().split())
    for name in (name for name in names if name not in inventory.morphemes):
        known = inventory.morphemes and f"the nearest are {nearest(name, inventory.morphemes)}"
        advice = known or f'list its morphemes under [morphemes], as in {name} = "um"'
        entry.fail(f'"{name}" is no class of morphemes; {advice}.')
    return names


def _reduplicant(entry: TheoryEntry, inventory: Inventory) -> str | None:
    if entry and not (isinstance(entry.value, str) and entry.value.isalnum()):
        entry.fail('name the one morpheme that is a copy, as in copy = "RED".')
    return entry.joined() or None


def _weight(entry: TheoryEntry, inventory: Inventory, prosody: Prosody) -> Weight:
    with entry.blamed():
        heavy = tuple(matchers(entry, inventory))
    outside = {START, END} | WEIGHTS - {*inventory.classes}
    for pattern in (m.pattern for m in heavy if m.pattern.names & outside):
        entry.fail(f'"{pattern.text}" must fit inside a syllable, with no #, heavy or light.')
    margins = {"onset", "coda"} - {*inventory.classes}
    if prosody.syllabic and any(matcher.pattern.names & margins for matcher in heavy):
        entry.fail('onsets and codas need syllables of segments; add syllables = "V" to [gen].')
    return Weight(heavy)


def spelling_of(entry: TheoryEntry, inventory: Inventory, gen: Gen) -> Spelling:
    prosody = gen.prosody
    heard = changes_of(entry["heard"], inventory)
    if any(len(sounds) > 1 for sounds in heard.values()):
        entry["heard"].fail('give each symbol one sound, as in "K>C".')
    return Spelling(
        syllabic=prosody.syllabic,
        dotted=bool(prosody.nuclei),
        stray=prosody.stray,
        feet=prosody.stress == Stress.FEET,
        heard={symbol: sounds[0] for symbol, sounds in heard.items()},
        secondary=entry["hear_secondary"].checked(SWITCH, True),
        morphemes=bool(inventory.morphemes or gen.copy),
    )


def shapes_of(entry: TheoryEntry, inventory: Inventory) -> list[Shape]:
    """Read `{ of = CLASS, length = [2, 5] }` or `{ shape = "V t V" }`."""
    if set(entry.table(("of", "length", "shape"))) not in ({"of", "length"}, {"shape"}):
        entry.fail('write a word, { of = "X", length = [2, 5] } or { shape = "C V C" }.')
    with entry.blamed():
        if entry["shape"]:
            rows = [alternatives(text, inventory).items for text in entry["shape"].texts()]
            shapes = [tuple(symbols_in(item.text, inventory) for item in row) for row in rows]
            if any(len(shape) > LONGEST_WORD for shape in shapes):
                raise OtkError(f"a word may have at most {LONGEST_WORD} symbols.")
            return shapes
        ends = [end.checked(whole(1, LONGEST_WORD)) for end in entry["length"].each()]
        if len(ends) not in (1, 2) or ends[0] > ends[-1]:
            raise OtkError("length is one number, or the least and the most, as in [2, 5].")
        symbols = symbols_in(entry["of"].joined(), inventory)
        return [(symbols,) * length for length in range(ends[0], ends[-1] + 1)]


def _symbols(entry: TheoryEntry, inventory: Inventory) -> Word:
    if isinstance(entry.value, bool):
        entry.fail('name the symbols or a class, as in "a i" or "V". "X" is any symbol.')
    with entry.blamed():
        return symbols_in(entry.joined(), inventory) if entry.texts() else ()
