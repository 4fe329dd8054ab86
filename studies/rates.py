"""Rate limits. Each web process counts for itself, in memory, so a check needs no query and no Redis."""

import math
import time
from dataclasses import dataclass

from django.conf import settings
from django.http import HttpRequest
from limits import RateLimitItem, parse
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from studies.errors import TooFast

storage = MemoryStorage()
_limiter = FixedWindowRateLimiter(storage)


@dataclass(frozen=True)
class Limit:
    what: str
    rate: RateLimitItem

    def _refusal(self, key: str) -> TooFast:
        reset = _limiter.get_window_stats(self.rate, self.what, key).reset_time
        minutes = max(1, math.ceil((reset - time.time()) / 60))
        wait = f"{minutes} minute{'s' * (minutes != 1)}"
        return TooFast(
            f"The limit of {self.rate.amount:,} {self.what} has been reached. Try again in {wait}."
        )

    def count(self, key: str) -> None:
        if not _limiter.hit(self.rate, self.what, key):
            raise self._refusal(key)

    def check(self, key: str) -> None:
        """Refuse if the limit is reached, without counting."""
        if not _limiter.test(self.rate, self.what, key):
            raise self._refusal(key)


GUESSES = Limit("wrong passwords for this name", parse("10 per 5 minutes"))
GUESSES_ANYWHERE = Limit("wrong passwords for this name from anywhere", parse("100 per 15 minutes"))
FAILURES = Limit("failed sign-ins from your network", parse("500 per 5 minutes"))
JOINS = Limit("attempts to join from your network", parse("1000 per 10 minutes"))
RESET_MAILS = Limit("reset mails to this address", parse("5 per hour"))
BROWSER_SUBMITS = Limit("submits a minute", parse("1200 per minute"))
TOKEN_SUBMITS = Limit("submits a minute by token", parse("60000 per minute"))


def address_of(request: HttpRequest) -> str:
    """The proxy appends the address that it saw; anything before that is the visitor's own claim."""
    forwarded = request.headers.get("X-Forwarded-For", "") if settings.BEHIND_PROXY else ""
    return forwarded.rpartition(",")[2].strip() or request.META.get("REMOTE_ADDR", "")


def password_limits(request: HttpRequest, name: str) -> list[tuple[Limit, str]]:
    """What a wrong password counts towards. Right ones are not counted, so a classroom is never held up."""
    name, address = name.casefold()[:150], address_of(request)
    return [(GUESSES, f"{name} {address}"), (GUESSES_ANYWHERE, name), (FAILURES, address)]
