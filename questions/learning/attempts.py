"""Taking the tutorial and the qualification test."""

import random
from collections import Counter
from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.forms.models import model_to_dict

from questions.learning.marking import mark
from questions.learning.material import exercises_of, roles_to_learn
from questions.models import Attempt, Exercise, Part
from studies.errors import Conflict
from studies.gates import NoTask, check_gates
from studies.models import Member

_PASSED = NoTask("qualified", "You are qualified for this study, so there is no test to take.")
_STILL_LEARNING = {"tutorial_needed", "test_needed", "test_failed"}


def obstacle(member: Member, part: str) -> NoTask | None:
    """Why the member cannot take this part now. Owners can always try both, to see what others will."""
    gate = check_gates(member)
    if member.is_owner:
        return None
    if part == Part.TUTORIAL:
        return None if not gate or gate.reason in _STILL_LEARNING else gate
    return None if gate and gate.reason == "test_needed" else gate or _PASSED


def latest_attempt(member: Member, part: str) -> Attempt | None:
    return member.attempts.filter(part=part).order_by("-pk").first()


def attempts_left(member: Member) -> int:
    return max(0, member.study.qualification_attempts - member.test_failures)


def _draw_test(member: Member, role: str) -> list[Exercise]:
    """Exercises that the member has met least, since every one was explained to them."""
    earlier = member.attempts.filter(part=Part.TEST).values_list("steps", flat=True)
    met = Counter(step["id"] for steps in earlier for step in steps)
    bank = exercises_of(member.study, Part.TEST, role)
    drawn = sorted(bank, key=lambda exercise: (met[exercise.pk], random.random()))[: member.study.test_length]
    return [exercise for exercise in bank if exercise in drawn]


@transaction.atomic
def start_attempt(member: Member, part: str) -> Attempt:
    """An attempt that was left open is resumed, so leaving a bad one gains nothing."""
    member = Member.objects.select_for_update(no_key=True).get(pk=member.pk)
    if reason := obstacle(member, part):
        raise Conflict(reason.message, reason.reason)
    if attempt := member.attempts.filter(part=part, passed=None).first():
        return attempt
    steps = [
        model_to_dict(exercise, exclude=["study"])
        for role in roles_to_learn(member)
        for exercise in (
            _draw_test(member, role) if part == Part.TEST else exercises_of(member.study, part, role)
        )
    ]
    return Attempt.objects.create(member=member, part=part, steps=steps)


@transaction.atomic
def answer_step(attempt: Attempt, number: int, sent: Mapping[str, Any]) -> None:
    """In the test the first response stands. In the tutorial a step can be tried again."""
    member = Member.objects.select_for_update(no_key=True).get(pk=attempt.member_id)
    attempt.refresh_from_db()
    answered = len(attempt.responses)
    if not 1 <= number <= min(answered + 1, len(attempt.steps)):
        raise Conflict("Answer the steps in order.")
    if number <= answered and attempt.part == Part.TEST:
        return
    attempt.responses[number - 1 : number] = [mark(attempt.exercise(number), sent)]
    if attempt.passed is None and len(attempt.responses) == len(attempt.steps):
        _finish(attempt, member)
    attempt.save()


def needed_score(member: Member, steps: int) -> int:
    return next(score for score in range(steps + 1) if score / steps >= member.study.test_pass_mark)


def _finish(attempt: Attempt, member: Member) -> None:
    if attempt.part == Part.TUTORIAL:
        attempt.passed = member.tutorial_done = True
    else:
        attempt.passed = attempt.score >= needed_score(member, len(attempt.steps))
        member.test_passed |= attempt.passed
        member.test_failures += not attempt.passed and not member.is_owner
    member.save(update_fields=["tutorial_done", "test_passed", "test_failures"])
