"""Named entities by spaCy's English model, which users install apart."""

from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import find_spec
from typing import Any, NamedTuple

MODEL = "en_core_web_sm"
HOW_TO_INSTALL = f"Install spaCy's model with: python -m spacy download {MODEL}"


class Entity(NamedTuple):
    text: str
    label: str


def available() -> bool:
    return find_spec(MODEL) is not None


@cache
def _model() -> Any:
    import spacy  # Takes seconds, and scoring does without it.

    return spacy.load(
        MODEL, exclude=["tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer"]
    )


def find_entities(texts: Iterable[str]) -> Iterator[list[Entity]]:
    for doc in _model().pipe(texts, batch_size=64):
        yield [Entity(entity.text, entity.label_) for entity in doc.ents]
