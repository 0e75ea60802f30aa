"""The pattern notation: from text such as `[obs +voice] #` to a row of items to match."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, NoReturn

from otk.errors import OtkError, nearest
from otk.model.letters import composed, letters
from otk.theory.inventory import MARKS, Inventory
from otk.theory.units import COPY, IN, LABELS, ROLES, WAS, WEIGHTS, Unit, Word

Test = Callable[[Unit, str], bool]  # of a unit, and of the one of its two symbols that is meant

START, END, GAP, BOUNDARY = "start", "#", "...", "-"
_EDGES = ("(", ")", ".", END)
_CLOSERS = {"[": "]", "{": "}"}
_ZEROS = ("0", "∅")
_SIGNS = "+-−–"
_MOST_TOKENS = 200
_SPECIAL = r"][{}()#.>?*,…"
_TOKEN = rf"'[^'\s]+'|\.\.\.|[^{_SPECIAL}\s]+|[^\s,]"
# What is meant by signs from rules and from regular expressions.
_HINTS = {
    "^(heavy|light)$": 'say what makes a syllable heavy, as in heavy = ["coda"]',
    "^[=+]$": 'the edge of a morpheme is "-", and a sign touches its feature, as in +voice',
    "^RED$": 'a segment of the reduplicant is "copy"',
    "→|.-$": 'a change is written with ">" alone, as in d>t',
    "^[-−]$": 'a sign touches its feature, and a change has ">" alone, as in +voice>-voice',
    r".\+$": 'for one or more, write it twice, as in "C C*"',
    r"\|": "alternatives go in braces, as in {p t}",
    r"^[$^]$": 'the edge of the word is "#", and that of a syllable is "."',
    "_": 'write the whole stretch that is banned, as in "V t V"',
    "^Ø$": 'nothing is written "0", as in C>0',
}


class Item(NamedTuple):
    """One unit that passes the `test`, or else an edge."""

    text: str
    test: Test | None = None
    optional: bool = False
    repeated: bool = False


@dataclass(frozen=True)
class Pattern:
    """`names` are the classes, symbols, labels and edges that it mentions, and `>` and `>0`.

    `-` is among them if it looks at morphemes. If it is `whole`, it needs the finished candidate.
    """

    text: str
    items: tuple[Item, ...]
    names: frozenset[str]
    tier: "Pattern | None" = None
    whole: bool = False

    @property
    def sees_deleted(self) -> bool:
        return ">0" in self.names

    @property
    def is_local(self) -> bool:
        """Whether its stretches have a greatest length."""
        return not self.whole and not any(item.repeated for item in self.items)

    def admits(self, unit: Unit) -> bool:
        """Read the items as alternatives. A deleted unit is known by its input."""
        tests = (item.test for item in self.items if item.test)
        return any(test(pair, pair.output or pair.input) for test in tests for pair in unit.pairs)


def parse(text: str, inventory: Inventory, tier: str | None = None) -> Pattern:
    parser = _Parser(text, inventory)
    items = parser.items()
    on = None if tier is None else alternatives(tier, inventory)
    names = frozenset(parser.names) | {item.text for item in items if not item.test}
    whole = Item(BOUNDARY) in items
    return Pattern(text, items, names | (on.names - {">0"} if on else set()), on, whole)


def alternatives(text: str, inventory: Inventory) -> Pattern:
    """Parse a list of symbols or classes."""
    pattern = parse(text, inventory)
    if any(item.optional or not item.test for item in pattern.items):
        raise OtkError(f'"{text}" must list symbols or classes, with no edges, gaps, ? or *.')
    return pattern


def symbols_in(text: str, inventory: Inventory) -> Word:
    """Return the symbols that a list of symbols or classes stands for."""
    pattern = alternatives(text, inventory)
    if pattern.names - {*inventory.classes, *inventory.symbols}:
        raise OtkError(f'"{text}" must list symbols or classes, with no prosody and no ">".')
    if not (found := tuple(s for s in inventory.symbols if pattern.admits(Unit(s, s)))):
        raise OtkError(f'no symbol fits "{text}".')
    return found


def _as_it_was(unit: Unit) -> Unit:
    """Left of `>`, prosody is that of the input, if the input has any."""
    if WAS not in unit.labels:
        return unit
    kept = {label.removeprefix(WAS) for label in unit.labels if label.startswith((IN, WAS))}
    # An input may show stress and no syllables.
    return unit._replace(labels=frozenset(kept if kept & ROLES else kept | unit.labels & ROLES))


class _Parser:
    """item = edge | gap | term [? or *];  term = side [> side];  side = [sign] name or brackets."""

    def __init__(self, text: str, inventory: Inventory) -> None:
        self.text, self.inventory, self.place = composed(text), inventory, 0
        self.names: set[str] = set()
        known = (*inventory.classes, *inventory.symbols)
        odd = [name for name in known if re.search(rf"\w[{_SPECIAL}]", name)]  # such as k*
        expression = "|".join([*map(re.escape, sorted(odd, key=len, reverse=True)), _TOKEN])
        self.tokens = list(re.finditer(expression, self.text))
        if not 0 < len(self.tokens) <= _MOST_TOKENS:
            raise OtkError(f"a pattern must have from 1 to {_MOST_TOKENS} parts.")

    def items(self) -> tuple[Item, ...]:
        items: list[Item] = []
        while token := self._next():
            if token in (GAP, "…"):
                self.place += 1
                items.append(Item(GAP, lambda unit, symbol: True, True, True))
            elif self._at_boundary():
                self.place += 1
                # Of the edges that fall together, it is met first.
                places = (k + 1 for k, item in enumerate(items) if item.test or item.text == START)
                items.insert(max(places, default=0), Item(BOUNDARY))
            elif token in _EDGES:
                self.place += 1
                items.append(Item(START if token == END and not items else token))
                # Edges that fall together are met in the order ) . (
                if [item.text for item in items[-2:]] in (["(", "."], [".", ")"]):
                    items[-2:] = items[-1], items[-2]
            else:
                start, test = self.tokens[self.place].start(), self._term()
                text, times = self.text[start : self.tokens[self.place - 1].end()], self._times()
                items.append(Item(text, test, bool(times), times == "*"))
        return tuple(items)

    def _next(self) -> str:
        return self.tokens[self.place][0] if self.place < len(self.tokens) else ""

    def _at_boundary(self) -> bool:
        """A `-` that touches a bracket is its sign."""
        after = self.text[self.tokens[self.place].end() :][:1]
        return self._next() == BOUNDARY and after not in _CLOSERS

    def _times(self) -> str:
        token = self._next()
        if token not in ("?", "*") or self.text[self.tokens[self.place].start() - 1].isspace():
            return ""
        self.place += 1
        return token

    def _term(self) -> Test:
        first, before = self.place, self._side()
        if self._next() != ">":
            return before or self._fail('"0" stands only beside ">", as in X>0 or 0>X', first)
        left = {token[0].lstrip(_SIGNS) for token in self.tokens[first : self.place]}
        if self.inventory.weighed and left & WEIGHTS:
            self._fail("an input has no weight; put it beside the change: [X>X heavy]", first)
        self.place += 1
        after = self._side()
        if not (before or after):
            self._fail('"0>0" is no unit', first)
        self.names |= {">"} if after else {">", ">0"}

        def holds(test: Test | None, unit: Unit, symbol: str) -> bool:
            return bool(symbol) and test(unit, symbol) if test else not symbol

        return lambda unit, _: (
            COPY not in unit.labels
            and holds(before, _as_it_was(unit), unit.input)
            and holds(after, unit, unit.output)
        )

    def _side(self) -> Test | None:
        token = self._next()
        self.place += 1
        if token in _ZEROS:
            return None
        if token in _CLOSERS:
            return self._brackets(token)
        if self.inventory.members(token) is not None or not token.startswith(tuple(_SIGNS)):
            return self._name(token)
        if len(token) == 1 and self._next() in _CLOSERS:
            self.place += 1
            test = self._brackets(self.tokens[self.place - 1][0])
        else:
            test = self._name(token[1:] or token)
        if token[0] == "+":
            return test
        return lambda unit, symbol: bool(symbol) and not test(unit, symbol)

    def _brackets(self, opener: str) -> Test:
        first, tests = self.place - 1, []
        while self._next() != _CLOSERS[opener]:
            if self._next() in ("", GAP, *_EDGES, *_CLOSERS.values()):
                self._fail(f'this "{opener}" is not closed; add "{_CLOSERS[opener]}"', first)
            tests.append(self._term())
        self.place += 1
        if not tests:
            self._fail("these brackets are empty", first)
        combined = all if opener == "[" else any
        return lambda unit, symbol: combined(test(unit, symbol) for test in tests)

    def _name(self, name: str) -> Test:
        if name == "X":
            return lambda unit, symbol: True
        quoted = len(name) > 2 and name[0] == name[-1] == "'" and name[1:-1]
        if quoted and quoted in self.inventory.symbols:
            self.names.add(quoted)
            return lambda unit, symbol: symbol == quoted
        self.names.add(name)
        if (members := self.inventory.members(name)) is not None:
            return lambda unit, symbol: symbol in members
        if name in self.inventory.morphemes:
            self.names.add(BOUNDARY)
            return lambda unit, symbol: IN + name in unit.labels
        if name in LABELS or (name in WEIGHTS and self.inventory.weighed):
            return lambda unit, symbol: name in unit.labels
        if name == "copy":
            self.names.add(BOUNDARY)
            return lambda unit, symbol: COPY in unit.labels
        if name == "changed":
            self.names.add(">")
            return lambda unit, symbol: "" != unit.input != unit.output != ""
        return self._fail(self._unknown(name), self.place - 1)

    def _unknown(self, name: str) -> str:
        if name in _CLOSERS.values():
            return f'this "{name}" closes nothing; remove it, or add the bracket that it closes'
        if name == "*" and self.place == 1:
            return 'a pattern is what the constraint bans, so it needs no "*" before it'
        if name in ("?", "*"):
            return f'"{name}" must directly follow a symbol, a class or a bracket'
        if name in ("", ">", GAP, *_EDGES):
            return "a symbol or a class is missing"
        known = [*self.inventory.classes, *self.inventory.symbols, *sorted(LABELS), "changed"]
        known += self.inventory.morphemes
        if len(name) > 1 and all(c in known or c == "X" for c in name):
            return f'"{name}" is no symbol or class; for a sequence, write "{" ".join(name)}"'
        hints = (hint for signs, hint in _HINTS.items() if re.search(signs, name))
        new = " (or add it to a class or to symbols)" * (len(letters(name, MARKS)) == 1)
        similar = f"the nearest are {nearest(name, known)}{new}"
        return f'"{name}" is no symbol or class; {next(hints, similar)}'

    def _fail(self, cause: str, token: int) -> NoReturn:
        ended = token >= len(self.tokens)
        where = "the end" if ended else f"character {self.tokens[token].start() + 1}"
        raise OtkError(f'at {where} of "{self.text}", {cause}.')
