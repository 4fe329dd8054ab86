"""Asking for a job, and for it to stop or run again."""

from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from studies.access import studies_for
from studies.errors import Conflict
from studies.models import Job, Role, Study, User, Worker

ACTIVE = (Job.State.QUEUED, Job.State.RUNNING)
NO_WORKER = (
    "No worker is running, so jobs wait. Start one with “parallelqa serve” or, "
    "with Redis, “celery -A annotation_site worker”."
)


def wake_workers(count: int = 1) -> None:
    transaction.on_commit(lambda: import_string(settings.WAKE_WORKERS)(count), robust=True)


def enqueue(
    function: str, title: str, *, study: Study | None = None, user: User | None = None, **params: Any
) -> Job:
    """Have a worker call `function(run, **params)`. It is a dotted path, so only the worker imports it."""
    job = Job.objects.create(
        function=function, title=title[:300], study=study, started_by=user, params=params
    )
    wake_workers()
    return job


def jobs_for(user: User) -> QuerySet[Job]:
    jobs = Job.objects.filter(parent=None)
    if user.is_superuser:
        return jobs
    return jobs.filter(Q(study__in=studies_for(user, Role.OWNER)) | Q(study=None, started_by=user))


def cancel_job(job: Job) -> None:
    family = Job.objects.filter(Q(pk=job.pk) | Q(parent=job), state__in=ACTIVE)
    if not family.update(state=Job.State.CANCELLED, ended_at=timezone.now()):
        raise Conflict(f"“{job}” has already ended.")


def retry_job(job: Job) -> None:
    stopped = Job.objects.filter(state__in=(Job.State.FAILED, Job.State.CANCELLED))
    fresh = {"state": Job.State.QUEUED, "error": "", "ended_at": None}
    with transaction.atomic():
        if not stopped.filter(pk=job.pk).update(**fresh):
            raise Conflict(f"Only a failed or cancelled job can be retried, and “{job}” is neither.")
        stopped.filter(parent=job).update(**fresh)
        wake_workers()


def stale_before() -> datetime:
    return timezone.now() - timedelta(seconds=settings.JOB_STALE_SECONDS)


def worker_is_running() -> bool:
    return Worker.objects.filter(seen_at__gte=stale_before()).exists()
