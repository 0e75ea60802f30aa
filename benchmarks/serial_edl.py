"""Time serial EDL beside the Hidden Structure Suite's, and count the iterations that it needs."""

import resource
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Annotated

import typer
from learning import header, row
from suite_edl import NEVER

import otk

KINDS = "bleeding", "feeding", "counterbleeding", "counterfeeding"
Jar = Annotated[Path, typer.Argument(help="The Suite, compiled.")]
Folder = Annotated[Path, typer.Argument(help="A folder with tia.toml, esi.toml and their data.")]
app = typer.Typer(help=__doc__, add_completion=False)

# tia.toml, in the Suite's terms
GEN = "function:\tpalatalize\nt,d,k,g\tc,j,c,j\nfunction:\tdelete\ni,a\t_,_\n"
CON = (
    "type:\tmarkedness\n*Ti\t[td][iI]\n*VV\t[iIaA][iIaA]\n"
    "type:\tfaithfulness\nMax\ti,a\t_,_\nIdent\tt,d,k,g\tc,j,c,j\n"
    "type:\tserialMarkedness\nPalFirst\t*Ti,*VV\nDelFirst\t*VV,*Ti\n"
)


def suite(jar, data, iterations, **more):
    """Return the Suite's CPU seconds for so many batch iterations, and what it printed."""
    settings = {
        **{"HARMONIC_SERIALISM": "true", "GEN_FILE": "gen", "CON_FILE": "con", "DIST_FILE": "data"},
        **{"LEARNER": "batch", "ITERATIONS": iterations, "SAMPLE_SIZE": 50, "MAXDEPTH": 8},
        **{"INITIAL_BIAS": "false", "PRINT_INPUT": "false", "FINAL_EVAL_SAMPLE": 1},
        **{"MINI_EVAL_FREQ": NEVER, "MINI_EVAL_SAMPLE": 1, "QUIT_EARLY_FREQ": NEVER},
        **more,
    }
    words = [f'"{datum.input}" "{datum.output}" 1 1 {datum.input}' for datum in data]
    files = {
        "gen": GEN,
        "con": CON,
        "data": "\n".join([f"{len(words)} pairs", *words, ""]),
        "settings": "".join(f'"{key}" : {value}\n' for key, value in settings.items()),
    }
    java = ["java", "-XX:+UseSerialGC", "-jar", jar.resolve(), "EDL", "settings"]
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text)
        began = time.perf_counter(), _cpu_of_children()
        said = subprocess.run(java, cwd=folder, capture_output=True, text=True, check=True).stdout
    assert "FINAL" in said, said
    return min(time.perf_counter() - began[0], _cpu_of_children() - began[1]), said


def _cpu_of_children():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def ours(theory, data, iterations, runs=20):
    began = time.thread_time()
    for seed in range(runs):
        otk.learn(theory, data, iterations=iterations, test_every=NEVER, seed=seed)
    return (time.thread_time() - began) / runs


@app.command()
def speed(jar: Jar, folder: Folder, iterations: int = 40):
    """Time a batch iteration with 50 samples, less each program's first."""
    header("Language", "Suite, ms", "otk, ms", "Ratio")
    theory = otk.read(folder / "tia.toml")
    for kind in KINDS:
        data = otk.read(folder / f"tia-{kind}.csv")
        ours(theory, data, 1, 1)  # loads the compiled code
        theirs = (suite(jar, data, iterations + 1)[0] - suite(jar, data, 1)[0]) / iterations
        own = (ours(theory, data, iterations + 1) - ours(theory, data, 1)) / iterations
        row(kind, f"{1000 * theirs:,.0f}", f"{1000 * own:,.3f}", f"{theirs / own:,.0f}×")


@app.command()
def success(folder: Folder, runs: int = 20):
    """Count the batch iterations to success, testing after each."""
    header("Language", "Learned", "Mean iterations")
    for name in ("tia", "esi"):
        theory = otk.read(folder / f"{name}.toml")
        for kind in KINDS:
            data = otk.read(folder / f"{name}-{kind}.csv")
            each = (otk.learn(theory, data, test_every=1, seed=seed) for seed in range(runs))
            needed = [result.learned_after for result in each if result.success]
            mean = f"{statistics.mean(needed):.1f}" if needed else ""
            row(f"{name}, {kind}", f"{len(needed)} of {runs}", mean)


if __name__ == "__main__":
    app()
