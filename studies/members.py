"""Adding people to a study and changing their rights."""

from collections.abc import Iterable

from studies.audit import record
from studies.models import Member, Study, User


def add_member(
    study: Study, user: User, roles: Iterable[str], *, qualified: bool = False, actor: User | None = None
) -> Member:
    """Make the person a member if they are not one, and add the roles to those they hold."""
    member, _ = Member.objects.get_or_create(study=study, user=user)
    roles = list(roles)
    for role in roles:
        setattr(member, f"is_{role}", True)
    if qualified:
        member.vouched = True
        if member.standing == Member.Standing.PROBATION:
            member.standing = Member.Standing.TRUSTED
    member.save()
    record(study, actor, "roles added", f"{member.pseudonym}: {', '.join(roles)}")
    return member
