"""Whether a member may take another task. A trusted member on default settings costs no query."""

import math

from questions.models import Question, Task
from questions.pay.visits import check_visit
from studies.gates import NoTask, check_gates
from studies.models import Member, Role


def _left_on_probation(member: Member) -> int | None:
    batch = member.study.probation_batch
    # Reviewers would only be waiting for themselves.
    if member.standing != Member.Standing.PROBATION or not batch or member.holds(Role.REVIEWER):
        return None
    if member.visit_id:  # Nobody waits on the clock: the batch is the whole first visit.
        return 0 if member.questions.exclude(task__visit=member.visit_id).exists() else None
    return max(0, batch - member.questions.count())


def _cap(member: Member) -> int:
    return math.ceil(round(member.study.writer_share * member.study.target, 6))


def _left_under_cap(member: Member) -> int | None:
    if member.study.writer_share >= 1:
        return None
    return max(0, _cap(member) - member.questions.exclude(status=Question.Status.REJECTED).count())


def questions_left(member: Member) -> int | None:
    """How many more questions the member may write for now, or None if there is no limit."""
    limits = (_left_on_probation(member), _left_under_cap(member))
    return min((left for left in limits if left is not None), default=None)


def _check_writer(member: Member) -> NoTask | None:
    if _left_under_cap(member) == 0:
        return NoTask(
            "cap_reached",
            f"You have written your share of this study: {_cap(member):,} questions. Thank you.",
        )
    if _left_on_probation(member) == 0:
        return NoTask(
            "probation_review",
            "A reviewer will read your first questions before you write more. See My work for comments.",
            f"/studies/{member.study.slug}/",
        )
    return None


def check_allowance(member: Member, kind: str) -> NoTask | None:
    refusal = check_visit(member, kind) or check_gates(member)
    return refusal or (_check_writer(member) if kind == Task.Kind.WRITE else None)
