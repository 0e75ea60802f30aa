"""Tables with a row for each response, and the long table for R."""

import csv
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import otk
from otk.model.language import match

ITEMS = "Input,Candidate,Max,*Complex|pat,pa,1,|,pat,,|pant,pan,1,|,pant,,1"
COUNTS = {
    ("ann", "pat", "pa"): 1,
    ("ann", "pat", "pat"): 3,
    ("ann", "pant", "pan"): 2,
    ("bo", "pat", "pat"): 2,
    ("bo", "pant", "pan"): 2,
    ("bo", "pant", "pant"): 1,
}
TRIALS = list(Counter(COUNTS).elements())
# Deletion has the odds 1:5 in pat, and 4:1 in pant.
WEIGHTS = {"Max": np.log(5), "*Complex": np.log(20)}


def table(text, name="data.csv"):
    Path(name).write_text(text.replace("|", "\n"), "utf-8")
    return name


def trials(titles="subject,item,response,rt,Age"):
    return table("|".join([titles, *(f"{','.join(t)},{400 + n},20" for n, t in enumerate(TRIALS))]))


@pytest.fixture(autouse=True)
def items(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table(ITEMS, "items.csv")


def tally(data, **options):
    otk.convert("items.csv", "both.json", data=data, **options)
    found = Counter()
    for row in otk.read("both.json").data:
        found[row.speaker, row.input, row.output] += row.weight
    return +found


def test_titles_or_columns_name_the_roles():
    assert tally(trials()) == COUNTS
    roles = "speaker=who,input=verb,output=said"
    assert tally(trials("who,verb,said,rt,Max RT"), columns=roles) == COUNTS
    assert tally(pd.read_csv(trials())) == COUNTS


@pytest.mark.parametrize(
    "text",
    [
        "speaker,input,output,n,age|" + "|".join(f"{','.join(k)},{n},9" for k, n in COUNTS.items()),
        "speaker,item,pa,pat,pan,pant|ann,pat,1,3,,|ann,pant,,,2,0|bo,pat,0,2,,|bo,pant,,,2,1",
        "speaker,pat,pant|ann,pa,pan|ann,pat,pan|ann,pat,|ann,pat,NA|bo,pat,pan|bo,pat,pan|bo,,pant",
        "Input,Output,Frequency,Speaker,Max,*Complex|pat,pa,1,ann,1,|,pat,3,,,|pant,pan,2,,1,|"
        ",pant,,,,1|pat,pa,,bo,1,|,pat,2,,,|pant,pan,2,,1,|,pant,1,,,1",
    ],
)
def test_other_layouts_hold_the_same_responses(text):
    assert tally(table(text)) == COUNTS


@pytest.mark.parametrize("titles", ["subject,item,response,rt,Age", "list,input,output,rt,load"])
def test_trials_give_the_weights_of_their_counts(titles):
    counts = table("Input,Output,Count|pat,pa,1|pat,pat,5|pant,pan,4|pant,pant,1", "counts.csv")
    fitted = otk.fit("items.csv", trials(titles)).values
    assert fitted == pytest.approx(otk.fit("items.csv", counts).values)
    assert fitted == pytest.approx(WEIGHTS, abs=1e-3)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("speaker,input,output|ann,pat,pa|,pat,pat", "names no speaker"),
        ("speaker,group,input,output|ann,old,pat,pa|bo,NA,pat,pat", "names no group"),
        ("speaker,group,input,output|1,old,pat,pa|1,new,pat,pat", 'in the groups "old" and "new"'),
        ("speaker,input,output,rating|ann,pat,pa,2|ann,pat,pat,6", "these rows are ratings"),
        ("speaker,input,output|ann,pat,pa|bo,,pat", "names no input"),
        ("speaker,input,output|ann,pat,pa|bo,pat,pat,x", "more cells"),
        ("speaker,verb,said|ann,pat,pa|bo,pat,pat", "--columns"),
        ("speaker,input,output,rating|ann,pat,pa,good", '"good" under the ratings'),
        ("speaker,input,output,times|ann,pat,pa,3|ann,pat,pat,4", '--frequency "times"'),
        ("speaker,input,output,freq|a,pat,pa,90|b,pat,pat,90|a,pant,pan,4", '--ignore "freq"'),
    ],
)
def test_what_could_change_a_number_is_asked_about(text, said):
    with pytest.raises(otk.OtkError, match=said):
        otk.fit("items.csv", table(text))


