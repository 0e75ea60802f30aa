"""Time serial typologies against the times recorded for OT-Help 2 and Lamont's scripts.

    python benchmarks/serial.py peers FOLDER
    python benchmarks/serial.py weights [--seconds 60]

FOLDER has the theories that `RECORDED` names. Times are CPU seconds, from reading the theory to
having every language's forms. The peers' times include their start-up, and otk's first runs
include the import of the libraries that they need.
"""

import tempfile
import time
from pathlib import Path
from statistics import median

import typer

import otk

app = typer.Typer(add_completion=False)
RECORDED = [  # theory, framework, languages, the peers' seconds, the target
    ("footing-counting", "ot", 263, {"OT-Help": 4.8, "Lamont": 3.7}, 0.3),
    ("footing-directional", "ot", 179, {"Lamont": 5.2}, 0.4),
    ("weight", "ot", 118, {"OT-Help": 4.1}, 0.2),
    ("weight-small", "hg", 98, {"OT-Help": 1.7}, 0.5),
]
FOOTING = """\
symbols = "L H"
inputs = [{{ of = "{symbols}", length = [2, {length}] }}]
library = ["Parse", "FootBin", "AFL", "AFR", "FtNonfinal", "Iambic", "WSP"]
gen = {{ serial = true, stress = "feet", main = false }}
"""


def listing(path: Path, framework: str, seconds: float = 60) -> tuple[otk.Typology, float]:
    start = time.process_time()
    found = otk.typology(path, framework=framework, seconds=seconds)
    _ = [language.outputs for language in found.languages]
    return found, time.process_time() - start


@app.command()
def peers(folder: Path, runs: int = 5) -> None:
    """List the typologies for which another program's time is known."""
    print("| Theory | Languages | First run | Median | R-volumes | Target | Times as fast as |")
    print("|---|--:|--:|--:|--:|--:|---|")
    for name, framework, count, theirs, target in RECORDED:
        found, first = listing(path := folder / f"{name}.toml", framework)
        if len(found.languages) != count:
            raise SystemExit(f"{name} has {len(found.languages)} languages, and not {count}.")
        start = time.process_time()
        _ = found.volumes
        counting = time.process_time() - start
        usual = median(listing(path, framework)[1] for _ in range(runs))
        ratios = ", ".join(f"{peer} {seconds / usual:.1f}" for peer, seconds in theirs.items())
        times = " | ".join(f"{each:.2f}" for each in (first, usual, counting, target))
        print(f"| {name}, {framework.upper()} | {count} | {times} | {ratios} |", flush=True)


@app.command()
def weights(seconds: float = 60) -> None:
    """Lengthen the words of a footing theory until its HG typology is out of reach."""
    print("| Syllables | Longest | Inputs | Languages | Seconds |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "footing.toml")
        for symbols in ("L", "L H"):
            for length in range(3, 13):
                path.write_text(FOOTING.format(symbols=symbols, length=length))
                try:
                    found, took = listing(path, "hg", seconds)
                except otk.OtkError as error:
                    print(f"| {symbols} | {length} | | | {error} |")
                    break
                sizes = f"{len(found.inputs)} | {len(found.languages):,}"
                print(f"| {symbols} | {length} | {sizes} | {took:.2f} |", flush=True)


if __name__ == "__main__":
    app()
