"""otk's own format: JSON that keeps everything a grammar or data can hold.

A file begins with `"format": "otk"` and a `version`. Its `grammar` lists `constraints` and
`tableaux`. Each row of `data` has an input, an output, a frequency, the position of its tableau
from 0, and the morphemes. Any `trials` give the speaker, group and rating of each row.
"""

import json
import re
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from otk.errors import OtkError
from otk.formats.source import Contents, Source, as_name
from otk.formats.tables.numbers import plain_rows
from otk.model.data import Data, DataSets, Datum
from otk.model.grammar import Constraint, Grammar, Tableau
from otk.model.lexicon import Morpheme

VERSION = 1
_DATA_FACTS = {"name": str, "label": str, "listed": bool, "signed": bool, "shares": bool}
_DAMAGE = ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError


def read(source: Source) -> Contents | None:
    named = source.name.lower().endswith(".json") and source.text.lstrip()[:1] in ("{", "[")
    if not named and not re.match(r'\s*\{\s*"[^"\n]*"\s*:', source.text):
        return None
    try:
        document = json.loads(source.text)
        if not isinstance(document, dict) or document.get("format") != "otk":
            raise OtkError("is JSON, but no grammar or data that otk saved; use --output for that.")
        if document["version"] != VERSION:
            raise OtkError(
                f"has version {document['version']} of otk's format, and this otk reads version "
                f"{VERSION}; upgrade otk."
            )
        grammar, data = (_typed(document[key], dict, type(None)) for key in ("grammar", "data"))
        data = None if data is None else _data(data, source)
        content = data if grammar is None else _grammar(grammar, data, source)
        return Contents("otk's own format", _typed(content, Grammar, Data))
    except OtkError:
        raise
    except json.JSONDecodeError as error:
        raise source.error(f"is damaged ({error.msg}); save it again.", error.lineno) from None
    except _DAMAGE as error:
        cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else error
        raise source.error(f"is damaged ({cause}); save it again.") from None


def _typed(value: Any, *kinds: type) -> Any:
    if not isinstance(value, kinds):
        raise TypeError(f"{json.dumps(value)[:40]} is out of place")
    return as_name(value) if isinstance(value, str) else value


def _texts(values: Any) -> tuple[str, ...]:
    return tuple(_typed(value, str) for value in _typed(values, list))


def _grammar(saved: Any, data: Data | None, source: Source) -> Grammar:
    constraints = [
        Constraint(
            _typed(c["name"], str),
            c["value"],
            c["disharmony"],
            c["plasticity"],
            _typed(c["abbreviation"], str),
            _typed(c["faithfulness"], bool, type(None)),
        )
        for c in saved["constraints"]
    ]
    source.check_size(sum(len(t["candidates"]) for t in saved["tableaux"]), len(constraints))
    tableaux = [
        Tableau(_typed(t["input"], str), _texts(t["candidates"]), t["marks"])
        for t in saved["tableaux"]
    ]
    place = {c["name"]: k for k, c in enumerate(saved["constraints"])}
    return Grammar(
        constraints,
        tableaux,
        _typed(saved["framework"], str),
        saved["leak"],
        [(place[higher], place[lower]) for higher, lower in saved["fixed_rankings"]],
        data,
        source.name,
        _typed(saved["name"], str),
        [(place[higher], place[lower]) for higher, lower in saved["a_priori"]],
        _typed(saved["pruned"], bool),
        saved["pairs"],
        [
            Morpheme(_typed(m["name"], str), _texts(m["forms"]), m["features"])
            for m in saved["lexicon"]
        ],
        saved.get("open", ()),
        provisos=_texts(saved.get("provisos", [])),
    )


def _data(saved: Any, source: Source) -> Data:
    if "parts" in saved:
        return DataSets(
            [_data(part, source) for part in saved["parts"]], _typed(saved["aligned"], bool)
        )
    source.check_size(len(_typed(saved["rows"], list)))
    trials = saved.get("trials", [("", "", None)] * len(saved["rows"]))
    rows = (
        Datum(
            _typed(input, str, type(None)),
            _typed(output, str),
            float(weight),
            _typed(tableau, int, type(None)),
            None,
            _texts(morphemes),
            _typed(speaker, str),
            _typed(group, str),
            _typed(rating, int, float, type(None)),
        )
        for (input, output, weight, tableau, morphemes), (speaker, group, rating) in zip(
            saved["rows"], trials, strict=True
        )
    )
    saved = {"shares": False} | saved  # which earlier files lack
    facts = {key: _typed(saved[key], kind) for key, kind in _DATA_FACTS.items()}
    return Data(rows, source.name, **facts)


def write(content: Grammar | Data) -> bytes:
    grammar, data = (content, content.data) if isinstance(content, Grammar) else (None, content)
    document = {
        "format": "otk",
        "version": VERSION,
        "grammar": grammar and _saved_grammar(grammar),
        "data": None if data is None else _saved_data(data),
    }
    return f"{_laid_out(document)}\n".encode()


def _saved_grammar(grammar: Grammar) -> dict[str, Any]:
    def named(pairs: Iterable[tuple[int, int]]) -> list[list[str]]:
        return [[grammar.names[k] for k in pair] for pair in pairs]

    return {
        "name": grammar.name,
        "framework": grammar.framework,
        "leak": grammar.leak,
        "constraints": [
            {
                "name": c.name,
                "value": c.ranking,
                "disharmony": c.disharmony,
                "plasticity": c.plasticity,
                "abbreviation": c.abbreviation,
                "faithfulness": c.faithfulness,
            }
            for c in grammar.constraints
        ],
        "fixed_rankings": named(grammar.fixed_rankings),
        "a_priori": named(grammar.a_priori),
        "pruned": grammar.pruned,
        "pairs": grammar.pairs and list(grammar.pairs),
        "lexicon": list(map(asdict, grammar.lexicon)),
        "open": list(grammar.open),
        "provisos": list(grammar.provisos),
        "tableaux": [
            {"input": t.input, "candidates": t.candidates, "marks": plain_rows(t.marks)}
            for t in grammar.tableaux
        ],
    }


def _saved_data(data: Data) -> dict[str, Any]:
    if isinstance(data, DataSets):
        return {"aligned": data.aligned, "parts": list(map(_saved_data, data.parts))}
    rows = [[row.input, row.output, row.weight, row.tableau, row.morphemes] for row in data.rows]
    saved = {key: getattr(data, key) for key in _DATA_FACTS} | {"rows": rows}
    trials = [[row.speaker, row.group, row.rating] for row in data.rows]
    return saved | ({"trials": trials} if any(own != ["", "", None] for own in trials) else {})


def _laid_out(value: Any, indent: str = "\n") -> str:
    """Give each key, and each item of a list, one line: neither one in all, nor one a number."""
    inner = indent + "  "
    if isinstance(value, dict):
        lines = (f'{inner}"{key}": {_laid_out(item, inner)}' for key, item in value.items())
        return "{" + ",".join(lines) + indent + "}"
    if isinstance(value, list) and value:
        lines = (inner + json.dumps(item, ensure_ascii=False) for item in value)
        return "[" + ",".join(lines) + indent + "]"
    return json.dumps(value, ensure_ascii=False)
