"""Creating a study and changing its state."""

import re

from studies.errors import Refused
from studies.models import Study


def open_study(slug: str) -> tuple[Study, bool]:
    """The study of that name, created open for work if it is new."""
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,60}", slug):
        raise Refused(f"“{slug}” cannot name a study. Use up to 60 letters, digits, hyphens and underscores.")
    return Study.objects.get_or_create(slug=slug, defaults={"name": slug, "state": Study.State.OPEN})
