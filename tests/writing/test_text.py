import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pairs.text import clean, clean_offset, sentence_spans

awkward = st.text("ae .\n\r\t\x00\u200b\u0301\u0327é\u1100\u1161\u2028\ufeff🚀\u212b", max_size=20)


@pytest.mark.parametrize(
    ("raw", "stored"),
    [
        ("One.\r\nTwo.\r\nLima won.", "One.\nTwo.\nLima won."),
        ("  Kyoto is old.", "Kyoto is old."),
        ("It left Port  Louis today.", "It left Port  Louis today."),
        ("Ra\u200bul\x00 met \u05d3\u05df", "Raul met \u05d3\u05df"),
        ("Cafe\u0301", "Café"),
    ],
)
def test_cleaning(raw, stored):
    assert clean(raw) == stored


@settings(max_examples=500)
@given(awkward)
def test_clean_text_is_composed_and_stays_as_it_is(raw):
    text = clean(raw)
    assert unicodedata.is_normalized("NFC", text)
    assert not set(text) & set("\r\x00\u200b\u2028\ufeff")
    assert clean(text) == text


@given(awkward, awkward)
def test_offsets_follow_a_word_through_cleaning(before, after):
    raw = f"{before} Rome {after}"
    start = len(before) + 1
    assert clean(raw)[clean_offset(raw, start) : clean_offset(raw, start + 4)] == "Rome"


def test_sentences_keep_abbreviations_and_stop_at_line_ends():
    text = "🚀 Mr. Quill met George W. Marsh. She left.\nEarly life\nShe was born in Cork."
    assert [text[start:end] for start, end in sentence_spans(text)] == [
        "🚀 Mr. Quill met George W. Marsh.",
        "She left.",
        "Early life",
        "She was born in Cork.",
    ]
