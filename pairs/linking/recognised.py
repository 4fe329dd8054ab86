"""The paper's way of finding entities: the most frequent ones that a trained recogniser marks."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import Any

from pairs.linking.english import spacy
from pairs.linking.entities import Entity, Wikipedia
from pairs.linking.mentions import Name

_NAMED = {"PERSON", "ORG", "GPE", "LOC", "EVENT", "FAC", "PRODUCT", "WORK_OF_ART", "NORP", "LAW"}


@cache
def _recogniser(model: str) -> Any:
    return spacy.load(model, enable=["ner"])


def count_names(texts: Iterable[str], model: str) -> Iterable[Counter[str]]:
    for doc in _recogniser(model).pipe(texts, batch_size=16):
        spans = (span.text for span in doc.ents if span.label_ in _NAMED)
        yield Counter(
            text.removeprefix("the ").removeprefix("The ").removesuffix("'s").removesuffix("’s")
            for text in spans
        )


def most_frequent(counts: list[Counter[str]], wikipedia: Wikipedia, wanted: int) -> list[list[Entity]]:
    titles = wikipedia.titles_for(set().union(*counts))
    found = []
    for names in counts:
        entities: dict[str, Entity] = {}
        for text, count in names.most_common():
            for title in titles.get(text, [])[:1]:
                entities.setdefault(title, Entity(title, Name(text, [title], [0] * count, [text])))
        found.append(list(entities.values())[:wanted])
    return found
