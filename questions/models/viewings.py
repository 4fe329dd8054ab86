from django.db import models

from questions.models.questions import Question
from studies.models import User


class Viewing(models.Model):
    """The question that a reviewer has open, so that the queue sends others elsewhere. It locks nothing."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+")
    question = models.ForeignKey(Question, models.CASCADE, related_name="+")
    opened_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Viewing of question {self.question_id}"
