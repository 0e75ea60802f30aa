import pytest

import otk
from otk import distributions, grammars


@pytest.fixture
def files(tmp_path):
    """Pater's grammar and a folder of three of its languages."""
    otk.write(grammars.pater2008(), tmp_path / "grammar.txt")
    (tmp_path / "languages").mkdir()
    languages = distributions.generate(grammars.pater2008(), 2, seed=1).values()
    for name, data in zip(
        ["l10", "l2", "l1"], [distributions.pater2008(), *languages], strict=True
    ):
        otk.write(data, tmp_path / "languages" / f"{name}.txt")
    return tmp_path / "grammar.txt", tmp_path / "languages"
