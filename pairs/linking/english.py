"""What the default recipe takes from spaCy: its English language data, which needs no model."""

import sys

# spaCy loads torch wherever that is installed: a second and 190 MB that nothing here has a use for.
_hide_torch = "torch" not in sys.modules
if _hide_torch:
    sys.modules["torch"] = None  # type: ignore[assignment]
try:
    import spacy
    from spacy.lang.en.lex_attrs import like_num
    from spacy.lang.en.stop_words import STOP_WORDS
finally:
    if _hide_torch:
        del sys.modules["torch"]

__all__ = ["STOP_WORDS", "like_num", "spacy"]
