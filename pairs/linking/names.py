"""Finds what could be a name in an article: runs of capitalised words, and much-used common nouns."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from pairs.linking.english import STOP_WORDS, like_num

Words = tuple[str, ...]

# Words that can stand between two names as well as inside one, and those that only stand inside.
LINK_WORDS = frozenset(["of", "the", "for", "and", "on", "&"])
_JOINERS = LINK_WORDS | {"de", "da", "del", "van", "von", "der", "bin", "la"}
_CAPITALS = "".join(letter for letter in map(chr, range(0x250)) if letter.isupper())
_TAIL = r"(?:(?:\.[A-Z])+\b\.?|\.(?= [A-Z])|(?<=S)t\.|\w*(?:(?:[-&]|['’](?!s\b))\w+)*)"
_WORD = rf"(?:[ae]l-|i)?[{_CAPITALS}]{_TAIL}"
_RUN = re.compile(
    rf"\b{_WORD}(?: (?:(?:{'|'.join(sorted(_JOINERS))}) ){{0,2}}{_WORD}){{0,11}}"
    r"(?: \d{1,4}\b(?![,.:%]\d))?"
)
_PHRASE = re.compile(r"\b(\w[\w'-]+) (?=([a-z]{3,}))")
_OPENING = 400
_CALENDAR = (
    "monday tuesday wednesday thursday friday saturday sunday january february march april may june july "
    "august september october november december pm gmt utc et est bst"
)
_NOT_NAMES = STOP_WORDS | {
    *_CALENDAR.split(),
    "mr",
    "mrs",
    "ms",
    "dr",
    "sir",
    "said",
    "told",
    "year",
    "years",
}
_SENTENCE_ENDS = '.!?:"“\n'
_ADJECTIVE_ENDINGS = {
    "an": ("a", "o", "e", ""),
    "ian": ("", "a", "y", "e"),
    "ese": ("", "a", "on"),
    "i": ("",),
}
_LONGEST_NAME = 7


def is_acronym(word: str) -> bool:
    return word.isupper() and 2 <= len(word.replace(".", "")) <= 6 and " " not in word


def initials(words: Iterable[str]) -> str:
    return "".join(word[0] for word in words if word[0].isupper())


def is_name_word(word: str) -> bool:
    return len(word) > 1 and not word.isdigit() and (word.lower() not in _NOT_NAMES or word in ("US", "WHO"))


def lower_case_words(text: str) -> list[str]:
    return list(filter(str.islower, text.replace(",", " ").replace(".", " ").split()))


def capitalised_runs(text: str, lower_words: set[str]) -> dict[Words, list[int]]:
    """Each run, with the offsets at which it stands."""
    found: dict[Words, list[int]] = {}
    for match in _RUN.finditer(text):
        words, skipped = _trim(match.group())
        if not words:
            continue
        start = match.start() + skipped
        # A lone word that opens a sentence and stands elsewhere in lower case is no name.
        if len(words) == 1 and words[0].lower() in lower_words and not words[0].isupper():
            before = text[max(start - 2, 0) : start].rstrip(" ")
            if before[-1:] in _SENTENCE_ENDS:
                continue
        found.setdefault(words, []).append(start)
    return found


def possessive_names(text: str, runs: dict[Words, list[int]]) -> dict[str, list[int]]:
    """Runs together with an "'s" and the run after it, as in "McDonald's" and "People's Army"."""
    found: dict[str, list[int]] = {}
    for words, places in runs.items():
        length = sum(map(len, words)) + len(words) - 1
        for start in places:
            if text.startswith(("'s", "’s"), start + length):
                following = _RUN.match(text, start + length + 3)
                end = following.end() if following else start + length + 2
                found.setdefault(text[start:end], []).append(start)
    return found


@lru_cache(maxsize=20_000)
def _trim(run: str) -> tuple[Words, int]:
    words, skipped = run.split(), 0
    while words and not is_name_word(words[0]):
        skipped += len(words.pop(0)) + 1
    return tuple(words), skipped


def common_nouns(headline: str, text: str, lower_words: list[str]) -> dict[str, list[int]]:
    """Subjects without capitals, such as "tsunami": from the headline or opening, or much repeated.

    Every offset is that of the first use.
    """
    counts = Counter(lower_words)
    headline = headline.lower()
    wanted = [word for word in headline.split() if word in counts]
    wanted += [word for word, count in counts.most_common(30) if count >= 4]
    found = {word: counts[word] for word in wanted if _is_noun_like(word)}
    for pair, count in Counter(pairwise(lower_words)).items():
        if (pair[0] in found or pair[1] in found) and _is_noun_like(pair[0]) and _is_noun_like(pair[1]):
            phrase = " ".join(pair)
            if (count > 1 or phrase in headline) and phrase in text:
                found[phrase] = count
    for match in _PHRASE.finditer(text, 0, _OPENING):
        first, second = match.groups()
        if _is_noun_like(second) and first.lower() not in _NOT_NAMES:
            found.setdefault(f"{first} {second}", text.count(f"{first} {second}"))
    return {noun: [text.find(noun)] * count for noun, count in found.items()}


@lru_cache(maxsize=20_000)
def _is_noun_like(word: str) -> bool:
    return len(word) > 2 and word.isalpha() and word not in _NOT_NAMES and not like_num(word)


@lru_cache(maxsize=20_000)
def parts(words: Words) -> list[tuple[int, int, str]]:
    """The stretches of a run that could be names in themselves, longest first."""
    edges = [index for index, word in enumerate(words) if word not in _JOINERS]
    spans = [
        (start, last + 1, " ".join(words[start : last + 1]))
        for start in edges
        for last in edges
        if 0 < last - start < _LONGEST_NAME or (last == start and is_name_word(words[start]))
    ]
    return sorted(spans, key=lambda span: (span[0] - span[1], -span[0]))


@lru_cache(maxsize=50_000)
def homelands(word: str) -> list[str]:
    """The places that a word such as "Indian" or "North Korean" would come from, if there are such places."""
    stem = word.removesuffix("s")
    if word.count(" ") > 1:
        return []
    return [
        stem.removesuffix(ending) + replacement
        for ending, replacements in _ADJECTIVE_ENDINGS.items()
        if stem.endswith(ending) and len(stem) - len(ending) >= 3
        for replacement in replacements
    ]
