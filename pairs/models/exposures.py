from django.db import models


class Exposure(models.Model):
    """The person has seen this article or page, or a passage of it, in some role. Kept for good."""

    pk = models.CompositePrimaryKey("user_id", "document")
    user_id = models.BigIntegerField()  # No foreign key: an export adds a row for every passage.
    document = models.BigIntegerField()

    def __str__(self) -> str:
        return f"{self.user_id} saw {self.document}"
