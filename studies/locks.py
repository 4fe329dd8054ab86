"""A study's lock, which puts its changes in a row. SQLite has one writer at a time, and so needs none."""

from studies.models import Study
from studies.prepared import Param, Prepared

_STUDY = Prepared(lambda: Study.objects.select_for_update(no_key=True).filter(pk=Param("pk")))


def lock_study(study_id: int) -> Study:
    """The study as it is now, held until the transaction ends."""
    return _STUDY.all(pk=study_id)[0]
