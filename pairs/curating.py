"""An owner's changes to pairs."""

from django.db import transaction
from django.db.models import Count, Q, QuerySet

from pairs.building.assigning import count_uses
from pairs.building.passages import set_choice, wiki_passages
from pairs.models import Pair
from studies import audit
from studies.errors import Conflict, Refused
from studies.locks import lock_study
from studies.models import Study, User

_IN_SERVICE = (Pair.State.PROPOSED, Pair.State.READY)


def retire_pair(pair: Pair, reason: str) -> None:
    """Writers get it no more. Its questions stay."""
    _retire(Pair.objects.filter(pk=pair.pk), reason)


def _retire(pairs: QuerySet[Pair], reason: str) -> int:
    return pairs.filter(state__in=_IN_SERVICE).update(state=Pair.State.RETIRED, retired_reason=reason)


def _record(pairs: QuerySet[Pair], user: User, action: str) -> None:
    for study, number in pairs.order_by().values_list("study").annotate(Count("pk")):
        audit.record(Study.objects.get(pk=study), user, action, f"{number:,} in all")


@transaction.atomic
def retire_pairs(pairs: QuerySet[Pair], user: User, reason: str = "") -> int:
    _record(pairs.filter(state__in=_IN_SERVICE), user, "Retired pairs")
    return _retire(pairs, reason or "An owner retired it")


@transaction.atomic
def approve_pairs(pairs: QuerySet[Pair], user: User) -> int:
    """Hand pairs that await approval to the writers. Returns how many there were."""
    waiting = pairs.filter(state=Pair.State.PROPOSED)
    _record(waiting, user, "Approved pairs")
    return waiting.update(state=Pair.State.READY)


@transaction.atomic
def restore_pairs(pairs: QuerySet[Pair], user: User) -> int:
    retired = pairs.filter(state=Pair.State.RETIRED)
    _record(retired, user, "Restored pairs")
    return retired.update(state=Pair.State.READY, retired_reason="")


def is_used(pair: Pair) -> bool:
    """Whether anyone was ever handed it, or it came with questions."""
    used = Q(tasks__member__isnull=False) | Q(questions__isnull=False)
    return Pair.objects.filter(used, pk=pair.pk).exists()


@transaction.atomic
def swap_passage(pair: Pair, digest: str, user: User) -> Pair:
    """Give an unused pair the runner-up with this digest. Its present passage becomes a runner-up."""
    # While these are locked, no task is opened for the pair and none is claimed.
    study = lock_study(pair.study_id)
    list(pair.tasks.select_for_update(no_key=True).values("pk"))
    pair = Pair.objects.select_related("news").get(pk=pair.pk)
    if is_used(pair):
        raise Conflict("Someone has been given this pair, so its passages stay. You can retire it instead.")
    options = [pair.explanation.get("chosen"), *pair.explanation.get("runners_up", [])]
    option = next((each for each in options if each and each["digest"] == digest), None)
    if option is None:
        raise Refused("That passage is not one of this pair's runners-up.")
    if option is options[0]:
        return pair
    passage = wiki_passages(study.pk, [option]).get(digest)
    if passage is None:
        raise Conflict(f"The page “{option['title']}” has changed since the build, so that passage is gone.")
    if 0 < study.passage_reuse <= count_uses(study.pk, [digest])[digest]:
        raise Conflict(
            f"That passage has reached the study's limit of {study.passage_reuse} for reuse. "
            "Choose another, or raise the limit in the study's settings."
        )
    passage = study.passages.filter(digest=digest).first() or passage
    passage.save()
    pair.wiki = passage
    others = sorted(
        (each for each in options if each is not option),
        key=lambda each: (each["weak"], -each["centrality"], -each["score"]),
    )
    set_choice(pair, option, others, (pair.news.text, passage.text))
    pair.explanation["swapped"] = True
    pair.save(update_fields=["wiki", "entity", "mentions", "explanation"])
    audit.record(study, user, "Swapped a passage", str(pair))
    return pair
