"""Django's sessions and user look-up on prepared queries, as every request of a browser runs both."""

from django.contrib.auth import backends
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from studies.models import User
from studies.prepared import Param, Prepared

_SESSION = Prepared(lambda: Session.objects.filter(session_key=Param("key")))
_USER = Prepared(lambda: User.objects.filter(pk=Param("pk"), is_active=True))


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        key = self.session_key or ""
        session = _SESSION.first(key=key) if key.isascii() and key.isalnum() else None
        if session is None or session.expire_date <= timezone.now():
            self._session_key = None
            return None
        return session


class ModelBackend(backends.ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        return _USER.first(pk=user_id)
