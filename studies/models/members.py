import secrets

from django.db import models

from studies.models.accounts import User
from studies.models.studies import Study


class Role(models.TextChoices):
    WRITER = "writer"
    VALIDATOR = "validator"
    REVIEWER = "reviewer"
    OWNER = "owner"


def new_pseudonym() -> str:
    return f"p-{secrets.token_hex(5)}"


class Member(models.Model):
    class Standing(models.TextChoices):
        PROBATION = "probation", "On probation"
        TRUSTED = "trusted"
        PAUSED = "paused"

    study = models.ForeignKey(Study, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="memberships")  # null once erased
    pseudonym = models.CharField(max_length=20, default=new_pseudonym, editable=False)
    is_writer = models.BooleanField("writer", default=False)
    is_validator = models.BooleanField("validator", default=False)
    is_reviewer = models.BooleanField("reviewer", default=False)
    is_owner = models.BooleanField("owner", default=False)

    vouched = models.BooleanField(default=False, help_text="Skips consent, the tutorial and the test.")
    consent_version = models.PositiveIntegerField(default=0)
    tutorial_done = models.BooleanField(default=False)
    test_passed = models.BooleanField(default=False)
    test_failures = models.PositiveSmallIntegerField(default=0)
    standing = models.CharField(max_length=10, choices=Standing, default=Standing.PROBATION)
    pause_reason = models.CharField(max_length=300, blank=True)
    visit = models.ForeignKey("studies.Visit", models.SET_NULL, null=True, blank=True, related_name="+")
    joined_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "user"], name="one_membership")]

    def __str__(self) -> str:
        return self.user.username if self.user else self.pseudonym

    def holds(self, role: str) -> bool:
        return getattr(self, f"is_{role}") or (role == Role.REVIEWER and self.is_owner)

    @property
    def roles(self) -> list[str]:
        return [role for role in Role.values if getattr(self, f"is_{role}")]
