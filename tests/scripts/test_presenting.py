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
    assert "--show extra" in err


def test_a_table_that_is_asked_for_comes_whole(capsys):
    present(Long(), False, None, ["long,extra"])
    out = capsys.readouterr().out
    assert (out.count("word"), out.count("hidden"), out.count("column")) == (1000, 1, 0)
