import pytest

from studies.lifecycle import open_study


@pytest.fixture
def study(db):
    """With no controls or audits, which are drawn at random."""
    study = open_study("pilot")[0]
    study.control_rate = study.audit_rate = 0
    study.save()
    return study
