from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    """Rights come from memberships. A superuser runs the install and may act as owner of any study."""


class Token(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100, blank=True)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    revoked_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.name or f"Token {self.pk}"
