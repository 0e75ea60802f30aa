"""Tableaux kept as tables: OTSoft's layout and its many relatives, as text or as .xlsx.

Reading goes file -> `grid` of cells -> `header` -> `body` -> grammar; `writing` is the way back.
"""

from otk.formats.source import Writer
from otk.formats.tables import apriori, writing
from otk.formats.tables.apriori import with_apriori
from otk.formats.tables.reading import read

__all__ = ["WRITERS", "read", "with_apriori"]

WRITERS: dict[str, Writer] = {
    "otsoft": writing.otsoft,
    "otsoft-apriori": apriori.write,
    "othelp": writing.othelp,
    "maxent-tool": writing.maxent_tool,
    "spot": writing.spot,
    "csv": writing.csv,
    "xlsx": writing.xlsx,
    "hgr": writing.hgr,
    "prickett": writing.prickett,
    "softstress": writing.softstress,
}
