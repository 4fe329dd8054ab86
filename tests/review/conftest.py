import pytest


@pytest.fixture
def study(study):
    """Nothing is drawn at random."""
    study.control_rate = study.audit_rate = 0
    study.save()
    return study
