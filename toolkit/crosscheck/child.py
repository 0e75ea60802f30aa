"""The process that runs Praat: one JSON request a line, one answer a line.

This is the only module that imports parselmouth, which is under the GPL.
"""

import json
import os
import sys
import tempfile
import warnings
from typing import Any


def serve() -> None:
    try:
        import parselmouth
        from parselmouth import praat
    except ImportError:
        input()
        print(json.dumps([None, ""]), flush=True)  # in place of a version
        return

    objects: dict[str, Any] = {}

    def load(name: str, path: str, classes: list[str]) -> str | None:
        for item in praat.call("Read from file", path) or ():
            if item.class_name in classes:
                objects[name] = item
                return str(item.class_name)
        return None

    def call(names: list[str], command: str, *arguments: Any) -> Any:
        return praat.call([objects[name] for name in names], command, *arguments)

    def run(names: list[str], script: str) -> Any:
        return praat.run([objects[name] for name in names], script, capture_output=True)[1]

    actions: dict[str, Any] = {
        "load": load,
        "call": call,
        "run": run,
        "version": lambda: parselmouth.PRAAT_VERSION,
    }
    warnings.simplefilter("ignore", parselmouth.PraatWarning)
    with os.fdopen(os.dup(1), "w") as answers, tempfile.TemporaryFile(buffering=0) as printed:
        # Some of Praat's learners print an error, stop and return as if all were well.
        os.dup2(printed.fileno(), 1)
        os.dup2(printed.fileno(), 2)
        for line in sys.stdin:
            action, *arguments = json.loads(line)
            try:
                value, error = actions[action](*arguments), ""
            except parselmouth.PraatError as failure:
                value, error = None, str(failure)
            printed.seek(0)
            error = error or printed.read().decode(errors="replace").strip()
            printed.seek(0)
            printed.truncate()
            print(json.dumps([value, error]), file=answers, flush=True)


if __name__ == "__main__":
    serve()
