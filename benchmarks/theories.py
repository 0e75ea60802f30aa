"""Time the building of theories, or compare the largest with Praat's, cell for cell.

    python benchmarks/theories.py [--praat] [--repeats 3]

Each time is the best of the repeats, from the text of the theory to the grammar. With --praat,
Praat makes its metrics grammar with codas, and all 335,480 rows are compared.
"""

import random
import re
import tempfile
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import typer

import otk
from otk.grammars import theory, theory_files

# Praat's spellings of a syllable, in the input and in the hidden structure.
LETTERS = {"cv": "L", "cv:": "H", "cvc": "C", "cV": "L", "cVV": "H", "cVc": "K", "cVC": "J"}


def cases() -> dict[str, Callable[[], otk.Grammar]]:
    def built(name: str, **keys: Any) -> otk.Grammar:
        return theory(name).replacing(**keys).grammar()

    def up_to(longest: int) -> list[dict[str, Any]]:
        return [{"of": "X", "length": [2, longest]}]

    rng = random.Random(1)
    words = ["".join(rng.choices("ptbdae", k=6)) for _ in range(5000)]
    typed = {word: [word, f"{word}e", word.replace("b", "p") + "a"] for word in words}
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
        "5,000 typed words": partial(built, "devoicing", candidates=typed, attested={}),
        "*Clash added to a table": partial(otk.add_constraints, otk.grammars.metrical(), "*Clash"),
    }


def as_ours(form: str) -> str:
    """Respell `(cV1C.cV)` as `(J1 L)`."""

    def letter(found: re.Match[str]) -> str:
        return LETTERS[re.sub(r"\d", "", found[0])] + re.sub(r"\D", "", found[0])

    return re.sub(r"c[\w:]+", letter, form).replace(".", " ")


def compare_with_praat() -> None:
    from parselmouth.praat import call

    options = ("equal", "FtNonfinal", True, True, True, "Nonfinal", True, True, True)
    start = time.perf_counter()
    made = call("Create metrics grammar", *options)
    print(f"Praat made its grammar with codas in {time.perf_counter() - start:.1f} s.")
    with tempfile.TemporaryDirectory() as folder:
        call(made, "Save as binary file", str(Path(folder, "codas")))
        theirs = otk.read(Path(folder, "codas"), otk.Grammar)
    more = ["FtBimor(light, heavy)", "FtBisyl", "Peripheral", "*Clash", "*Lapse"]
    ours = (
        theory("metrical-codas").adding({n.split("(")[0]: {"library": n} for n in more}).grammar()
    )
    ours = ours.keeping([ours.positions[name.replace("\\mu", "μ")] for name in theirs.names])
    for mine, praats in zip(ours.tableaux, theirs.tableaux, strict=True):
        rows = dict(zip(mine.candidates, mine.marks.tolist(), strict=True))
        expected = dict(zip(map(as_ours, praats.candidates), praats.marks.tolist(), strict=True))
        if mine.input != as_ours(praats.input) or rows != expected:
            raise SystemExit(f"The tableau of {mine.input} differs.")
    print(f"All {len(ours.candidates):,} rows agree, on {len(ours.names)} constraints.")


def main(praat: bool = False, repeats: int = 3) -> None:
    if praat:
        compare_with_praat()
        return
    print(f"{'Theory':30} {'Candidates':>10} {'Seconds':>8} {'µs each':>8}")
    for name, build in cases().items():
        size = len(build().candidates)
        seconds = min(timeit.repeat(build, number=1, repeat=repeats))
        print(f"{name:30} {size:10,} {seconds:8.3f} {seconds / size * 1e6:8.1f}", flush=True)


if __name__ == "__main__":
    typer.run(main)
