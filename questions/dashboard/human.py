"""How well validators answer with one passage and with both, and how well they agree."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Count, F, Q, QuerySet, Sum

from questions.intervals import Estimate, mean_from_sums, mean_of, wilson
from questions.models import Validation
from questions.scoring import exact_match, f1
from studies.models import Study

# Agreement is scored in Python. This many comparisons already pin it to within two points.
MOST_COMPARISONS = 5000


@dataclass(frozen=True)
class Scores:
    exact_match: Estimate | None
    f1: Estimate | None


@dataclass(frozen=True)
class HumanScores:
    one_passage: Scores
    both_passages: Scores
    knew_already: int  # validations left out, as the validator knew the answer
    discounted: int  # validations left out, as the validator was paused


@dataclass(frozen=True)
class Agreement:
    answers: Scores
    verdicts: Estimate | None


def _answered(study: Study) -> QuerySet[Validation]:
    return Validation.objects.filter(task__study=study, is_control=False, both_f1__isnull=False)


def human_scores(study: Study) -> HumanScores:
    """Against the writer's answer, over every wording that was validated, whatever became of it."""
    counted = Q(discounted=False, knew_already=False)
    columns: dict[str, Any] = {
        "n": Count("pk", filter=counted),
        "knew": Count("pk", filter=Q(discounted=False, knew_already=True)),
        "dropped": Count("pk", filter=Q(discounted=True)),
    }
    for stage in ("single", "both"):
        score = F(f"{stage}_f1")
        for name, summed in (("hits", F(f"{stage}_em")), ("total", score), ("squares", score * score)):
            columns[f"{stage}_{name}"] = Sum(summed, filter=counted, default=0.0)
    sums = _answered(study).aggregate(**columns)

    def scores(stage: str) -> Scores:
        return Scores(
            wilson(sums[f"{stage}_hits"], sums["n"]),
            mean_from_sums(sums[f"{stage}_total"], sums[f"{stage}_squares"], sums["n"]),
        )

    return HumanScores(scores("single"), scores("both"), sums["knew"], sums["dropped"])


def _compare(one: dict[str, Any] | None, other: dict[str, Any] | None) -> tuple[float, float]:
    """Exact match and F1. None is "there is no answer", which matches only itself."""
    if one is None or other is None:
        return (1.0, 1.0) if one is other else (0.0, 0.0)
    if one["text"] == other["text"]:
        return 1.0, 1.0
    return exact_match(one["text"], other["text"]), f1(one["text"], other["text"])


def agreement(study: Study) -> Agreement:
    """Between each two validators of one wording, on their answers with both passages and their verdicts."""
    earlier = {
        "pk__lt": F("pk"),
        "revision": F("revision"),
        "is_control": False,
        "discounted": False,
        "both_f1__isnull": False,
    }
    other = "question__validations__"
    rows = list(
        _answered(study)
        .filter(discounted=False, **{other + name: value for name, value in earlier.items()})
        .order_by("-pk")
        .values_list("both_answer", other + "both_answer", "verdict", other + "verdict")[:MOST_COMPARISONS]
    )
    scores = [_compare(row[0], row[1]) for row in rows]
    verdicts = [row[2] == row[3] for row in rows if row[2] and row[3]]
    answers = Scores(wilson(sum(em for em, _ in scores), len(scores)), mean_of(score for _, score in scores))
    return Agreement(answers, wilson(sum(verdicts), len(verdicts)))
