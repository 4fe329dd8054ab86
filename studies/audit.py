from studies.models import AuditEntry, Study, User


def record(study: Study | None, actor: User | None, action: str, detail: str = "") -> None:
    """Add a line to the audit log. Name members by pseudonym, so that erasing one leaves nothing here."""
    AuditEntry.objects.create(study=study, actor=actor, action=action, detail=detail)
