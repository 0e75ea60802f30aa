import pytest


@pytest.fixture
def theory(tmp_path):
    def written(text):
        (path := tmp_path / "theory.toml").write_text(text, encoding="utf-8")
        return path

    return written
