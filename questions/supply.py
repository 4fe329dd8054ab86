"""Whether a study has anything left for writers."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from pairs.models import Pair
from questions.models import Question, Task
from studies.models import Study


def has_pairs_to_write(study: Study) -> bool:
    """A lease counts only while it is empty: one with a question on it never passes to anyone else."""
    empty = Q(state=Task.State.LEASED) & ~Q(Exists(Question.objects.filter(task=OuterRef("pk"))))
    tasks = study.tasks.filter(Q(state=Task.State.OPEN) | empty, kind=Task.Kind.WRITE)
    fresh = study.pairs.filter(state=Pair.State.READY, slots__lt=study.writers_per_pair)
    # Both are asked, so that the dashboard makes the same queries in any study.
    return fresh.exists() | tasks.filter(pair__state=Pair.State.READY).exists()


def skips_of_unused_pairs(study: Study) -> QuerySet[Task]:
    """Oldest first, on pairs that are still offered and have no question."""
    asked = Question.objects.filter(pair=OuterRef("pair")).exclude(status=Question.Status.CONTROL)
    skips = study.tasks.filter(kind=Task.Kind.WRITE, state=Task.State.SKIPPED, pair__state=Pair.State.READY)
    return skips.filter(~Exists(asked)).order_by("pk")
