"""Records who has seen what. Call it before showing a passage, or its title, to anyone."""

from collections.abc import Iterable

from django.db import connection
from django.db.models import QuerySet

from pairs.models import Pair, Passage

_INSERT = "INSERT INTO pairs_exposure (user_id, document) {} ON CONFLICT DO NOTHING"
_AT_ONCE = 5000


def record_seen(user_id: int, documents: Iterable[int]) -> None:
    # In order, so that two requests of one person cannot deadlock.
    ordered = sorted(set(documents))
    for first in range(0, len(ordered), _AT_ONCE):
        values = [value for document in ordered[first : first + _AT_ONCE] for value in (user_id, document)]
        with connection.cursor() as cursor:
            cursor.execute(_INSERT.format("VALUES " + ", ".join(["(%s, %s)"] * (len(values) // 2))), values)


def record_pairs_seen(user_id: int, pairs: Iterable[Pair]) -> None:
    record_seen(user_id, (passage.document for pair in pairs for passage in (pair.news, pair.wiki)))


def record_passages_seen(user_id: int, passages: QuerySet[Passage]) -> None:
    """For any number of passages, in one statement."""
    sql, params = passages.order_by().values("document").query.sql_with_params()
    with connection.cursor() as cursor:
        select = f"SELECT %s, document FROM ({sql}) AS seen WHERE TRUE ORDER BY document"
        cursor.execute(_INSERT.format(select), [user_id, *params])