@pytest.mark.parametrize(
    ("second", "said"), [("2,NA", "names no group"), ("1,new", 'in the groups "old" and "new"')]
)
def test_speakers_are_checked_in_tableaux_and_frames_too(second, said):
    rows = [f"{who},pat,{c}" for who in ("1,old", second) for c in ("pa,3,1,0", "pat,5,0,1")]
    with pytest.raises(otk.OtkError, match=said):
        otk.read(table("|".join(["Speaker,Group,Input,Output,Frequency,Max,NoCoda", *rows])))
    rows = [[*who.split(","), "pa"] for who in ("1,old", second)]
    frame = pytest.importorskip("pandas").DataFrame(rows, columns=["speaker", "group", "output"])
    with pytest.raises(otk.OtkError, match=said.replace("names", "name")):
        otk.Data(frame)


def test_a_constraint_may_be_called_subject():
    text = "Input,Output,Frequency,Subject,Stay|x,a,1,0,1|,b,0,1,0"
    assert otk.read(table(text), keep="Subject").names == ("Subject", "Stay")
    with pytest.raises(otk.OtkError, match='--keep "Subject"'):
        otk.read(table(text))


RATED = "speaker,group,input,output,rating|1,old,pat,pa,2|2,new,pat,pa,5|2,new,pat,pat,NA"


def test_speakers_groups_and_ratings_are_kept_or_reported_lost(cli):
    data = otk.read(table(RATED))
    assert otk.Data(pd.read_csv("data.csv")) == data
    language = match(otk.read("items.csv"), data, rated=True)
    assert (language.speakers, language.groups) == (("1", "2", "2"), ("old", "new", "new"))
    assert language.ratings == pytest.approx((3.5, np.nan), nan_ok=True)
    assert "2 speakers, 2 groups, 2 ratings" in cli("info", "data.csv").out
    assert not cli("convert", "data.csv", "kept.json").err
    assert otk.read("kept.json") == data
    for more in (["data.csv", "lost.txt"], ["items.csv", "lost.csv", "--data", "data.csv"]):
        assert "the speakers, or the groups, or the ratings" in cli("convert", *more).err


def test_tableaux_may_have_ratings():
    grammar = otk.read(table("Word,Rating,*Coda|pa,6.5,0|pat,2,1|patt,,2"))
    assert (grammar.names, match(grammar, rated=True).ratings) == (("*Coda",), (6.5, 2))


def test_a_rated_form_is_no_production():
    found = otk.evaluate("items.csv", table(RATED), framework="maxent")
    assert found.accuracy is None and found.scores[0].rating == 3.5


def test_the_only_column_beside_ratings_holds_the_forms():
    assert otk.read(table("Onset,Rating|pl,6.5|tl,2")) == otk.read(table("Word,Rating|pl,6.5|tl,2"))


def test_the_long_table_gives_the_weights_in_a_logistic_regression():
    otk.convert("items.csv", "long.csv", data=trials(), to="long")
    rows = list(csv.DictReader(Path("long.csv").read_text("utf-8").splitlines()))
    chosen = [(r["speaker"], r["input"], r["candidate"]) for r in rows if r["chosen"] == "1"]
    assert chosen == TRIALS
    marks = np.array([[float(row[name]) for name in WEIGHTS] for row in rows])
    x, y = marks[1::2] - marks[::2], np.array([int(row["chosen"]) for row in rows[::2]])
    weights = np.zeros(2)
    for _ in range(20):  # Newton's method
        p = 1 / (1 + np.exp(-x @ weights))
        weights += np.linalg.solve(x.T * p * (1 - p) @ x, x.T @ (y - p))
    fitted = otk.fit("items.csv", "data.csv").values
    assert weights == pytest.approx([fitted[name] for name in WEIGHTS], abs=1e-3)


@pytest.mark.parametrize(("count", "said"), [(0.5, "must be counts"), (10**7, "limit")])
def test_the_long_table_refuses_what_it_cannot_hold(count, said):
    with pytest.raises(otk.OtkError, match=said):
        otk.convert("items.csv", "long.csv", data=otk.Data([("pat", "pa", count)]), to="long")
