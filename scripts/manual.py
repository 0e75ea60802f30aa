"""Rewrite the manual's page of options. Run this from the repository's folder."""

from pathlib import Path

from otk.scripts.helping import HELP, options_page
from otk.scripts.main import loaded


def page() -> str:
    return options_page({name: loaded(name) for name in HELP})


if __name__ == "__main__":
    Path("docs/options.md").write_text(page(), "utf-8")
