"""The words of a text, and the form in which two words count as the same."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

import Stemmer

WORD = re.compile(r"[^\W_]+")

QUESTION_WORDS = frozenset({"how", "what", "when", "where", "which", "who", "whom", "whose", "why"})
_FUNCTION_WORDS = """
    a an the this that these those some any each every either neither both all another other such
    i me my we us our you your he him his she her hers it its they them their there here
    himself herself itself themselves
    am is are was were be been being do does did doing done has have had having
    can could may might must shall should will would
    about above across after against along among around as at before behind below beside besides between
    by down during for from in inside into near of off on onto out outside over per since through
    throughout to toward towards under until up upon via with within without
    and but or nor so yet if than then though although because while whether
    also not no only own same too very just more most much many
    s t d ll m re ve didn doesn don isn wasn weren
"""
STOP_WORDS = QUESTION_WORDS | frozenset(_FUNCTION_WORDS.split())


class Word(NamedTuple):
    text: str
    start: int
    end: int
    stem: str


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """The word without its case, accents or ending. A stop word has no stem: it gives ""."""
    word = word.casefold()
    if word in STOP_WORDS:
        return ""
    if not word.isascii():
        word = "".join(c for c in unicodedata.normalize("NFKD", word) if not unicodedata.combining(c))
    # A stemmer keeps state and may not be shared between threads; making one takes a microsecond.
    return Stemmer.Stemmer("english", 0).stemWord(word)


def words(text: str) -> list[Word]:
    return [Word(found.group(), *found.span(), stem(found.group())) for found in WORD.finditer(text)]


def terms(text: str) -> list[str]:
    """Lower-case words without the stop words, unstemmed."""
    return [word for word in WORD.findall(text.lower()) if word not in STOP_WORDS]


@lru_cache(maxsize=512)
def stems(text: str) -> frozenset[str]:
    """The stems of a text. Cached, as a writer asks about the same two passages at every pause."""
    # Most words have no punctuation attached, and splitting is much quicker than the pattern.
    pieces = set(text.split())
    plain = set(filter(str.isalnum, pieces))
    return frozenset(map(stem, plain.union(WORD.findall(" ".join(pieces - plain))))) - {""}
