"""Named options that forgive letter case and punctuation, so Praat's spellings work too."""

import re
from enum import StrEnum
from typing import Self

from otk.errors import OtkError


class Choice(StrEnum):
    """A member is its otk name, optionally followed by Praat's name for the same thing."""

    praat: str | None

    def __new__(cls, name: str, praat: str | None = None) -> Self:
        member = str.__new__(cls, name)
        member._value_ = name
        member.praat = praat
        return member

    @classmethod
    def named(cls, name: str) -> Self:
        """Return the member that otk or Praat calls `name`."""
        if isinstance(name, cls):
            return name
        for member in cls:
            if _plain(str(name)) in (_plain(member), _plain(member.praat or member)):
                return member
        raise OtkError(f'unknown {cls.__name__.lower()} "{name}"; choose from {", ".join(cls)}.')


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()
