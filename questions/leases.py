"""Holding a task. A lease ends by the clock, but passes to someone else only when they need the work."""

import math
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any

from django.db import connection
from django.db.models import Min, QuerySet
from django.utils import timezone

from questions.models import ROLE_FOR, Task
from studies import plans
from studies.access import require_role
from studies.errors import NotFound
from studies.gates import NoTask
from studies.models import Member, Study, User
from studies.numbers import LARGEST_ID, counted
from studies.prepared import Param, Prepared

# The desk reports every 30 seconds while someone works, so a longer silence is a break.
IDLE_SECONDS = 120


def _with_passages() -> QuerySet[Task]:
    return Task.objects.select_related("pair__news", "pair__wiki").defer("pair__explanation")


def _owned() -> QuerySet[Task]:
    return _with_passages().select_related("member__study").filter(pk=Param("pk"), member__user=Param("user"))


_OWNED = Prepared(_owned)
_OWNED_LOCKED = Prepared(lambda: _owned().select_for_update(of=["self"], no_key=True))
_HELD = Prepared(
    lambda: _with_passages().filter(member=Param("member"), kind=Param("kind"), state=Task.State.LEASED)
)


def get_task(user: User, pk: int, kind: str | None = None, *, lock: bool = False) -> Task:
    """The person's own task, with its member, study and passages. Lock it, in a transaction, to change it."""
    task = (_OWNED_LOCKED if lock else _OWNED).first(pk=pk, user=user.pk) if pk <= LARGEST_ID else None
    if task is None or task.member is None or kind not in (None, task.kind):
        raise NotFound(f"You have no such task{f' to {kind}' if kind else ''}.")
    require_role(task.member, ROLE_FOR[task.kind])
    task.member.user, task.study = user, task.member.study
    return task


def held_task(member: Member, kind: str) -> Task | None:
    if task := _HELD.first(member=member.pk, kind=kind):
        task.member, task.study = member, member.study
    return task


def _expiry(study: Study, now: datetime) -> datetime:
    return now + timedelta(minutes=study.lease_minutes)


def new_lease(member: Member) -> dict[str, Any]:
    """The columns of a task as the member takes it."""
    now = timezone.now()
    return {
        "state": Task.State.LEASED.value,
        "member_id": member.pk,
        "visit_id": member.visit_id,
        "leased_at": now,
        "touched_at": now,
        "expires_at": _expiry(member.study, now),
    }


def assignments(columns: dict[str, Any]) -> tuple[str, list[Any]]:
    """SQL and parameters for a SET clause."""
    adapt = connection.ops.adapt_datetimefield_value
    values = [adapt(value) if isinstance(value, datetime) else value for value in columns.values()]
    return ", ".join(f"{name} = %s" for name in columns), values


def touch_task(task: Task, end_as: str | None = None) -> bool:
    """Count the time worked and renew the lease, or end the task. False if it has changed state meanwhile."""
    now = timezone.now()
    worked = min(max((now - (task.touched_at or now)).total_seconds(), 0), IDLE_SECONDS)
    columns = {
        "state": str(end_as or task.state),
        "touched_at": now,
        "expires_at": _expiry(task.study, now),
        "active_seconds": task.active_seconds + worked,
    }
    sql, values = assignments(columns)
    with connection.cursor() as cursor:
        plans.execute(
            cursor,
            f"UPDATE questions_task SET {sql} WHERE id = %s AND state = %s",
            [*values, task.pk, task.state],
        )
        changed = bool(cursor.rowcount)
    if changed:
        vars(task).update(columns)
    return changed


def lapse_expired(study: Study, kind: str) -> Iterable[Task]:
    """End the leases that have run out, and return their tasks. Call it in a transaction."""
    expired = study.tasks.filter(kind=kind, state=Task.State.LEASED, expires_at__lte=timezone.now())
    tasks = list(expired.select_for_update(skip_locked=True, no_key=True)[:500])
    Task.objects.filter(pk__in=[task.pk for task in tasks]).update(state=Task.State.LAPSED)
    return tasks


def held_by_others(tasks: QuerySet[Task]) -> NoTask | None:
    """When to ask again, if any of these tasks is leased."""
    soonest = tasks.filter(state=Task.State.LEASED).aggregate(at=Min("expires_at"))["at"]
    if soonest is None:
        return None
    seconds = max(1, math.ceil((soonest - timezone.now()).total_seconds()))
    wait = counted(math.ceil(seconds / 60), "minute")
    message = f"The remaining work is held by someone else. It comes back if they leave it: retry in {wait}."
    return NoTask("held_by_others", message, retry_in=seconds)
