"""Praat, kept in a child process because it can hang or crash."""

import json
import subprocess
import sys
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Self

import numpy as np

from otk.errors import OtkError
from otk.files import AnyPath
from otk.model.grammar import Floats

CLASSES = ("OTGrammar", "PairDistribution", "Distributions", "Strings")

# Reseeding leaves a cached Gaussian behind in Praat before 6.4.33, so use it up first.
_SEED = """
random_initializeWithSeedUnsafelyButPredictably (1)
first = randomUniform (0, 1)
random_initializeWithSeedUnsafelyButPredictably (1)
x = randomGauss (0, 1)
if randomUniform (0, 1) <> first
    x = randomGauss (0, 1)
endif
random_initializeWithSeedUnsafelyButPredictably ({})
"""
_VALUES = """
n = Get number of constraints
for k to n
    ranking = Get ranking value: k
    disharmony = Get disharmony: k
    appendInfoLine: ranking, " ", disharmony
endfor
"""


class PraatRefused(Exception):
    """Praat answered with an error, and is still running."""


class PraatStopped(Exception):
    """Praat crashed, or was stopped at the time-out."""


class Praat:
    """Objects are known by name, and `names` lists those to select, with spaces between.

    Scripts hold only numbers. Users' text goes as an argument of `call`, so it stays text.
    """

    def __init__(self, timeout: float = 60) -> None:
        self.timeout = timeout
        self._reader = ThreadPoolExecutor(1)
        self._child = subprocess.Popen(
            [sys.executable, "-P", str(Path(__file__).with_name("child.py"))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._child.kill()
        self._reader.shutdown()
        with suppress(OSError), self._child:  # closes the pipes, one of which may be broken
            pass

    def version(self) -> str:
        """Return Praat's version. Asked first, it refuses if there is no Praat to run."""
        if not (find_spec("parselmouth") and (version := self._ask("version"))):
            raise OtkError(
                "otk validate runs the Praat inside Parselmouth, which cannot be imported here; "
                "install it with: pip install praat-parselmouth. Nothing else in otk needs it."
            )
        return str(version)

    def load(self, name: str, path: AnyPath, classes: Iterable[str] = CLASSES) -> str:
        """Read the file's first object of one of these classes, and return its class."""
        found = self._ask("load", name, str(Path(path).absolute()), list(classes))
        if found is None:
            raise PraatRefused("the file holds no such object")
        return str(found)

    def call(self, names: str, command: str, *arguments: object) -> Any:
        return self._ask("call", names.split(), command, *arguments)

    def run(self, names: str, script: str) -> Floats:
        """Run a script, and return the numbers that it prints."""
        printed = self._ask("run", names.split(), script)
        return np.array(printed.replace("--undefined--", "nan").split(), dtype=float)

    def seed(self, seed: int) -> None:
        self.run("", _SEED.format(seed))

    def set_values(self, values: Iterable[float]) -> None:
        """Set the rankings and the disharmonies of the object "grammar"."""
        lines = (f"Set ranking: {k}, {v!r}, {v!r}" for k, v in enumerate(map(float, values), 1))
        self.run("grammar", "\n".join(lines))

    def get_values(self) -> tuple[Floats, Floats]:
        """Return the rankings and the disharmonies of the object "grammar"."""
        numbers = self.run("grammar", _VALUES)
        return numbers[::2], numbers[1::2]

    def _ask(self, *request: object) -> Any:
        assert self._child.stdin and self._child.stdout
        try:
            print(json.dumps(request), file=self._child.stdin, flush=True)
            answer = self._reader.submit(self._child.stdout.readline).result(self.timeout)
        except TimeoutError:
            self._child.kill()
            self._child.wait()
            raise PraatStopped(f"Praat gave no answer in {self.timeout:g} s") from None
        except OSError:
            answer = ""
        if not answer:
            raise PraatStopped("Praat is no longer running")
        value, error = json.loads(answer)
        if error:
            raise PraatRefused(" ".join(error.split())[:200])
        return value
