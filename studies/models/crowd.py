from django.db import models

from studies.models.accounts import User
from studies.models.members import Member
from studies.models.studies import Study


class Visit(models.Model):
    """One paid stay of a Prolific participant."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="visits")
    started_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Visit {self.pk}"


class AuditEntry(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, null=True, related_name="audit_entries")
    actor = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")  # null for a command
    action = models.CharField(max_length=40)
    detail = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name_plural = "audit log"

    def __str__(self) -> str:
        return self.action
