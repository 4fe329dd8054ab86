"""Looking up Wikipedia pages by name."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pkgutil import resolve_name
from typing import TypeVar

from django.conf import settings
from django.db import connection

from pairs.models import WikiPage
from pairs.wikipedia.entries import Kind, name_key

T = TypeVar("T")
Names = dict[str, list[tuple[Kind, str, bool]]]  # by key: how, which title, and whether its page is stored

MOST_REDIRECTS = 3
_NAMES = """
    SELECT name.key, name.kind, name.title,
        EXISTS (SELECT 1 FROM pairs_wikipage page WHERE page.title = name.title)
    FROM pairs_wikiname name WHERE name.key IN ({})
"""


def titles_for(names: Iterable[str]) -> dict[str, list[str]]:
    """The stored pages that each name can mean: its own title, then redirects, then rival senses.

    A name that means none is left out.
    """
    return {name: list(senses) for name, senses in senses_for(names).items()}


def senses_for(names: Iterable[str]) -> dict[str, dict[str, Kind]]:
    """As `titles_for`, with how the name leads to each title."""
    keys = {name: name_key(name) for name in names}
    known: Names = {}
    asked: set[str] = set()
    wanted = set(keys.values())
    for _ in range(MOST_REDIRECTS + 1):
        found = _load(wanted)
        known |= found
        asked |= wanted
        wanted = {name_key(title) for rows in found.values() for _, title, stored in rows if not stored}
        wanted -= asked
    senses = {}
    for name, key in keys.items():
        if key in known:
            ways = sorted(_follow(key, known), key=lambda way: (way[0], way[1] != name, way[1]))
            if best := {title: kind for kind, title in reversed(ways)}:
                senses[name] = {title: best[title] for _, title in ways}
    return senses


def _load(keys: set[str]) -> Names:
    """In SQL, as a build asks for hundreds of names an article and the ORM prepares each one slowly."""
    found: Names = defaultdict(list)
    with connection.cursor() as cursor:
        for some in chunks(sorted(keys), 5000):
            cursor.execute(_NAMES.format(", ".join(["%s"] * len(some))), some)
            for key, kind, title, stored in cursor.fetchall():
                found[key].append((Kind(kind), title, stored))
    return found


def _follow(key: str, known: Names, so_far: Kind = Kind.TITLE, steps: int = 0) -> Iterator[tuple[Kind, str]]:
    for kind, title, stored in known.get(key, []):
        # A redirect names one title exactly: a page, another redirect or a disambiguation page.
        if steps and (kind in (Kind.ACRONYM, Kind.QUALIFIED) or kind == so_far == Kind.SENSE):
            continue
        if stored:
            yield max(kind, so_far), title
        elif steps < MOST_REDIRECTS and name_key(title) != key:
            yield from _follow(name_key(title), known, max(kind, so_far), steps + 1)


def live_is_on() -> bool:
    return bool(settings.WIKIPEDIA_CONTACT)


def has_pages() -> bool:
    return live_is_on() or WikiPage.objects.exists()


def fetch_missing(
    names: Iterable[str], progress: Callable[[int, int], None] = lambda done, total: None
) -> int:
    """Store what live Wikipedia has for the names that lead to no page yet; return how many pages came.

    Does nothing unless the operator has set a contact. It waits, so call it outside any transaction.
    """
    if not live_is_on():
        return 0
    return int(resolve_name("pairs.wikipedia.live:fetch")(names, progress))  # loads the HTTP client


def chunks(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))
