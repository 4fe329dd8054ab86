"""Which passage a question's words come from, and whether it draws on a passage at all."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from questions.checks.words import held, stems, words


class Clues(NamedTuple):
    """What a question takes from one passage that the opposite passage lacks."""

    names: int  # capitalised words and numbers
    common: int  # all other words
    phrases: int  # two words in a row, stop words aside


# One name, one phrase or two common words. A single common word is too often chance.
# benchmarks/checks.py cross-validates this choice.
WEIGHTS = Clues(names=2, common=1, phrases=2)
ENOUGH = 2


@dataclass(frozen=True)
class WordSource:
    start: int
    end: int
    source: str


def word_sources(question: str, news: str, wiki: str) -> list[WordSource]:
    """Each word but the stop words, as coming from "news", "wiki", "both" or "neither"."""
    asked = [word for word in words(question) if word.stem]
    wanted = [word.stem for word in asked]
    in_news, in_wiki = held(wanted, news), held(wanted, wiki)
    names = {(True, True): "both", (True, False): "news", (False, True): "wiki", (False, False): "neither"}
    return [WordSource(w.start, w.end, names[w.stem in in_news, w.stem in in_wiki]) for w in asked]


def count_clues(question: str, passage: str, opposite: str) -> Clues:
    asked = [word for word in words(question) if word.stem]
    here, there = stems(passage), stems(opposite)
    only_here = {word.stem for word in asked}.intersection(here).difference(there)
    names = {word.stem for word in asked if not word.text[0].islower()} & only_here
    phrases = set(pairwise(word.stem for word in asked)).intersection(pairwise(here))
    return Clues(len(names), len(only_here - names), len(phrases.difference(pairwise(there))))


def draws_on(question: str, passage: str, opposite: str) -> bool:
    clues = count_clues(question, passage, opposite)
    return sum(count * weight for count, weight in zip(clues, WEIGHTS, strict=True)) >= ENOUGH
