"""The paper's analyses, in plain Python."""

DEFAULT_READER = "distilbert/distilbert-base-cased-distilled-squad"
