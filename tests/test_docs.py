"""Every example in the manual runs, and every link leads somewhere."""

import ast
import os
import re
import subprocess
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    """Return each example's language, its code, and the output shown right after it, if any."""
    pattern = r"^```(sh|python|toml|csv)(?: title=\"(.*?)\")?\n(.*?)^```(?:\n\n```text\n(.*?)^```)?"
    return re.findall(pattern, page.read_text("utf-8"), re.M | re.S)


def is_shown(output, shown):
    """A line of three dots stands for any lines, and three dots within a line for any text."""
    lines = [line.rstrip() for line in shown.strip("\n").split("\n")]
    pattern = "".join(
        r"(?:.*\n)*?" if line == "..." else re.escape(line).replace(r"\.\.\.", ".*") + r"\n"
        for line in lines
    )
    real = "".join(f"{line.rstrip()}\n" for line in output.strip("\n").split("\n"))
    return re.fullmatch(pattern, real) is not None


def test_shown_output_is_compared_line_by_line():
    assert is_shown("a 1\nb\nc\n", "a ...\n...\nc")
    assert not is_shown("a 1\nb\nc\n", "a 2\n...")
    assert not is_shown("a 1\nb\nc\n", "a 1\nb")


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
@pytest.mark.slow
def test_the_examples_give_the_output_shown(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{sysconfig.get_path('scripts')}{os.pathsep}{os.environ['PATH']}")
    namespace = {}
    for language, title, code, shown in examples(page):
        output = ""
        if title:
            Path(title).parent.mkdir(exist_ok=True)
            Path(title).write_text(code, "utf-8")
        elif language == "python":
            capsys.readouterr()
            exec(code, namespace)
            output = capsys.readouterr().out
        elif language == "sh":
            for line in code.splitlines():  # in this system's own shell
                done = subprocess.run(line, shell=True, capture_output=True, encoding="utf-8")
                assert done.returncode == 0, f"{line}\n{done.stderr}"
                output += done.stdout
        assert not shown or is_shown(output, shown), f"{code}\ngives\n{output}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_commands_shown_can_be_pasted_on_windows(page):
    text = page.read_text("utf-8")
    blocks = re.findall(r"^```(?:sh|console)\n(.*?)^```", text, re.M | re.S)
    lines = [line.removeprefix("$ ") for block in blocks for line in block.splitlines()]
    lines += re.findall(r"`((?:otk |--)[^`\n]*)`", text)
    assert not [line for line in lines if re.search(r"[ =]'|\\$|\$\w", line)]


@pytest.mark.slow
def test_hints_and_help_quote_values_as_every_shell_does():
    folders = "toolkit", "formats", "scripts"
    texts = [
        node.value
        for path in (path for folder in folders for path in (ROOT / folder).rglob("*.py"))
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    ]
    quoted = [text for text in texts if re.search(r"(--[a-z-]+|\bas in|\bit as) '", text)]
    assert not [text for text in quoted if "single quotes" not in text]  # that is about TOML


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        text = (page.parent / name if name else page).read_text("utf-8")
        titles = re.findall(r"^#+ (.*)", text, re.M)
        anchors = {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}
        assert not anchor or anchor in anchors, f"{name}#{anchor}"


def test_the_site_lists_every_page_and_ci_runs_the_readmes_test_command():
    readme, site = (path.read_text("utf-8") for path in (PAGES[0], ROOT / "mkdocs.yml"))
    assert all(f"- {page.name}\n" in site for page in PAGES[1:])
    command = next(line for line in readme.splitlines() if "pytest" in line)
    assert command in (ROOT / ".ci" / "run").read_text("utf-8")
