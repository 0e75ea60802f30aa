"""Time the building of theories, with Praat's making of its own metrical grammars beside it.

    python benchmarks/theories.py [--repeats 3]

Each time is the best of the repeats, from the text of the theory to the grammar.
"""

import random
import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import typer
from parselmouth.praat import call

import otk
from otk.grammars import theory, theory_files

ROOTS = ["pat", "bad", "tap", "dam", "ata", "pani", "tanda", "bit", "mip", "adi"]
COURSE: dict[str, Any] = {
    "symbols": "p t b d m n a i e",
    "features": "ipa",
    "inputs": [f"{root}-{suffix}" for root in ROOTS for suffix in ("ta", "in")],
    "morphemes": {"root": " ".join(ROOTS), "suffix": "ta in"},
    "library": [
        *("Onset", "NoCoda", "*Complex", "Max", "Max(root)", "Dep", "Ident(voice)"),
        *("Agree(voice)", "Linearity", "Uniformity", "Contiguity", "Align-R(suffix)"),
    ],
    "gen": {
        "change": ["voice"],
        "delete": "t n",
        "insert": "i",
        "max_insertions": 1,
        "swap": "t d m n",
        "fuse": ["a i -> e"],
        "syllables": "syllabic",
    },
}


def cases() -> dict[str, Callable[[], otk.Grammar]]:
    def built(name: str, **keys: Any) -> otk.Grammar:
        return theory(name).replacing(**keys).grammar()

    def up_to(longest: int) -> list[dict[str, Any]]:
        return [{"of": "X", "length": [2, longest]}]

    rng = random.Random(1)
    words = ["".join(rng.choices("ptbdae", k=6)) for _ in range(5000)]
    typed = {word: [word, f"{word}e", word[:-1] + "a" * (word[-1] != "a")] for word in words}
    gaps = {"Gaps": "L ... H ... " * 6 + "stressed", "Repeats": "X* " * 18 + "main"}
    return {
        **{name: partial(built, name) for name in sorted(theory_files())},
        **{
            f"metrical, to {n} syllables": partial(built, "metrical", inputs=up_to(n))
            for n in (6, 7)
        },
        "the same, two hard patterns": partial(
            built, "metrical", inputs=up_to(7), constraints=gaps
        ),
        **{f"cv, to {n} segments": partial(built, "cv", inputs=up_to(n)) for n in (5, 8)},
        "a course, with 20 words": lambda: otk.Theory(**COURSE).grammar(),
        "5,000 typed words": partial(built, "devoicing", candidates=typed, attested={}),
        "*Clash added to a table": partial(otk.add_constraints, otk.grammars.metrical(), "*Clash"),
    }


def main(repeats: int = 3) -> None:
    print(f"{'Theory':30} {'Candidates':>10} {'Seconds':>8} {'µs each':>8}")
    for name, build in cases().items():
        size = len(build().candidates)
        seconds = min(timeit.repeat(build, number=1, repeat=repeats))
        print(f"{name:30} {size:10,} {seconds:8.3f} {seconds / size * 1e6:8.1f}", flush=True)
    for codas in False, True:
        options = ("equal", "FtNonfinal", False, False, False, "Nonfinal", True, False, codas)
        praat = partial(call, "Create metrics grammar", *options)
        seconds = min(timeit.repeat(praat, number=1, repeat=repeats))
        print(f"{'Praat: metrical' + '-codas' * codas:41} {seconds:8.3f}")


if __name__ == "__main__":
    typer.run(main)
