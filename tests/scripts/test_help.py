import re
from pathlib import Path

import pytest

from otk.scripts import manual
from otk.scripts.commands import COMMANDS


@pytest.mark.parametrize("name", COMMANDS)
def test_help_fits_a_screen_and_its_examples_use_real_options(cli, monkeypatch, name):
    monkeypatch.setenv("COLUMNS", "80")
    short, whole = cli(name, "--help").out, cli(name, "--help-all").out
    assert len(short.splitlines()) <= 42 and cli("help", name).out == short
    *_, options, examples = COMMANDS[name]
    for option in options.replace("_", "-").split():
        assert f"--{option} " in short
    listed = whole.partition("Examples:")[0]
    assert all(flag in listed for flag in re.findall(r"--[a-z-]+", " ".join(examples)))


def test_the_page_of_options_is_current():
    written = (Path(__file__).parents[2] / "docs" / "options.md").read_text("utf-8")
    assert written == manual.page(), "run python -m otk.scripts.manual"
