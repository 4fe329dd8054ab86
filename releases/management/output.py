"""Where a command's file goes."""

import os
from collections.abc import Iterable
from pathlib import Path

from django.core.management.base import CommandParser, OutputWrapper

from releases.formats.streams import gzipped
from studies.errors import Refused


def add_output(parser: CommandParser) -> None:
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="default: standard output; a .gz name compresses"
    )


def deliver(
    blocks: Iterable[bytes], path: Path | None, stdout: OutputWrapper, *, binary: bool = False
) -> None:
    if path is None or str(path) == "-":
        _print(blocks, stdout, binary)
    else:
        _save(gzipped(blocks) if path.suffix == ".gz" and not binary else blocks, path)


def _print(blocks: Iterable[bytes], stdout: OutputWrapper, binary: bool) -> None:
    if binary and stdout.isatty():
        raise Refused("This file is compressed, and would garble the terminal. Give -o FILE.")
    for block in blocks:
        if hasattr(stdout, "buffer"):
            stdout.buffer.write(block)
        else:
            stdout.write(block.decode(), ending="")
    stdout.flush()


def _save(blocks: Iterable[bytes], path: Path) -> None:
    """A file is replaced only by a whole one. Pipes and devices are written to as they are."""
    if not path.parent.is_dir():
        raise Refused(f"There is no folder {path.parent}. Make it first.")
    if path.is_symlink() or (path.exists() and not path.is_file()):
        with path.open("wb") as file:
            file.writelines(blocks)
        return
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            file.writelines(blocks)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
