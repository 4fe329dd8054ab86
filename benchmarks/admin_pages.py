"""Times the dashboard, the review desk and every admin list, and counts their queries, at two sizes.

python -m benchmarks.admin_pages [--questions 100000] [--postgres URL]

"""

import argparse
import sys
import time
from contextlib import suppress
from statistics import median
from typing import Any

from benchmarks.scratch import scratch_install


def addresses(study: Any) -> dict[str, str]:
    from django.contrib import admin
    from django.urls import NoReverseMatch, reverse

    def page(name: str, *more: Any) -> str:
        return reverse(f"admin:study-{name}", args=[study.slug, *more])

    question = study.questions.filter(status="in_review").earliest("pk")
    pages = {
        "admin index": reverse("admin:index"),
        "dashboard": page("dashboard"),
        "queues": page("review"),
        "one question": reverse("admin:questions_question_change", args=[question.pk]) + "?queue=unsettled",
        "people": page("people"),
        "one writer": page("person", question.writer_id),
        "questions": page("questions"),
        "questions, searched": page("questions") + "?q=harbour",
        "questions, filtered": page("questions") + "?status__exact=accepted&validation__exact=blind",
    }
    for model in admin.site._registry:
        name = f"{model._meta.app_label}_{model._meta.model_name}"
        with suppress(NoReverseMatch):  # Some models are registered only for their own pages.
            pages[f"list of {model._meta.verbose_name_plural}"] = reverse(f"admin:{name}_changelist")
    return pages


def measure(questions: int, members: int) -> dict[str, tuple[int, float, float]]:
    """By page: queries, and the median seconds of wall and processor time in five loads."""
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    from benchmarks.filling import fill_study
    from studies.members import add_member
    from studies.models import User

    study = fill_study(f"of-{questions}", pairs=questions // 3, questions=questions, members=members)
    if connection.vendor == "postgresql":
        # Autovacuum would have done this while a real study grew.
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")
    owner = add_member(study, User.objects.create(username=f"owner-{questions}"), ["owner"], qualified=True)
    client, results = Client(SERVER_NAME="localhost"), {}
    client.force_login(owner.user)
    for name, address in addresses(study).items():
        walls, processors = [], []
        for _ in range(5):
            wall, processor = time.perf_counter(), time.process_time()
            with CaptureQueriesContext(connection) as queries:
                status = client.get(address).status_code
            walls.append(time.perf_counter() - wall)
            processors.append(time.process_time() - processor)
        if status != 200:
            sys.exit(f"{address} answered {status}.")
        results[name] = len(queries), median(walls), median(processors)
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--questions", type=int, default=100_000)
    parser.add_argument("--members", type=int, default=200)
    parser.add_argument("--postgres", metavar="URL", help="A server on which to make a scratch database.")
    options = parser.parse_args()
    with scratch_install(options.postgres):
        small, large = (measure(size, options.members) for size in (100, options.questions))
    print(f"| Page | Queries at 100 | Queries at {options.questions:,} | ms | CPU ms in this process |")
    print("|---|---|---|---|---|")
    for name, (queries, wall, processor) in large.items():
        print(f"| {name} | {small[name][0]} | {queries} | {wall * 1000:.0f} | {processor * 1000:.0f} |")
    sys.exit(any(queries != small[name][0] or wall > 1 for name, (queries, wall, _) in large.items()))


if __name__ == "__main__":
    main()
