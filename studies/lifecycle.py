"""Creating a study and changing its state."""

import re

from django.db import transaction

from studies.audit import record
from studies.errors import Conflict, Refused
from studies.members import add_member
from studies.models import Role, Study, User

# From each state, the states that an owner can choose, with the verb for each.
MOVES: dict[str, dict[str, str]] = {
    Study.State.DRAFT: {Study.State.OPEN: "Launch"},
    Study.State.OPEN: {Study.State.PAUSED: "Pause", Study.State.CLOSED: "Close"},
    Study.State.PAUSED: {Study.State.OPEN: "Resume", Study.State.CLOSED: "Close"},
    Study.State.CLOSED: {Study.State.OPEN: "Reopen"},
}


def open_study(slug: str) -> tuple[Study, bool]:
    """The study of that name, created open for work if it is new."""
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,60}", slug):
        raise Refused(f"“{slug}” cannot name a study. Use up to 60 letters, digits, hyphens and underscores.")
    return Study.objects.get_or_create(slug=slug, defaults={"name": slug, "state": Study.State.OPEN})


@transaction.atomic
def create_study(study: Study, creator: User) -> None:
    """The creator holds every role, so that a team of one can finish."""
    study.save()
    record(study, creator, "study created")
    add_member(study, creator, Role.values, qualified=True, actor=creator)


@transaction.atomic
def set_state(study: Study, state: str, actor: User | None) -> None:
    if state == study.state:
        return
    if state not in MOVES[study.state]:
        raise Conflict(f"The study is {study.state}, and can only become {' or '.join(MOVES[study.state])}.")
    if study.state == Study.State.DRAFT and not study.pairs.filter(state="ready").exists():
        raise Refused("No pair is ready for writers yet. Build or import some, then launch.")
    record(study, actor, "state changed", f"{study.state} to {state}")
    study.state = state
    study.save(update_fields=["state"])
