"""Reading, describing and writing files."""

from otk.formats import read, write

__all__ = ["read", "write"]
