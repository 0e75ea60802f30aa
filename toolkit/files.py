"""Writing files so that a failure or an interruption never leaves half of one."""

import os
import secrets
import shutil
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from otk.errors import OtkError

AnyPath = str | PathLike[str]

PICTURES = (".png", ".svg", ".pdf")
DIAGRAMS = (*PICTURES, ".tex", ".dot")
DOCUMENTS = (".tex", ".docx", ".html")
TABLES = (".csv", ".xlsx", *DOCUMENTS)


def check_writable(path: AnyPath, *inputs: AnyPath | None) -> None:
    """Refuse, before any work is done, an output that cannot be saved or is one of `inputs`."""
    target = Path(path)
    if target.exists() and not target.is_file():
        raise OtkError("is a folder or device; name a file to write.", path)
    if not target.resolve().parent.is_dir():
        raise OtkError("its folder does not exist; create it first.", path)
    if target.exists() and any(p and Path(p).exists() and target.samefile(p) for p in inputs):
        raise OtkError("is an input of this command; choose another name for the output.", path)
    if target.exists():
        try:
            target.open("r+b").close()  # Windows denies this while Word or Excel has the file
        except PermissionError as error:
            held = "is open in another program, such as Word or Excel; close it"
            cause = held if os.access(target, os.W_OK) else "is read-only; allow writing to it"
            raise OtkError(f"{cause}, or choose another name.", path) from error


def check_outputs(outputs: Sequence[AnyPath | None], *inputs: AnyPath | None) -> None:
    """As `check_writable`, for those of several outputs that were asked for."""
    named = [Path(path) for path in outputs if path]
    for path in named:
        check_writable(path, *inputs)
    if len({path.resolve() for path in named}) < len(named):
        raise OtkError("two outputs have the same name; give each its own.")


def check_suffix(path: AnyPath, suffixes: Collection[str]) -> None:
    if Path(path).suffix.lower() not in suffixes:
        raise OtkError(f"the extension sets the format; use one of {', '.join(suffixes)}.", path)


@contextmanager
def replacing(path: AnyPath) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, which replaces `path` if the block succeeds."""
    check_writable(path)
    target = Path(path).resolve()
    scratch = target.with_name(f".{secrets.token_hex(6)}{Path(path).suffix}")
    try:
        yield scratch
        check_writable(path)  # it may have been opened meanwhile
        if target.exists():
            shutil.copymode(target, scratch)
        scratch.replace(target)
    except OSError as error:
        raise OtkError(f"cannot be written: {error.strerror}.", path) from error
    finally:
        if scratch.exists():
            scratch.unlink()
