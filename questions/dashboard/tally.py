"""One pass over a study's questions, from which the funnel and the writers' records are both read."""

from typing import NamedTuple

from django.db.models import Count, QuerySet

from questions.models import Question


class Row(NamedTuple):
    writer: int | None
    status: str
    reason: str
    level: str
    questions: int


def tally(questions: QuerySet[Question]) -> list[Row]:
    rows = questions.values_list("writer", "status", "status_reason", "validation").annotate(n=Count("*"))
    return [row for row in map(Row._make, rows.order_by()) if row.status != Question.Status.CONTROL]


def total(rows: list[Row], *statuses: str) -> int:
    return sum(row.questions for row in rows if not statuses or row.status in statuses)
