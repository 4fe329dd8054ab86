from django.db import transaction

from studies.errors import Conflict
from studies.models import Member, StudyText
from studies.texts import current_text


@transaction.atomic
def answer_consent(member: Member, version_read: str, *, given: bool) -> None:
    """Record a yes or a no. A no also withdraws an earlier yes."""
    text = current_text(member.study, StudyText.Kind.CONSENT)
    if given and version_read != str(text.version):
        raise Conflict("The consent text changed while you were reading. Please read the new one.")
    member.consents.create(text=text, given=given)
    member.consent_version = text.version if given else 0
    member.save(update_fields=["consent_version"])
