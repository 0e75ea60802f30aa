import otk
from otk.results import Column, Presentable, Table
from otk.scripts.presenting import present


class Long(Presentable):
    def parts(self):
        yield "The answer."
        yield Table("main", "", [Column("N", "d")], [(n,) for n in range(15)])
        yield Table("long", "", ["Word"], [(f"word{n}",) for n in range(1000)])
        yield Table("wide", "", [f"column{n}" for n in range(60)], [range(60)])
        yield Table("extra", "", ["Detail"], [("hidden",)], detail=True)


def test_the_answer_comes_first_and_the_rest_fits_a_screen(capsys):
    present(Long(), False, None, None)
    out, err = capsys.readouterr()
    lines = out.splitlines()
    assert lines[0] == "The answer."
    assert len(lines) <= 46
    assert max(map(len, lines)) <= 120
    assert "14" in lines
    assert f"{1000 - out.count('word')} more rows; to see all, add --show long" in out
    assert "more columns; to see all, add --show wide" in out
    assert "hidden" not in out
    assert not err


def test_a_table_that_is_asked_for_comes_whole(capsys):
    present(Long(), False, None, ["long,extra"])
    out = capsys.readouterr().out
    assert (out.count("word"), out.count("hidden"), out.count("column")) == (1000, 1, 0)


def test_minor_rows_are_off_the_screen_but_saved(capsys, tmp_path):
    class Rare(Presentable):
        def parts(self):
            rows = [("rare", 1), ("usual", 99)]
            yield Table("forms", "", ["Form", Column("N", "d")], rows, minor=lambda r: r[1] < 5)

    present(Rare(), False, tmp_path / "t.csv", None)
    screen = capsys.readouterr().out
    assert "usual" in screen and "rare" not in screen and "1 more row" in screen
    present(Rare(), False, None, ["forms"])
    assert "rare" in capsys.readouterr().out
    otk.write_table(Rare(), tmp_path / "t.html")
    assert all("rare" in (tmp_path / name).read_text("utf-8") for name in ("t.csv", "t.html"))
    assert len(Rare().to_frame()) == 2
