from pathlib import Path
from typing import Annotated

import pytest

from otk.scripts.arguments import saves
from otk.scripts.signatures import command, command_line

OPTIONS = {"initial": "100; Pars*=0", "fixed": ["A >> B"], "noise": 2.0, "leak": None, "x": False}


@pytest.mark.parametrize(("windows", "quote"), [(False, "'"), (True, '"')])
def test_a_command_is_quoted_for_its_shell(windows, quote):
    line = command_line("learn", "my file.txt", "a&b.txt", None, options=OPTIONS, windows=windows)
    expected = "otk learn 'my file.txt' 'a&b.txt' --initial '100; Pars*=0' --fixed 'A >> B' "
    assert line == (expected + "--noise 2 --no-x").replace("'", quote)


def test_paths_are_expanded_but_values_are_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "b.csv", "a.csv":
        Path(name).touch()
    seen = []

    def job(files: list[Path], initial: list[str], output: Annotated[Path | None, *saves("")]):
        seen.extend([*map(str, files), *initial])

    command(job)(files=[Path("*.csv"), Path("*.txt")], initial=["*.csv"], output=None)
    assert seen == ["a.csv", "b.csv", "*.txt", "*.csv"]
    with pytest.raises(ValueError, match="is an input"):
        command(job)(files=[Path("*.csv")], initial=[], output=Path("a.csv"))
