"""The JSON files that users bring: pairs, data sets and predictions. Any of them may be compressed."""

import re
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import orjson

from pairs.readers import limits
from pairs.readers.files import Input, read_files
from pairs.readers.jsonfiles import json_lines
from pairs.readers.records import Problem, Row, Unreadable
from pairs.readers.source import Source
from releases.formats.records import FormatError

T = TypeVar("T")


def json_objects(source: Source) -> Iterator[Row | Problem]:
    """The records of a file of JSON lines, or of one that was saved as a JSON list or indented."""
    opening = source.head().replace(b"\0", b"").decode("ascii", "ignore").lstrip()
    whole = opening.startswith("[") or opening.split("\n")[0].strip() == "{"
    good = bad = 0
    for item in _listed(source) if whole else json_lines(source):
        good, bad = (good, bad + 1) if isinstance(item, Problem) else (good + 1, bad)
        yield item
        if not good and bad == limits.REFUSALS_BEFORE_GIVING_UP:
            raise Unreadable(f"Its first {bad:,} lines are not JSON objects, so the rest was not read.")
    if not good + bad:
        raise Unreadable("The file has no records.")


def _listed(source: Source) -> Iterator[Row]:
    for document in _documents(source):
        for number, value in enumerate(document if isinstance(document, list) else [document], 1):
            yield Row(f"record {number}", value)


def _documents(source: Source) -> Iterator[Any]:
    """The file's one document, or the document on each of its lines."""
    text = source.read_text(limits.DOCUMENT_BYTES)
    if not text.strip():
        raise Unreadable("The file is empty.")
    try:
        yield orjson.loads(text)
    except orjson.JSONDecodeError as whole:
        lines = ((number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip())
        for place, (number, line) in enumerate(lines):
            try:
                yield orjson.loads(line)
            except orjson.JSONDecodeError as error:
                at = (error.msg, number, error.colno) if place else (whole.msg, whole.lineno, whole.colno)
                raise Unreadable("It is not valid JSON ({} at line {}, column {}).".format(*at)) from None


def load(given: Input, read: Callable[[list[Any]], T]) -> T:
    """What `read` makes of a file's JSON documents. A refusal names the file."""
    documents = []
    for name, item in read_files(given, _documents):
        if isinstance(item, Problem):
            raise FormatError(f"{name}: {item.cause}")
        documents.append(item)
    try:
        return read(documents)
    except FormatError as error:
        raise FormatError(f"{given.name or given.path.name}: {error}") from None


def stem(name: str) -> str:
    """A file's name without its suffixes of format and compression."""
    return re.sub(r"(\.(jsonl?|gz|bz2|xz|zip))+$", "", name, flags=re.IGNORECASE) or name
