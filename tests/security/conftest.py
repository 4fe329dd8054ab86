import pytest

from pairs.linking import recogniser
from studies import rates
from tests.security.world import World


@pytest.fixture
def world(db, monkeypatch):
    monkeypatch.setattr(recogniser, "available", lambda: False)  # Loading spaCy's model only takes time.
    yield World()
    rates.counters.clear()
