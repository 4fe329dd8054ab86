from django.db import models

WIKIPEDIA_LICENCE = "CC BY-SA 4.0"


class WikiPage(models.Model):
    """Shared by all studies. The text has a paragraph a line, and headings as `== Name ==`."""

    title = models.CharField(max_length=300, unique=True)
    url = models.URLField("URL", max_length=2000, blank=True)
    licence = models.CharField(max_length=200, blank=True)
    page_id = models.BigIntegerField(null=True, blank=True)
    revision_id = models.BigIntegerField(null=True, blank=True)
    text = models.TextField()  # Last, so that SQLite reads the other columns without walking through it.

    class Meta:
        verbose_name = "Wikipedia page"

    def __str__(self) -> str:
        return self.title


class WikiName(models.Model):
    """A case-folded title, alias or redirect, and a title that it leads to, which need not be stored."""

    pk = models.CompositePrimaryKey("key", "title", "kind")
    key = models.CharField(max_length=300)
    title = models.CharField(max_length=300)
    kind = models.PositiveSmallIntegerField(default=0)  # a pairs.wikipedia.entries.Kind

    def __str__(self) -> str:
        return self.key


class WikiLookup(models.Model):
    """The live API was asked about this name, and whatever it had is stored."""

    name = models.CharField(max_length=300, primary_key=True)
    asked_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name


class WikiTurn(models.Model):
    """When the next request to an API may start, for all workers together."""

    endpoint = models.CharField(max_length=500, primary_key=True)
    free_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.endpoint
