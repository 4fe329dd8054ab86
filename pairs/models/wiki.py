from django.db import models


class WikiPage(models.Model):
    """Shared by all studies. The text has a paragraph a line, and headings as `== Name ==`."""

    title = models.CharField(max_length=300, unique=True)
    text = models.TextField()
    url = models.URLField(max_length=2000, blank=True)
    licence = models.CharField(max_length=200, blank=True)
    revision_id = models.BigIntegerField(null=True, blank=True)

    class Meta:
        verbose_name = "Wikipedia page"

    def __str__(self) -> str:
        return self.title


class WikiName(models.Model):
    """A case-folded title, alias or redirect, and a title that it leads to."""

    pk = models.CompositePrimaryKey("key", "title")
    key = models.CharField(max_length=300)
    title = models.CharField(max_length=300)

    def __str__(self) -> str:
        return self.key
