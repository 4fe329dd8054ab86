"""Whether a member may take another task."""

from studies.gates import NoTask, check_gates
from studies.models import Member


def check_allowance(member: Member, kind: str) -> NoTask | None:
    return check_gates(member)
