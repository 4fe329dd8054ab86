"""The queues that a reviewer can work through."""

from collections.abc import Callable
from typing import NamedTuple

from django.db.models import QuerySet

from questions.models import Question
from questions.reviewing.queue import audits, stranded
from studies.models import Member

Questions = QuerySet[Question]
Status = Question.Status

# Asking who is still blind to a question is costly. Validators take the oldest first, so those that
# nobody can take gather at the front, and only this many are looked at.
LONGEST_WAITING = 3000


class Queue(NamedTuple):
    name: str
    about: str
    select: Callable[[Questions], Questions]
    group: str = "pair_id"  # questions that share this come one after another


def _unsettled(questions: Questions) -> Questions:
    return questions.filter(status=Status.IN_REVIEW, on_probation=False)


def _probation(questions: Questions) -> Questions:
    return questions.filter(status__in=[Status.SUBMITTED, Status.IN_REVIEW], on_probation=True)


def _stranded_at_the_front(questions: Questions) -> Questions:
    waiting = questions.filter(status=Status.SUBMITTED).order_by("queued_at", "pk")
    return stranded(Question.objects.filter(pk__in=waiting.values("pk")[:LONGEST_WAITING]))


# In order of urgency.
QUEUES = {
    "probation": Queue(
        "New writers", "First batches. Their writers wait until you have looked.", _probation, "writer_id"
    ),
    "unsettled": Queue("Unsettled", "Validation did not settle these.", _unsettled),
    "stranded": Queue(
        "No blind validator left",
        "Every validator wrote them, judged them or has seen the other passage.",
        _stranded_at_the_front,
    ),
    "audit": Queue("Audit", "A random sample of accepted questions. They stay accepted meanwhile.", audits),
}


def queue_sizes(questions: Questions) -> dict[str, int]:
    return {key: queue.select(questions).count() for key, queue in QUEUES.items()}


def able_writers() -> QuerySet[Member]:
    """Those who could still revise a question that was returned to them."""
    return Member.objects.filter(is_writer=True, user__isnull=False).exclude(standing=Member.Standing.PAUSED)
