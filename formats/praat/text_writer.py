"""Writing Praat's text files, laid out as Praat lays them out, in UTF-8."""

from collections.abc import Iterable, Iterator

from otk.errors import OtkError
from otk.formats.praat import objects
from otk.model.data import Data
from otk.model.grammar import Grammar

Field = tuple[str, str]  # a label and its value; a short file leaves out the label


def write(content: Grammar | Data, short: bool = False) -> bytes:
    items = objects.items(content)
    title = items[0][0] if len(items) == 1 else "Collection"
    lines = ['File type = "ooTextFile"', f'Object class = "{title}"', ""]
    if len(items) == 1:
        lines += _body(title, items[0][2], short, "")
    else:
        lines += _fields([("size", str(len(items))), ("item []: ", "")], short, "")
        for number, (title, name, item) in enumerate(items, 1):
            lines += _fields([(f"item [{number}]:", "")], short, " " * 4)
            lines += _fields([("class", quoted(title)), ("name", quoted(name))], short, " " * 8)
            lines += _body(title, item, short, " " * 8)
    return encoded(lines)


def encoded(lines: Iterable[str]) -> bytes:
    text = "".join(f"{line}\n" for line in lines)
    if "\r" in text or "\0" in text:
        raise OtkError("a name holds a carriage return or a null, which a text file would lose.")
    return text.encode()


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def real(value: float) -> str:
    """Return the shortest text that reads back as exactly this number."""
    return repr(float(value)).removesuffix(".0")


def _fields(fields: Iterable[Field], short: bool, indent: str) -> list[str]:
    if short:
        return [value for _, value in fields if value]
    return [f"{indent}{label} = {value} " if value else indent + label for label, value in fields]


def _body(title: str, item: Grammar | Data, short: bool, indent: str) -> Iterable[str]:
    if isinstance(item, Grammar):
        return _grammar(item)
    if title == "Distributions":
        return _distributions(item, short, indent)
    return _fields(_strings(item) if title == "Strings" else _pairs(item), short, indent)


def _grammar(grammar: Grammar) -> Iterator[str]:
    marks = iter(objects.whole_marks(grammar).tolist())
    row = " %d" * len(grammar.constraints)
    yield f"<{grammar.framework.praat}>"
    yield f"{real(grammar.leak)} ! leak"
    yield f"{len(grammar.constraints)} constraints"
    for number, c in enumerate(grammar.constraints, 1):
        values = " ".join(map(real, (c.ranking, c.disharmony, c.plasticity)))
        comment = c.name.replace("\\s{", "").replace("}", "").replace("\n", " ")
        yield f"constraint [{number}]: {quoted(c.name)} {values} ! {comment}"
    yield f"\n{len(grammar.fixed_rankings)} fixed rankings"
    for higher, lower in grammar.fixed_rankings:
        yield f"   {higher + 1} {lower + 1}"
    yield f"\n{len(grammar.tableaux)} tableaus"
    for t, tableau in enumerate(grammar.tableaux, 1):
        yield f"input [{t}]: {quoted(tableau.input)} {len(tableau.candidates)}"
        for number, candidate in enumerate(tableau.candidates, 1):
            yield f"   candidate [{number}]: {quoted(candidate)}{row % tuple(next(marks))}"


def _pairs(data: Data) -> Iterator[Field]:
    yield "pairs: size", str(len(data))
    for number, row in enumerate(data.rows, 1):
        yield f"pairs [{number}]:", ""
        yield "    string1", quoted(row.input or "")
        yield "    string2", quoted(row.output)
        yield "    weight", real(row.weight)


def _strings(data: Data) -> Iterator[Field]:
    yield "numberOfStrings", str(len(data))
    yield "strings []: " + ("" if data.rows else "(empty)"), ""
    for number, row in enumerate(data.rows, 1):
        yield f"    strings [{number}]", quoted(row.output)


def _distributions(data: Data, short: bool, indent: str) -> Iterator[str]:
    yield from _fields([("numberOfColumns", str(len(data.columns)))], short, indent)
    yield "columnLabels []: "
    yield "".join(f"{quoted(column.label)}\t" for column in data.columns)
    yield from _fields([("numberOfRows", str(len(data.columns[0])))], short, indent)
    for number, cells in enumerate(zip(*(c.rows for c in data.columns), strict=True), 1):
        weights = "".join(f"\t{real(cell.weight)}" for cell in cells)
        yield f"row [{number}]: {quoted(cells[0].output)}{weights}"
