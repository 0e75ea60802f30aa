"""From the entries of a theory to its symbols, its GEN and its inputs."""

import logging
from collections.abc import Iterable, Sequence
from itertools import chain

from otk.errors import OtkError
from otk.options import SWITCH, choice, whole
from otk.theory.constraints import matchers
from otk.theory.entries import TheoryEntry
from otk.theory.gen import Gen
from otk.theory.inventory import Inventory, inferred
from otk.theory.patterns import alternatives, symbols_in
from otk.theory.prosody import Prosody, Stress
from otk.theory.spelling import Spelling
from otk.theory.units import LONGEST_WORD, Unit, Word

Shape = tuple[Word, ...]  # the symbols that may stand at each place of an input

_GEN = (
    *("change", "delete", "insert", "max_insertions", "never"),
    *("syllables", "stray", "stress", "main", "heard", "hear_secondary"),
)
_NEEDS = {
    "max_insertions": "insert",
    "stray": "syllables",
    "main": "stress",
    "hear_secondary": "stress",
}
_log = logging.getLogger("otk")


def inventory_of(theory: TheoryEntry, words: Iterable[str]) -> Inventory:
    """A class lists symbols or, in brackets, is made of other classes: `[obs +voice]`.

    A theory that declares no symbols has the letters of its `words`.
    """
    entries = [*theory["features"].items(), *theory["classes"].items()]
    listed = {name: e.joined().split() for name, e in entries if not _is_derived(e)}
    symbols = tuple(dict.fromkeys(chain(theory["symbols"].joined().split(), *listed.values())))
    if not symbols and not entries:
        return inferred(words)
    classes = {name: frozenset(members) for name, members in listed.items()}
    features = {name for name, _ in theory["features"].items()} or listed.keys()
    inventory = Inventory(symbols, classes, frozenset(features))
    for place, (name, entry) in enumerate(entries):
        if name == "0" or name.split() != [name] or name in dict(entries[:place]):
            entry.fail("a class needs a name of its own, in one word.")
        if _is_derived(entry):
            with entry.blamed():
                classes[name] = frozenset(symbols_in(entry.joined(), inventory))
        if name == "X" and classes[name] != set(symbols):
            entry.fail("X stands for any symbol; give this class another name.")
    for name, members in {**classes, "X": frozenset(symbols)}.items():
        if name in symbols and members != {name}:
            _log.info(
                f'"{name}" is both a class and a symbol. In patterns it is the class, and '
                f"'{name}' is the symbol. A class of classes is written in braces: {{A B}}."
            )
    for symbol in (s for s in symbols if s == "0" or "," in s[1:]):
        cause = "0 stands for nothing, and symbols are parted by spaces, not commas."
        raise OtkError(f'"{symbol}" cannot be a symbol: {cause}')
    return inventory


def _is_derived(entry: TheoryEntry) -> bool:
    text = entry.joined().strip()
    return text[:1] + text[-1:] in ("[]", "{}")


def gen_of(entry: TheoryEntry, inventory: Inventory) -> Gen:
    entry.table(_GEN)
    for key, needed in _NEEDS.items():
        if entry[key] and not entry[needed]:
            entry[key].fail(f'this has no effect without "{needed}"; add that, or remove this.')
    prosody = Prosody(
        frozenset(_symbols(entry["syllables"], inventory)),
        entry["stray"].checked(SWITCH, False),
        entry["stress"].checked(choice(Stress)),
        entry["main"].checked(SWITCH, True),
    )
    with entry["never"].blamed():
        never = tuple(matchers(entry["never"], inventory))
    return Gen(
        _changes(entry["change"], inventory),
        _symbols(entry["delete"], inventory),
        _symbols(entry["insert"], inventory),
        entry["max_insertions"].checked(whole(0, 20)),
        prosody,
        never,
    )


def spelling_of(entry: TheoryEntry, inventory: Inventory, prosody: Prosody) -> Spelling:
    heard = _changes(entry["heard"], inventory)
    if any(len(sounds) > 1 for sounds in heard.values()):
        entry["heard"].fail('give each symbol one sound, as in "K>C".')
    return Spelling(
        syllabic=prosody.syllabic,
        dotted=bool(prosody.nuclei),
        stray=prosody.stray,
        feet=prosody.stress == Stress.FEET,
        heard={symbol: sounds[0] for symbol, sounds in heard.items()},
        secondary=entry["hear_secondary"].checked(SWITCH, True),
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


def _changes(entry: TheoryEntry, inventory: Inventory) -> dict[str, Word]:
    """Return what each symbol may become when pairs follow one another and features flip."""
    symbols = inventory.symbols
    steps: dict[str, set[str]] = {symbol: {symbol} for symbol in symbols}
    with entry.blamed():
        items = [item for text in entry.texts() for item in alternatives(text, inventory).items]
        flipped = [item.text for item in items if item.text in inventory.classes]
        for item in items:
            if item.text in flipped:
                continue
            pair = alternatives(item.text, inventory)
            found = [(a, b) for a in symbols for b in symbols if a != b and pair.admits(Unit(a, b))]
            if ">" not in pair.names or not found:
                raise OtkError(
                    f'"{item.text}" is neither a feature nor a pair such as n>m. '
                    "For segments that go or come, use delete or insert."
                )
            for a, b in found:
                steps[a].add(b)
        flips = _flips(flipped, inventory)
    for middle in symbols:
        for symbol in (s for s in symbols if middle in steps[s]):
            steps[symbol] |= steps[middle]
    changes = {}
    for symbol in symbols:
        flipped_to = {other for s in steps[symbol] for other in flips.get(s, ())}
        reached = steps[symbol].union(*(steps[other] for other in flipped_to))
        changes[symbol] = tuple(s for s in symbols if s in reached and s != symbol)
    return {symbol: others for symbol, others in changes.items() if others}


def _flips(flipped: Sequence[str], inventory: Inventory) -> dict[str, set[str]]:
    groups = {s: inventory.partners(s, flipped) for s in inventory.symbols if flipped}
    partners = {s: {other for group in own for other in group} for s, own in groups.items()}
    for name in flipped:
        if not any(partners[s] - inventory.classes[name] for s in inventory.classes[name]):
            raise OtkError(
                f'no two symbols differ in "{name}" alone, so it cannot flip; write pairs such as '
                '"b>p", or put the classes that tell symbols apart under [features].'
            )
    for symbol, group in [(s, g) for s, own in groups.items() for g in own if len(g) > 1][:1]:
        _log.info(
            f"No class tells {' from '.join(group[:2])}, so {symbol} may become any of "
            f"{', '.join(group)}. To prevent that, add a class, or write pairs such as "
            f'"{symbol}>{group[0]}".'
        )
    return partners
