from django.db import models

from pairs.models import Side
from questions.models.questions import Question, Verdict
from questions.models.tasks import Task
from studies.models import Member


class Validation(models.Model):
    """One validator's three stages on one wording. Answers are `{side, start, end, text}`."""

    question = models.ForeignKey(Question, models.CASCADE, related_name="validations")
    revision = models.PositiveIntegerField()
    task = models.ForeignKey(Task, models.CASCADE, related_name="validations")
    validator = models.ForeignKey(Member, models.RESTRICT, related_name="validations")
    side = models.CharField(max_length=4, choices=Side)
    is_control = models.BooleanField(default=False)

    single_answer = models.JSONField(null=True)
    confidence = models.CharField(max_length=5, blank=True)
    rival = models.JSONField(null=True)
    knew_already = models.BooleanField(default=False)
    single_em = models.FloatField(null=True)
    single_f1 = models.FloatField(null=True)

    both_answer = models.JSONField(null=True)
    both_em = models.FloatField(null=True)
    both_f1 = models.FloatField(null=True)

    verdict = models.CharField(max_length=6, choices=Verdict, blank=True)
    reason = models.CharField(max_length=40, blank=True)
    comment = models.TextField(blank=True)
    same_meaning = models.BooleanField(default=False)
    discounted = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["question", "validator"], name="one_validation")]

    def __str__(self) -> str:
        return f"Validation {self.pk}"
