"""Whoever is given passages is no longer blind to them."""

from collections.abc import Iterable, Sequence

from pairs.exposure import record_seen
from pairs.keys import document_key
from releases.analysis.dataset import Paragraph
from studies.models import User

_AT_ONCE = 5000


def record_documents_seen(user: User, documents: Sequence[int]) -> None:
    for first in range(0, len(documents), _AT_ONCE):
        record_seen(user.pk, documents[first : first + _AT_ONCE])


def record_paragraphs_seen(user: User, paragraphs: Iterable[Paragraph]) -> None:
    keys = [
        document_key(side, part.title, paragraph.context[part.start : part.end])
        for paragraph in paragraphs
        for side, part in paragraph.sides.items()
    ]
    record_documents_seen(user, keys)
