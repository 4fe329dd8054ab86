"""What must be true of a member and their study before any task is handed out."""

from dataclasses import dataclass

from django.urls import reverse

from studies.models import Member, Study


@dataclass(frozen=True)
class NoTask:
    """Why there is no task: a code for programs, and for people a message and perhaps a page to go to."""

    reason: str
    message: str
    url: str = ""
    retry_in: int | None = None  # seconds


_NOT_OPEN: dict[str, NoTask] = {
    Study.State.DRAFT: NoTask("study_not_open", "This study has not opened yet. Its owner will launch it."),
    Study.State.PAUSED: NoTask("study_paused", "The owner has paused this study. Please come back later."),
    Study.State.CLOSED: NoTask("study_closed", "This study has closed. Thank you for your work."),
}


def check_gates(member: Member) -> NoTask | None:
    study = member.study
    if study.state != Study.State.OPEN:
        return _NOT_OPEN[study.state]
    if member.standing == Member.Standing.PAUSED:
        return NoTask("member_paused", "Your work in this study is paused. Ask its owner about it.")
    if member.vouched:
        return None
    home = f"/studies/{study.slug}"
    if member.consent_version < study.consent_version:
        return NoTask("consent_needed", "Please read the consent text first.", f"{home}/consent/")
    if not member.tutorial_done:
        return NoTask("tutorial_needed", "Take the short tutorial first.", f"{home}/tutorial/")
    if member.test_passed:
        return None
    if member.test_failures >= study.qualification_attempts:
        return NoTask("test_failed", "You did not pass the qualification test, and no attempt is left.")
    return NoTask("test_needed", "Pass the qualification test first.", f"{home}/test/")


def work_url(member: Member) -> str:
    """Where a member goes next, on arriving or after consent, the tutorial or the test."""
    slug = member.study.slug
    if member.visit_id:
        return f"/studies/{slug}/visit/"
    if member.is_owner:
        return reverse("admin:study-home", args=[slug])
    if member.is_reviewer:
        return reverse("admin:study-review", args=[slug])
    if gate := check_gates(member):
        return gate.url or f"/studies/{slug}/"
    if member.is_writer == member.is_validator:
        return f"/studies/{slug}/"
    return f"/studies/{slug}/{'write' if member.is_writer else 'validate'}/"
