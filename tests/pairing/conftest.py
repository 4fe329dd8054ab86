import pytest
from django.core.management import call_command

from tests.pairing import corpus


@pytest.fixture
def stocked(study, tmp_path):
    """The study, with the pages and four articles, of which three can be paired."""
    corpus.add_pages(tmp_path)
    corpus.add_news(tmp_path, study, corpus.BRIDGE, corpus.PROBE, corpus.CONCERT, corpus.NAMELESS)
    return study


@pytest.fixture
def built(stocked):
    """The pair on Ada Quill."""
    call_command("build_pairs", stocked.slug)
    return stocked.pairs.get(entity="Ada Quill")
