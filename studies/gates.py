"""What must be true of a member and their study before any task is handed out."""

from dataclasses import dataclass

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.urls import reverse

from studies.models import Consent, Member, Study


@dataclass(frozen=True)
class NoTask:
    """Why there is no task: a code for programs, and for people a message and perhaps a page to go to."""

    reason: str
    message: str
    url: str = ""
    retry_in: int | None = None  # seconds


_PAUSED = NoTask("member_paused", "Your work in this study is paused. Ask its owner about it.")
_NOT_OPEN: dict[str, NoTask] = {
    Study.State.DRAFT: NoTask("study_not_open", "This study has not opened yet. Its owner will launch it."),
    Study.State.PAUSED: NoTask("study_paused", "The owner has paused this study. Please come back later."),
    Study.State.CLOSED: NoTask("study_closed", "This study has closed. Thank you for your work."),
}


def page_url(member: Member, name: str) -> str:
    return reverse(name, args=[member.study.slug])


def _ask_consent(member: Member) -> NoTask:
    return NoTask("consent_needed", "Please read the consent text first.", page_url(member, "consent"))


def check_standing(member: Member) -> NoTask | None:
    """What stops even the work in hand: a pause, or consent that is withdrawn."""
    if member.standing == Member.Standing.PAUSED:
        return _PAUSED
    return None if member.vouched or member.consent_version else _ask_consent(member)


def _check_qualified(member: Member, role: str | None) -> NoTask | None:
    if member.vouched:
        return None
    if member.consent_version < member.study.consent_version:
        return _ask_consent(member)
    untested = member.untested_roles(role)
    if not untested:
        return None
    if member.test_failures >= member.study.qualification_attempts:
        return NoTask("test_failed", "You did not pass the qualification test, and no attempt is left.")
    if not all(getattr(member, f"taught_as_{role}") for role in untested):
        return NoTask("tutorial_needed", "Take the short tutorial first.", page_url(member, "tutorial"))
    return NoTask("test_needed", "Pass the qualification test first.", page_url(member, "test"))


def check_gates(member: Member, role: str | None = None) -> NoTask | None:
    """For work in one role or, without it, in all that the member is here for."""
    shut = _NOT_OPEN.get(member.study.state)
    # People can qualify before the launch, unless they are on the clock.
    if shut and (member.study.state != Study.State.DRAFT or member.visit_id):
        return shut
    return check_standing(member) or _check_qualified(member, role) or shut


def able_members(role: str) -> QuerySet[Member]:
    """Those from whom work in this role may still come. Whatever waits for anyone else is stuck."""
    failed = Q(test_failures__gte=F("study__qualification_attempts"), **{f"passed_as_{role}": False})
    declined = Q(consent_version=0) & Q(Exists(Consent.objects.filter(member=OuterRef("pk"))))
    return Member.objects.filter(
        Q(visit=None) | Q(visit__outcome="", visit__recruitment__role=role),
        Q(vouched=True) | ~(failed | declined),
        ~Q(standing=Member.Standing.PAUSED),
        ~Q(study__state=Study.State.CLOSED),
        user__isnull=False,
        **{f"is_{role}": True},
    )


def work_url(member: Member) -> str:
    """Where a member goes next, on arriving or after consent, the tutorial or the test."""
    if member.visit_id:
        return page_url(member, "visit")
    if member.is_owner:
        return page_url(member, "admin:study-home")
    if member.is_reviewer:
        return page_url(member, "admin:study-review")
    if gate := check_gates(member):
        return gate.url or page_url(member, "my-work")
    if member.is_writer == member.is_validator:
        return page_url(member, "my-work")
    return page_url(member, "write" if member.is_writer else "validate")
