from typing import Any

from django.urls import URLPattern
from rest_framework import serializers

from questions.models import Task
from studies.gates import NoTask
from studies.models import Member


class ValidationTaskSerializer(serializers.Serializer):
    id = serializers.IntegerField()


def next_validation_task(member: Member) -> Task | NoTask:
    raise NotImplementedError


def skip_validation(task: Task, reason: str) -> None:
    raise NotImplementedError


def validation_task_json(task: Task) -> dict[str, Any]:
    raise NotImplementedError


urlpatterns: list[URLPattern] = []
