"""Reading the ids in a study URL, and checking Prolific's signature on them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any
from urllib.parse import urlsplit

import jwt
from django.conf import settings

from studies.errors import Forbidden, Refused, Unavailable

ISSUER = "https://www.prolific.com"
_CLOCK_SKEW = 30  # seconds
# Only the person's id goes into bonus files, so only it is held to the usual 24 hex digits.
_SHAPES = {"PROLIFIC_PID": "[0-9a-f]{24}", "STUDY_ID": "[0-9a-z]{1,64}", "SESSION_ID": "[0-9a-z]{1,64}"}
_AGAIN = "Go back to Prolific and open the study from there."


@dataclass(frozen=True)
class Arrival:
    person: str
    study: str
    submission: str
    proven: bool = False


def read_arrival(values: Mapping[str, Any], *, proven: bool = False) -> Arrival:
    ids = {name: str(values.get(name, "")).strip().lower() for name in _SHAPES}
    for name, shape in _SHAPES.items():
        if not re.fullmatch(shape, ids[name]):
            raise Refused(f"This link has no valid {name}, which Prolific fills in. {_AGAIN}")
    return Arrival(ids["PROLIFIC_PID"], ids["STUDY_ID"], ids["SESSION_ID"], proven)


@cache
def _keys(url: str) -> jwt.PyJWKClient:
    return jwt.PyJWKClient(url, lifespan=3600, timeout=5, headers={"User-Agent": "ParallelQA"})


def _is_for_us(audience: Any, address: str) -> bool:
    """Prolific's audience is described both as a domain and as the study URL, so either will do."""
    ours = urlsplit(address)
    origin = f"{ours.scheme}://{ours.netloc}"
    names = {ours.hostname, ours.netloc, origin, address.rstrip("/")}
    given = audience if isinstance(audience, list) else [audience]
    return any(str(name).partition("?")[0].rstrip("/") in names for name in given)


def _claims(token: str) -> dict[str, Any]:
    try:
        return jwt.decode(
            token,
            _keys(settings.PROLIFIC_KEYS_URL).get_signing_key_from_jwt(token).key,
            algorithms=["RS256"],
            issuer=ISSUER,
            leeway=_CLOCK_SKEW,
            options={"require": ["exp", "aud", "prolific"], "verify_aud": False},
        )
    except (jwt.PyJWKClientConnectionError, OSError, ValueError):
        raise Unavailable(f"Prolific's keys could not be fetched. Wait a minute. {_AGAIN}") from None
    except jwt.ExpiredSignatureError:
        raise Forbidden(f"This link has expired. {_AGAIN}") from None
    except jwt.PyJWTError:
        raise Forbidden(f"This link does not carry Prolific's signature. {_AGAIN}") from None


def verify_arrival(query: Mapping[str, Any], address: str) -> Arrival:
    """The ids that Prolific signed for the page at `address`."""
    claims = _claims(query.get("prolific_token", ""))
    signed = claims["prolific"]
    if not isinstance(signed, dict) or not _is_for_us(claims["aud"], address):
        raise Forbidden(f"This link was signed for another site. {_AGAIN}")
    if any(name in query and query[name] != signed.get(name) for name in _SHAPES):
        raise Forbidden(f"The ids in this link are not those that Prolific signed. {_AGAIN}")
    return read_arrival(signed, proven=True)
