"""Time `otk fit` on a million strings and 30 constraints, and measure its memory.

    python benchmarks/phonotactics.py [--symbols 10] [--length 6]

The strings are all those of one length. The 5,000 words are invented.
"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from string import ascii_lowercase

import numpy as np
import typer


def main(symbols: int = 10, length: int = 6) -> None:
    rng, letters = np.random.default_rng(1), list(ascii_lowercase[:symbols])

    def some() -> str:
        return "{" + " ".join(rng.choice(letters, max(symbols // 3, 1), replace=False)) + "}"

    shapes = ["{} {}", "{} {}", "{} {} {}", "# {} {}", "{} ... {}", "{} {} #"] * 5
    theory = [
        f'symbols = "{" ".join(letters)}"',
        f'strings = {{ of = "X", length = [{length}, {length}] }}',
        "[constraints]",
        *(f'C{k} = "{shape.format(some(), some(), some())}"' for k, shape in enumerate(shapes)),
    ]
    words = rng.choice(letters, (5_000, length), p=rng.dirichlet([3] * symbols))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "theory.toml").write_text("\n".join(theory))
        Path(folder, "words.txt").write_text("\n".join(map("".join, words)))
        otk, start = Path(sys.executable).with_name("otk"), time.perf_counter()
        command = [str(otk), "fit", "theory.toml", "words.txt", "--output", "fitted.json"]
        printed = subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE).stdout
        seconds, saved = time.perf_counter() - start, Path(folder, "fitted.json").stat().st_size
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    gigabytes = used.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)
    print(
        f"{symbols**length:,} strings: {seconds:.1f} s ({used.ru_utime + used.ru_stime:.1f} s of "
        f"CPU), {gigabytes:.2f} GB; {len(printed):,} bytes printed and {saved:,} saved"
    )


if __name__ == "__main__":
    typer.run(main)
