"""What goes into matching and what comes out. Light enough for web processes to import."""

import zlib
from dataclasses import dataclass, field
from typing import NamedTuple, TypedDict


class News(NamedTuple):
    headline: str
    text: str


@dataclass(frozen=True)
class Tuning:
    entities: int = 3
    sections: int = 8
    passage_words: int = 300
    neighbours: int = 5
    topic_weight: float = 0.2
    seed: int = 0


class Option(TypedDict):
    """A passage that an article could be paired with, as a stretch of its page, and why."""

    title: str
    section: str
    start: int
    end: int
    checksum: int
    kind: str
    mentions: list[str]
    count: int
    rivals: list[str]
    defines: bool
    new_terms: int
    terms: list[str]
    centrality: float
    tfidf: float
    topic: float
    score: float


@dataclass
class Proposal:
    """An article's options, the best first, or the reason why it has none."""

    options: list[Option] = field(default_factory=list)
    reason: str = ""


def checksum(passage: str) -> int:
    return zlib.crc32(passage.encode())


def passage_of(option: Option, page_text: str) -> str | None:
    """The option's text, unless its page has changed since."""
    passage = page_text[option["start"] : option["end"]]
    return passage if checksum(passage) == option["checksum"] else None
