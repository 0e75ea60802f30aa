"""The example notebook runs in a real Jupyter kernel, and every cell shows a table or a picture."""

from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient


@pytest.mark.slow
def test_every_cell_shows_its_result(tmp_path):
    notebook = nbformat.read(Path(__file__).parents[1] / "docs" / "example.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    *tables, plot = (cell.outputs[-1].data for cell in notebook.cells if cell.cell_type == "code")
    assert all("<table" in shown["text/html"] for shown in tables)
    assert "image/png" in plot
