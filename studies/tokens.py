"""API tokens. Only a digest is stored, so a token is shown once."""

import hashlib
import secrets

from studies.models import Token, User
from studies.prepared import Param, Prepared

_HOLDER = Prepared(
    lambda: User.objects.filter(tokens__digest=Param("digest"), tokens__revoked_at=None, is_active=True)
)


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def issue_token(user: User, name: str = "") -> str:
    secret = secrets.token_hex(20)
    Token.objects.create(user=user, name=name, digest=digest(secret))
    return secret


def token_holder(secret: str) -> User | None:
    return _HOLDER.first(digest=digest(secret))
