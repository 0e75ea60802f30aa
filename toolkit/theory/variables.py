"""Variables in patterns: `αback -αback` is short for one pattern for each value of the feature."""

import re
from itertools import product
from math import prod

from otk.errors import OtkError
from otk.model.letters import composed
from otk.theory.inventory import Inventory

_MOST_PATTERNS = 200
_NAME = r"[^][{}()#.>?*,…\s]"
_VARIABLE = re.compile(rf"(?<!{_NAME})([-−–]?)(?:([αβγ])({_NAME}+)|(α)(?=[\[{{]))")


def expanded(text: str, inventory: Inventory) -> list[str]:
    """Return patterns with no variables, whose marks add up to those of this one.

    α, β or γ before a feature is + or -, the same throughout the pattern, and -α is the opposite.
    Before a group, such as place, it is one set of values for all the features of the group, and
    -α is any other set.
    """
    text, groups = composed(text), inventory.groups
    for name in (n for n in re.findall(f"{_NAME}+", text) if n.lstrip("+-−–") in groups):
        name = name.lstrip("+-−–")
        raise OtkError(
            f'in "{text}", {name} is a group of features, with no + or - of its own. Compare it '
            f'whole, as in "α{name} -α{name}" or Ident({name}), or write '
            f'"{{{" ".join(groups[name])}}}" for a segment that has any of them.'
        )

    def variable(found: re.Match[str]) -> str | None:
        is_name = inventory.members(found[0].removeprefix(found[1])) is not None
        return None if is_name else found[2] or found[4]

    ranges: dict[str, tuple[str, ...]] = {}
    for found in _VARIABLE.finditer(text):
        group = groups.get(found[3], ())
        if (letter := variable(found)) and ranges.setdefault(letter, group) != group:
            raise OtkError(f'in "{text}", {letter} has two meanings; use α, β and γ, one a group.')
    values = [_values(group, inventory) if group else ["+", "-"] for group in ranges.values()]
    if prod(map(len, values)) > _MOST_PATTERNS:
        raise OtkError(f'"{text}" stands for over {_MOST_PATTERNS} patterns; use fewer variables.')

    def filled(chosen: dict[str, str]) -> str:
        def value(found: re.Match[str]) -> str:
            if not (letter := variable(found)):
                return found[0]
            if ranges[letter]:
                return found[1] + chosen[letter]
            return "-+"[(chosen[letter] == "+") != bool(found[1])] + (found[3] or "")

        return _VARIABLE.sub(value, text)

    return [filled(dict(zip(ranges, chosen, strict=True))) for chosen in product(*values)]


def _values(group: tuple[str, ...], inventory: Inventory) -> list[str]:
    """Return each set of values that some symbol has."""
    forms = {"+": "+{0}", "-": "-{0}", "0": "-{{+{0} -{0}}}"}
    bundles = (
        " ".join(forms[inventory.value(symbol, name)].format(name) for name in group)
        for symbol in inventory.symbols
    )
    return [f"[{bundle}]" for bundle in dict.fromkeys(bundles)]
