from pathlib import Path
from typing import Annotated

import pytest
import typer

from otk.scripts.arguments import saves
from otk.scripts.commands import COMMANDS
from otk.scripts.main import build
from otk.scripts.signatures import command, command_line

OPTIONS = {"initial": "100; Pars*=0", "fixed": ["A >> B"], "noise": 2.0, "leak": None, "x": False}


@pytest.mark.parametrize("windows", [False, True])
def test_a_command_is_quoted_for_every_shell(windows):
    line = command_line("learn", "my file.txt", "a&b.txt", None, options=OPTIONS, windows=windows)
    expected = "otk learn 'my file.txt' 'a&b.txt' --initial '100; Pars*=0' --fixed 'A >> B' "
    assert line == (expected + "--noise 2 --no-x").replace("'", '"')


def test_what_bash_expands_in_double_quotes_gets_single_ones():
    line = command_line("learn", "$a b", "\\sw", options={}, windows=False)
    assert line == "otk learn '$a b' '\\sw'"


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
        command(job)(files=[Path("*.csv")], initial=[], output=[Path("a.csv")])


@pytest.mark.parametrize("name", COMMANDS)
def test_no_option_of_any_command_keeps_only_its_last_value(name):
    parameters = typer.main.get_command(build(name)).commands[name].params
    options = [each for each in parameters if each.param_type_name == "option"]
    assert options
    assert not [o.name for o in options if not (o.multiple or o.is_flag)]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("fit g --priors a.csv --priors b.csv", '--priors takes one value, but has "a.csv" and "b'),
        ("solve g --seconds 1 --seconds=2", '--seconds takes one value, but has "1" and "2"'),
        ("info g --table a.csv --table b.csv", "--table takes one value"),
        ("fit g --fixed-rankings --no-fixed-rankings", "and --no-fixed-rankings are both given"),
        ("info g --sheet a --sheet a", "g: cannot be read"),
    ],
)
def test_an_option_with_two_values_is_refused(cli, words, message):
    refused = cli(*words.split())
    assert refused.status == 2 and message in refused.err
