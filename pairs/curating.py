"""An owner's changes to pairs."""

from pairs.models import Pair


def retire_pair(pair: Pair, reason: str) -> None:
    """Writers get it no more. Its questions stay."""
    in_use = Pair.objects.filter(pk=pair.pk, state__in=(Pair.State.PROPOSED, Pair.State.READY))
    in_use.update(state=Pair.State.RETIRED, retired_reason=reason)
