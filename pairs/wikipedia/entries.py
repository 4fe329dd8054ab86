"""A page, redirect or disambiguation page as a source gave it, and the names that lead to it."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from urllib.parse import quote

from pairs.wikipedia.sections import page_text

LONGEST_TITLE = 255
ARTICLE_URL = "https://en.wikipedia.org/wiki/"
_SENSE = re.compile(r" \([^()]+\)$")


class Kind(IntEnum):
    """How a name leads to a title, the surest way first."""

    TITLE = 0
    REDIRECT = 1  # or an alias
    QUALIFIED = 2  # "Mercury" for "Mercury (planet)"
    SENSE = 3  # listed on the name's disambiguation page


def name_key(name: str) -> str:
    """The form in which names are compared: no letter case, plain apostrophes, single spaces."""
    folded = unicodedata.normalize("NFC", name).casefold().replace("_", " ").replace("’", "'")
    return " ".join(folded.replace("\0", "").split())[:LONGEST_TITLE]


def without_sense(title: str) -> str:
    return _SENSE.sub("", title)


def page_url(title: str, base: str = ARTICLE_URL) -> str:
    return base + quote(title.replace(" ", "_"), safe="/:(),'!*@$;")


@dataclass(slots=True)
class Entry:
    title: str
    raw: str = ""
    # Conversion is the slow step, so it waits until the page is known to be new.
    convert: Callable[[str], str] = page_text
    url: str = ""
    page_id: int | None = None
    revision: int | None = None
    aliases: Sequence[str] = ()
    redirect: str = ""
    senses: Sequence[str] | None = None  # None unless this is a disambiguation page

    @property
    def is_page(self) -> bool:
        return not self.redirect and self.senses is None

    def names(self) -> Iterator[tuple[str, str, Kind]]:
        """Rows of the look-up table: a key, the title that it leads to, and how."""
        key, plain = name_key(self.title), name_key(without_sense(self.title))
        if self.senses is not None:
            for sense in self.senses:
                yield from ((each, sense, Kind.SENSE) for each in {key, plain})
        else:
            target = self.redirect or self.title
            yield key, target, Kind.REDIRECT if self.redirect else Kind.TITLE
            if plain != key:
                yield plain, target, Kind.QUALIFIED
        for alias in self.aliases:
            yield name_key(alias), self.redirect or self.title, Kind.REDIRECT
