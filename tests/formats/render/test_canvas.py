import pytest
from lxml import etree
from matplotlib.figure import Figure

import otk
from otk import OtkError, distributions, grammars, plots


@pytest.fixture(scope="module")
def history():
    return otk.learn(grammars.nocoda(), distributions.nocoda(), history=20, seed=1).history


def words(path):
    return {"".join(text.itertext()) for text in etree.parse(path).iter("{*}text")}


@pytest.mark.parametrize(("suffix", "start"), [("png", b"\x89PNG"), ("PDF", b"%PDF")])
@pytest.mark.slow
def test_the_extension_chooses_the_format(history, suffix, start, tmp_path):
    plots.history(history, tmp_path / f"h.{suffix}")
    assert (tmp_path / f"h.{suffix}").read_bytes().startswith(start)


def test_the_users_labels_stay_text_even_when_saved_later(history, tmp_path):
    look = {"title": "$a$ & <b>", "xlabel": r"\x{}", "ylabel": "50%", "labels": {"Parse": "$Max$"}}
    figure = plots.history(history, **look)
    figure.savefig(tmp_path / "h.svg")
    shown = words(tmp_path / "h.svg")
    assert {"$a$ & <b>", r"\x{}", "50%", "$Max$", "NoCoda"} <= shown
    assert "Parse" not in shown
    assert figure._repr_png_().startswith(b"\x89PNG")


def test_a_plot_draws_on_the_users_axes(history):
    figure = Figure((9, 3))
    left, right = figure.subplots(1, 2)
    assert plots.history(history, ax=right) is figure
    assert (len(left.lines), len(right.lines)) == (0, 2)
    assert figure.get_size_inches().tolist() == [9, 3]


@pytest.mark.parametrize(
    ("name", "look", "message"),
    [
        ("h.jpg", {}, r"use one of \.png, \.svg, \.pdf"),
        ("h.png", {"colour": "red"}, 'no option "colour"'),
        ("h.png", {"labels": {"Max": "M"}}, 'nothing called "Max"'),
    ],
)
def test_what_cannot_be_plotted_is_refused(history, name, look, message, tmp_path):
    with pytest.raises(OtkError, match=message):
        plots.history(history, tmp_path / name, **look)
    assert not list(tmp_path.iterdir())
