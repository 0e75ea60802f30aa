import re
import statistics

import pandas
import pytest

import otk
from otk import distributions, grammars
from otk.experiments.papers import STUDIES


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine").mkdir()


def test_published_figures_are_the_papers(shared):
    text = (shared.parent / "papers/jarosz-2013.txt").read_text(encoding="utf-8")
    printed = re.findall(r"^(\w+)/(OT|HG)-GLA\t(.*)", text, re.MULTILINE)
    rows = {(p.lower(), f.lower(), len(row.split("\t"))): row.split("\t") for p, f, row in printed}
    published = STUDIES["jarosz-2013"].cells
    assert len(published) == 30
    for _, settings, mean, sd in published:
        s = otk.Settings(**settings)
        by_noise = s.noise != 2
        row = rows[s.parser, s.framework, 3 if by_noise else 4]
        place = [2, 4, 8].index(s.noise) if by_noise else [0.05, 0.1, 0.25, 0.5].index(s.plasticity)
        assert row[place].strip() == f"{mean:.2f} ({sd:.2f})"


@pytest.mark.slow
def test_jarosz_cells_are_those_of_the_rows(cli):
    for name, data in distributions.generate(grammars.metrical(), 3, seed=1).items():
        otk.write(data, f"mine/{name}.txt")
    command = ("replicate", "jarosz-2013", "--languages", "mine", "--runs", 1, "--iterations", 300)
    cells = cli(*command, "--json").json["cells"]
    rows = pandas.read_csv("jarosz-2013.csv")
    keys = ["framework", "parser", "plasticity", "noise"]
    means = rows.groupby(keys).success.mean() * 100
    assert len(cells) == 30 and means.nunique() > 1 and set(rows.initial) == {10}
    assert [c["mean"] for c in cells] == pytest.approx([means[*map(c.get, keys)] for c in cells])
    again = cli(*command)
    assert "already has 90" in again.err and "3 languages instead of 124" in again.out
    assert re.search(r"RIP/OT .* 56\.13 +1\.62", again.out)


@pytest.mark.slow
def test_says_when_the_languages_are_generated(cli):
    shown = cli("replicate", "jou-2023", "--runs", 1, "--iterations", 62)
    assert "generated from random rankings" in shown.out and "66 languages" in shown.out
    assert "Successes on Lang 55" in shown.out


@pytest.mark.slow
def test_jou_with_word_lists_and_her_successes(cli, tmp_path):
    easy = distributions.generate(grammars.metrical(trochaic=True), 1, seed=1)["random001"]
    for name, data in {"a": distributions.lang55(), "b": distributions.lang3(), "c": easy}.items():
        (tmp_path / f"mine/{name}.txt").write_text("".join(f"{d.output}\t\n" for d in data))
    command = ("replicate", "jou-2023", "--languages", "mine", "--runs", 4, "--seed", 1)
    command += ("--successes", "hers.csv")
    (tmp_path / "hers.csv").write_text("language,rip_of_30,erc_of_30\nb,1,17\na,9,26\n")
    assert 'no row for "c"' in cli(*command).err and not (tmp_path / "jou-2023.csv").exists()
    (tmp_path / "hers.csv").write_text("language,rip_of_30,erc_of_30\nb,1,17\na,9,26\nc,30,29\n")
    document = cli(*command, "--json").json
    rows = pandas.read_csv("jou-2023.csv")
    assert set(zip(rows.order, rows.iterations, rows["update"], strict=True)) == {
        ("shuffled", 62000, "jou")
    }
    won = rows.groupby(["parser", "language"]).success.sum()
    assert [(case["case"], case["successes"]) for case in document["cases"]] == [
        ("Lang 55", [won["rip", "a"], won["erc", "a"]]),
        ("Lang 3", [won["rip", "b"], won["erc", "b"]]),
    ]
    expected = statistics.correlation(won["rip"].tolist(), [9, 1, 30])
    assert document["correlations"][0] == pytest.approx(expected)


@pytest.mark.parametrize(
    "arguments",
    [("prince-1993",), ("jarosz-2013", "--successes", "x"), ("jou-2023", "--languages", "mine")],
)
def test_bad_usage(cli, arguments):
    assert cli("replicate", *arguments).status == 2


@pytest.mark.slow
def test_jarosz_2015_says_that_its_figures_are_second_hand(cli):
    otk.write(distributions.generate(grammars.metrical(), 1, seed=1)["random001"], "mine/a.txt")
    command = ("jarosz-2015", "--languages", "mine", "--runs", 1, "--iterations", 5, "--seed", 1)
    shown = cli("replicate", *command).out
    assert all(text in shown for text in ("95.73", "95.65", "second-hand", "unknown"))
    same = {"runs": 1, "iterations": 5, "seed": 1, "output": "jarosz-2015.csv"}
    document = otk.replicate("jarosz-2015", "mine", **same).to_dict()
    assert "5 iterations instead of otk's default" in document["departures"]
    assert document == cli("replicate", *command, "--json").json
    assert [cell["learner"] for cell in document["cells"]] == ["edl", "edl-online"]
