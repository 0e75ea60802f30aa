"""The wheel is whole, the folders keep to their layers, and light commands stay light."""

import ast
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
FOLDERS = {"toolkit": "otk"} | {
    name: f"otk/{name}" for name in ("formats", "grammars", "distributions", "scripts")
}


def files(folder):
    return [p for p in (ROOT / folder).rglob("*") if p.is_file() and "__pycache__" not in p.parts]


def test_the_wheel_holds_every_file_and_only_otk(tmp_path):
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pyc*"))
    for name in "pyproject.toml", "README.md", "LICENSE":
        shutil.copy(ROOT / name, tmp_path)
    command = [sys.executable, "-m", "build", "--wheel", "--no-isolation"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    with zipfile.ZipFile(next((tmp_path / "dist").glob("*.whl"))) as wheel:
        packed = {name for name in wheel.namelist() if ".dist-info/" not in name}
    assert packed == {
        f"{place}/{path.relative_to(ROOT / folder).as_posix()}"
        for folder, place in FOLDERS.items()
        for path in files(folder)
    }


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("toolkit", ("formats", "grammars", "distributions", "scripts")),
        ("formats", ("grammars", "distributions", "scripts")),
        ("grammars", ("distributions", "scripts")),
        ("distributions", ("grammars", "scripts")),
    ],
)
def test_a_folder_imports_only_those_below_it(folder, forbidden):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                for alias in node.names:
                    top, second, *_ = f"{prefix}{alias.name}.".split(".")
                    assert not (top == "otk" and second in forbidden), path


@pytest.mark.parametrize(
    ("arguments", "heavy"),
    [
        (["--help"], "numpy"),
        (["info", "nocoda.grammar.txt"], "numba"),
        (["convert", "nocoda.grammar.txt", "copy.csv"], "numba"),
        (["solve", "nocoda.grammar.txt", "nocoda.data.txt"], "numba"),
    ],
)
def test_light_commands_load_no_heavy_library(cli, tmp_path, arguments, heavy):
    cli("examples", "nocoda", "--write", tmp_path)
    program = "from otk.scripts.main import main; main()"
    command = [sys.executable, "-X", "importtime", "-c", program, *arguments]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded and heavy not in loaded
