"""The wheel is whole, the folders keep to their layers, and light commands stay light."""

import ast
import importlib.util
import re
import shutil
import subprocess
import sys
import zipfile
from collections import defaultdict
from pathlib import Path

import numpy
import pytest
from scipy.sparse.csgraph import connected_components

import otk

ROOT = Path(__file__).resolve().parents[1]
FOLDERS = {"toolkit": "otk"} | {
    name: f"otk/{name}" for name in ("formats", "grammars", "distributions", "scripts")
}


def files(folder):
    return [p for p in (ROOT / folder).rglob("*") if p.is_file() and "__pycache__" not in p.parts]


def sources():
    """Return the text of each module by its name, with that of its stub."""
    found = defaultdict(str)
    for folder, place in FOLDERS.items():
        for path in (path for path in files(folder) if path.suffix in (".py", ".pyi")):
            name = path.with_suffix("").relative_to(ROOT / folder)
            found[".".join([*place.split("/"), *name.parts])] += path.read_text("utf-8")
    return found


@pytest.mark.slow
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


# From the bottom up. Those in one layer stay apart, but built-in grammars are read from files.
LAYERS = [
    {"base"},
    {"model"},
    {"kernel", "analysis", "theory"},
    {"prediction"},
    {"statistics"},
    {"learning"},
    {"serial"},
    {"experiments", "crosscheck"},
    {"formats"},
    {"grammars", "distributions"},
    {"api"},
    {"otk"},  # its lazy attributes lead anywhere
    {"scripts"},
]


def part_of(module):
    """Return the part of the package that a dotted name lies in."""
    name = [*module.split("."), ""][1]
    if any(name in layer for layer in LAYERS):
        return name
    return "base" if name != "__init__" and (ROOT / "toolkit" / f"{name}.py").exists() else "otk"


def imports(source, package):
    """Yield all that a module imports from otk: at its top, in a function, or for typing alone."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            for alias in node.names:  # without "as", even `import otk.model` binds otk itself
                yield alias.name if alias.asname else alias.name.partition(".")[0]
        elif isinstance(node, ast.ImportFrom):
            module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Constant) and re.fullmatch(r"otk(\.\w+)+", str(node.value)):
            yield node.value  # as for importlib


def trespasses(source, module):
    heights = {part: height for height, layer in enumerate(LAYERS) for part in layer}
    own = part_of(module)
    found = imports(source, module.rpartition(".")[0])
    parts = {part_of(name) for name in found if name.partition(".")[0] == "otk"}
    return {part for part in parts - {own} if heights[part] >= heights[own]}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("from otk.model.data import Data; from otk import errors; from . import run", set()),
        ("def f():\n    from otk.analysis.solve.search import g", {"analysis"}),
        ("from ..experiments import rows", {"experiments"}),
        ("import otk", {"otk"}),
        ("from otk import read", {"otk"}),
        ("import_module('otk.formats')", {"formats"}),
    ],
)
def test_the_layer_check_sees_every_route(source, expected):
    assert trespasses(source, "otk.kernel.x") == expected


@pytest.mark.slow
def test_each_layer_imports_only_those_below_it():
    found = {module: trespasses(source, module) for module, source in sources().items()}
    assert not {module: parts for module, parts in found.items() if parts}


def test_every_public_name_loads_and_is_documented():
    public = {name: getattr(otk, name) for name in otk.__all__}
    assert not [name for name, thing in public.items() if not thing.__doc__]
    manual = "".join(page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md"))
    assert set(re.findall(r"\botk\.([A-Za-z]\w*)\b(?!\.\w)", manual)) <= {*public, *FOLDERS}


@pytest.mark.parametrize(
    ("arguments", "heavy"),
    [
        (["--help"], "numpy"),
        (["info", "nocoda.grammar.txt"], "numba"),
        (["convert", "nocoda.grammar.txt", "copy.csv"], "numba"),
        (["tableau", "nocoda.grammar.txt"], "numba"),
        (["solve", "nocoda.grammar.txt", "nocoda.data.txt"], "numba"),
    ],
)
@pytest.mark.slow
def test_light_commands_load_no_heavy_library(cli, tmp_path, arguments, heavy):
    cli("examples", "nocoda", "--write", tmp_path)
    program = "from otk.scripts.main import main; main()"
    command = [sys.executable, "-X", "importtime", "-c", program, *arguments]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded and heavy not in loaded


def circles(modules):
    """Return each set of modules that lead to one another, given the source of each by name."""
    names = {module.removesuffix(".__init__"): module for module in modules}
    graph = numpy.zeros((len(names), len(names)), bool)
    places = {name: place for place, name in enumerate(names)}
    for name, module in names.items():
        for imported in imports(modules[module], module.rpartition(".")[0]):
            while imported and imported not in names:
                imported = imported.rpartition(".")[0]
            if imported:
                graph[places[name], places[imported]] = True
    count, labels = connected_components(graph, connection="strong")
    groups = [{name for name in names if labels[places[name]] == n} for n in range(count)]
    return [sorted(group) for group in groups if len(group) > 1]


@pytest.mark.parametrize(
    "back",
    [
        "from otk.p.a import x",
        "from . import a",
        "from otk.p import x",
        "def f():\n    import otk.p.a as a",
        "if TYPE_CHECKING:\n    from .a import X",
    ],
)
def test_the_circle_check_sees_every_route(back):
    modules = {"otk.p.__init__": "from .a import x", "otk.p.a": "from otk.p.b import y"}
    assert not circles(modules | {"otk.p.b": "import math"})
    (found,) = circles(modules | {"otk.p.b": back})
    assert {"otk.p.a", "otk.p.b"} <= {*found}


@pytest.mark.slow
def test_no_modules_import_each_other_in_a_circle():
    assert not circles(sources())


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for module, source in sources().items():
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(module)
    assert not {name: modules for name, modules in homes.items() if len(modules) > 1}
