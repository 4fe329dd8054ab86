"""Secret links: to sign in, to choose a new password, and to create the first owner."""

import secrets
from datetime import timedelta

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from studies.access import studies_for
from studies.audit import record
from studies.errors import Forbidden, NotFound
from studies.models import Link, Member, Role, User
from studies.tokens import digest

LIFETIME = timedelta(days=3)
_URL_NAMES: dict[str, str] = {
    Link.Purpose.SIGN_IN: "sign-in-link",
    Link.Purpose.RESET: "reset-link",
    Link.Purpose.FIRST_OWNER: "first-owner",
}


def _dead() -> NotFound:
    return NotFound("This link has been used, has expired or is incomplete. Ask for a new one.", "dead_link")


def _issue(purpose: str, user: User | None, issuer: User | None = None) -> str:
    secret, now = secrets.token_hex(20), timezone.now()
    Link.objects.filter(expires_at__lte=now).delete()
    Link.objects.create(
        purpose=purpose, digest=digest(secret), user=user, issuer=issuer, expires_at=now + LIFETIME
    )
    return reverse(_URL_NAMES[purpose], args=[secret])


def sign_in_path(user: User) -> str:
    return _issue(Link.Purpose.SIGN_IN, user)


def reset_path(user: User) -> str:
    return _issue(Link.Purpose.RESET, user)


def has_owner() -> bool:
    """Whether anyone who runs a study can sign in with a password."""
    owners = User.objects.filter(Q(is_superuser=True) | Q(memberships__is_owner=True), is_active=True)
    return owners.exclude(password="").exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX).exists()


def first_owner_path() -> str | None:
    return None if has_owner() else _issue(Link.Purpose.FIRST_OWNER, None)


def may_recover(issuer: User, user: User) -> bool:
    """Whoever holds a link can become its user, so the user must have no right that the issuer lacks."""
    if issuer.is_superuser:
        return True
    owned = studies_for(issuer, Role.OWNER)
    memberships = user.memberships.all()
    return (
        not user.is_superuser and memberships.exists() and not memberships.exclude(study__in=owned).exists()
    )


def recovery_path(member: Member, issuer: User) -> str:
    """A link for a member who is locked out. People from Prolific have no password, so theirs signs in."""
    user = member.user
    if user is None or not may_recover(issuer, user):
        raise Forbidden(
            "This account has rights outside your studies, so you cannot issue a link for it. "
            "Whoever runs the server can, with `parallelqa sign_in_link`."
        )
    record(member.study, issuer, "reset link issued", member.pseudonym)
    return _issue(Link.Purpose.SIGN_IN if user.is_participant else Link.Purpose.RESET, user, issuer)


def find_link(purpose: str, secret: str, viewer: User | None = None) -> Link:
    """The link, if it still works. A used one works on for `viewer` if it signed them in."""
    link = Link.objects.filter(purpose=purpose, digest=digest(secret), expires_at__gt=timezone.now()).first()
    if link is None or (link.used_at and (viewer is None or viewer != link.user)):
        raise _dead()
    if link.user is None:
        if has_owner():
            raise _dead()
    # Rights are compared again, as they may have changed since the link was issued.
    elif not link.user.is_active or (link.issuer and not may_recover(link.issuer, link.user)):
        raise _dead()
    return link


def spend_link(link: Link) -> None:
    if not Link.objects.filter(pk=link.pk, used_at=None).update(used_at=timezone.now()):
        raise _dead()
