"""The scale of a learning curve's axis. It stands apart, so that it needs no matplotlib."""

from enum import StrEnum


class Axis(StrEnum):
    LOG = "log"
    LINEAR = "linear"
