"""Train, dev and test splits that share nothing."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from releases.formats.records import FormatError, draw

SPLITS = ("train", "dev", "test")
DEFAULT_SHARES = (80, 10, 10)


class Item(NamedTuple):
    """A pair, with the things that it may not share with another split. Its page is the first."""

    id: int
    questions: int
    keys: list[str]


def parse_shares(text: str) -> tuple[int, ...]:
    found = re.fullmatch(r"\s*(\d{1,3})[/,: ]+(\d{1,3})[/,: ]+(\d{1,3})\s*", text)
    shares = tuple(map(int, found.groups())) if found else ()
    if sum(shares) != 100:
        raise FormatError(
            "Give the shares of train, dev and test as three whole numbers that make 100, such as 80/10/10."
        )
    return shares


def standing_splits(items: Iterable[Item], seed: int) -> dict[int, str]:
    """Splits for a study that is still growing: each group's split is drawn from its oldest pair's page."""
    train, dev, _ = DEFAULT_SHARES
    assigned: dict[int, str] = {}
    for group in _groups(items):
        position = draw(seed, "split", min(group).keys[0]) * sum(DEFAULT_SHARES)
        split = "train" if position < train else "dev" if position < train + dev else "test"
        assigned.update((item.id, split) for item in group)
    return assigned


def assign_splits(items: Iterable[Item], shares: tuple[int, ...], seed: int) -> dict[int, str]:
    """Put each group of linked pairs whole into one split, as near to the shares as the groups allow."""
    wanted = {split: share / sum(shares) for split, share in zip(SPLITS, shares, strict=True) if share}
    groups = _groups(items)
    total = sum(map(_size, groups))
    if len(groups) < len(wanted):
        raise FormatError(
            f"The questions cannot be cut into {len(wanted)} splits without a leak: shared articles, pages "
            f"or writers tie them into {len(groups)} group{'s' * (len(groups) != 1)}. Collect questions on "
            "more pages, let splits share writers, or ask for fewer splits, such as 0/0/100."
        )
    # Groups too large for the smallest split go first. The rest are shuffled, or dev and test would
    # get only the pages with the fewest questions.
    large = min(wanted.values()) * total / 2
    groups.sort(key=lambda group: (-_size(group) * (_size(group) > large), draw(seed, "split", _name(group))))
    held = dict.fromkeys(wanted, 0)
    assigned: dict[int, str] = {}
    for placed, group in enumerate(groups):
        empty = [split for split in wanted if not held[split]]
        choices = empty if len(groups) - placed == len(empty) else list(wanted)
        split = min(choices, key=lambda split: (held[split] + _size(group) / 2) / wanted[split])
        held[split] += _size(group)
        assigned.update((item.id, split) for item in group)
    return assigned


def _size(group: list[Item]) -> int:
    return sum(item.questions for item in group)


def _name(group: list[Item]) -> str:
    return min(key for item in group for key in item.keys)


def _groups(items: Iterable[Item]) -> list[list[Item]]:
    sharing: dict[str, list[Item]] = defaultdict(list)
    for item in items:
        for key in item.keys:
            sharing[key].append(item)
    groups, seen = [], set()
    while sharing:
        group, reached = [], sharing.popitem()[1]
        while reached:
            item = reached.pop()
            if item.id not in seen:
                seen.add(item.id)
                group.append(item)
                for key in item.keys:
                    reached += sharing.pop(key, [])
        groups.append(group)
    return groups
