"""spaCy's trained English model, which users install apart. Light to import until the model is used."""

from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import find_spec
from pkgutil import resolve_name
from typing import Any, NamedTuple

MODEL = "en_core_web_sm"
HOW_TO_INSTALL = f"Install spaCy's model with: python -m spacy download {MODEL}"
_UNUSED = ["tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer"]


class Recognised(NamedTuple):
    text: str
    label: str


def available() -> bool:
    return find_spec(MODEL) is not None


@cache
def _model() -> Any:
    return resolve_name("pairs.linking.english:spacy").load(MODEL, exclude=_UNUSED)


def recognise(texts: Iterable[str], at_once: int = 64) -> Iterator[list[Recognised]]:
    for doc in _model().pipe(texts, batch_size=at_once):
        yield [Recognised(entity.text, entity.label_) for entity in doc.ents]
