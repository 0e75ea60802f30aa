"""The metrical stress system of Tesar & Smolensky (2000), in the order in which Praat lists it."""

from collections.abc import Iterator
from functools import cache
from itertools import product

from otk.model.grammar import ARROW, Grammar, Tableau

Foot = tuple[int, int, int]  # its first syllable, its stressed one, and its last

_SHARED = ("Iambic", "Parse", "FootBin", "WFL", "WFR", "Main-L", "Main-R", "AFL", "AFR", "Nonfinal")


@cache
def metrical(trochaic: bool = False) -> Grammar:
    """Return the 62 tableaux of light (L) and heavy (H) syllables, all constraints at 100.

    Trochees are favoured by FtNonfinal, as in Tesar & Smolensky (2000) and Jarosz (2013), or by
    Trochaic, as in Jou (2023). A candidate is an overt form and a footing, as in
    `[L1 L] \\-> /(L1 L)/`, where 1 is primary stress and 2 secondary.
    """
    names = ("WSP", *_SHARED, "Trochaic") if trochaic else ("WSP", "FtNonfinal", *_SHARED)
    words = ["".join(word) for size in range(2, 6) for word in product("LH", repeat=size)]
    return Grammar(names, [_tableau(word, names) for word in (*words, "L" * 6, "L" * 7)])


def _tableau(word: str, names: tuple[str, ...]) -> Tableau:
    candidates, marks = [], []
    for stress in _stress_patterns(len(word)):
        syllables = [f"{weight}{level or ''}" for weight, level in zip(word, stress, strict=True)]
        for feet in _footings(stress):
            candidates.append(f"[{' '.join(syllables)}]{ARROW}/{_bracket(syllables, feet)}/")
            violations = _violations(word, stress, feet)
            marks.append([violations[name] for name in names])
    return Tableau(f"|{' '.join(word)}|", candidates, marks)


def _stress_patterns(size: int) -> Iterator[tuple[int, ...]]:
    for main in range(size):
        for rest in product((0, 2), repeat=size - 1):
            yield (*rest[:main], 1, *rest[main:])


@cache
def _footings(stress: tuple[int, ...], start: int = 0) -> list[tuple[Foot, ...]]:
    """Return every way to give each stress from `start` on a foot of one or two syllables."""
    head = next((i for i in range(start, len(stress)) if stress[i]), None)
    if head is None:
        return [()]
    feet = [(head, head, head)]
    if head + 1 < len(stress) and not stress[head + 1]:
        feet.append((head, head, head + 1))
    if head > start:
        feet.append((head - 1, head, head))
    return [(foot, *rest) for foot in feet for rest in _footings(stress, foot[2] + 1)]


def _bracket(syllables: list[str], feet: tuple[Foot, ...]) -> str:
    marked = list(syllables)
    for first, _, last in feet:
        marked[first] = f"({marked[first]}"
        marked[last] = f"{marked[last]})"
    return " ".join(marked)


def _violations(word: str, stress: tuple[int, ...], feet: tuple[Foot, ...]) -> dict[str, int]:
    end = len(word) - 1
    main = next(foot for foot in feet if stress[foot[1]] == 1)
    return {
        "WSP": sum(weight == "H" and not level for weight, level in zip(word, stress, strict=True)),
        "FtNonfinal": sum(head == last for _, head, last in feet),
        "Trochaic": sum(head != first for first, head, _ in feet),
        "Iambic": sum(head != last for _, head, last in feet),
        "Parse": len(word) - sum(last - first + 1 for first, _, last in feet),
        "FootBin": sum(first == last and word[head] == "L" for first, head, last in feet),
        "WFL": feet[0][0] != 0,
        "WFR": feet[-1][2] != end,
        "Main-L": main[0],
        "Main-R": end - main[2],
        "AFL": sum(first for first, _, _ in feet),
        "AFR": sum(end - last for _, _, last in feet),
        "Nonfinal": feet[-1][2] == end,
    }
